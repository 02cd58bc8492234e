// A scripted stand-in for the model APIs, on loopback. model/script.ts lists what a step can do.
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { anthropic } from './model/anthropic.ts';
import { callsFor } from './model/calls.ts';
import { chat } from './model/chat.ts';
import { Director } from './model/director.ts';
import { gemini } from './model/gemini.ts';
import { ollama } from './model/ollama.ts';
import { assertCallsAnswered } from './model/pairing.ts';
import { responses } from './model/responses.ts';
import { asServed, modelList, refusalOf } from './model/rules.ts';
import type { Scripts, Step } from './model/script.ts';
import { type Answer, type Api, type Prompt, sendJson } from './model/wire.ts';

export type { Script, Scripts, Step } from './model/script.ts';

export const MODEL_KEY = 'scripted-model-key';

const APIS: Api<unknown>[] = [anthropic, chat, responses, gemini, ollama] as Api<unknown>[];
const TOKENS = { input: 1000, cached: 200, output: 50 };

export interface ModelRequest extends Prompt {
  api: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: Record<string, unknown>;
  bytes: number;
}

export interface ModelServer {
  url: string;
  /** Keys and base URLs that send every provider here. */
  env: Record<string, string>;
  requests: ModelRequest[];
  close(): Promise<void>;
}

interface ServerOptions {
  onRequest?(request: ModelRequest): void;
}

export async function startModel(scripts: Scripts = {}, { onRequest }: ServerOptions = {}): Promise<ModelServer> {
  const director = new Director(scripts);
  const requests: ModelRequest[] = [];

  async function handle(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { url = '', headers, method } = incoming;
    const [path = ''] = url.split('?');
    if (method === 'GET' && /\/(models|api\/tags)$/.test(path)) return sendJson(response, 200, modelList(path));
    if (path === '/api/show') return sendJson(response, 200, { capabilities: ['completion', 'tools', 'vision'] });
    if (path.startsWith('/chat-only/') && !chat.path.test(path))
      return sendJson(response, 404, { detail: 'Not Found' });
    const api = APIS.find((each) => method === 'POST' && each.path.test(path));
    if (!api) return sendJson(response, 404, { error: { message: `mock: no route for ${method} ${path}` } });
    if (/count_?tokens$/i.test(path))
      return sendJson(response, 200, { input_tokens: TOKENS.input, totalTokens: TOKENS.input });

    const raw = await buffer(incoming);
    const body = JSON.parse(raw.toString());
    const request = { ...api.parse(body, path), api: api.name, path: url, headers, body, bytes: raw.length };
    requests.push(request);
    onRequest?.(request);
    assertCallsAnswered(request.turns);
    await perform(refusalOf(request) ?? (await director.stepFor(request)), api, request, response);
  }

  const server = createServer((incoming, response) => {
    handle(incoming, response).catch((error: Error) => {
      // 400, because agents retry a 5xx for minutes and the mistake would stay hidden.
      sendJson(response, 400, anthropic.error(400, `mock: ${error.message}`));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  async function close(): Promise<void> {
    server.close().closeAllConnections();
    await once(server, 'close');
  }
  return { url, env: envFor(url), requests, close };
}

async function perform(step: Step, api: Api<unknown>, request: ModelRequest, response: ServerResponse): Promise<void> {
  if (step.delayMs) await sleep(step.delayMs, null, { ref: false });
  if (step.hang) return;
  if (step.status) {
    if (step.retryAfter !== undefined) response.setHeader('retry-after', String(step.retryAfter));
    const { status, message = `mock: scripted error ${status}`, body = api.error(status, message) } = step;
    return sendJson(response, status, body);
  }
  const { think = '', say = '', finishReason } = step;
  const reply = { think, say, finishReason, calls: callsFor(step, request), tokens: { ...TOKENS, ...step.tokens } };
  send(api.answer(asServed(reply, request), request, request.body), step.cut, response);
}

function send(answer: Answer, cut: Step['cut'], response: ServerResponse): void {
  if ('json' in answer) {
    sendJson(response, 200, answer.json);
    return;
  }
  response.writeHead(200, { 'content-type': answer.contentType });
  if (!cut) {
    response.end(answer.frames.join(''));
    return;
  }
  // Every API's last three frames include the one that closes the reply.
  const kept = answer.frames.slice(0, Math.max(1, answer.frames.length - 3));
  response.write(kept.join(''), () => cut === 'drop' && response.destroy());
}

function envFor(url: string): Record<string, string> {
  return {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: MODEL_KEY,
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_KEY: MODEL_KEY,
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: MODEL_KEY,
    ZAI_BASE_URL: `${url}/api/paas/v4`,
    ZAI_API_KEY: MODEL_KEY,
    XAI_BASE_URL: `${url}/v1`,
    DEEPSEEK_BASE_URL: `${url}/v1`,
    OPENROUTER_BASE_URL: `${url}/openrouter/api/v1`,
    VLLM_BASE_URL: `${url}/v1`,
    OLLAMA_HOST: url,
  };
}
