import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import * as z from 'zod';
import { EXAMINER_SCRIPT, OFF_SCRIPT, SCRIPTS, type ScriptedReply } from './script.ts';

/** Slow enough to watch. */
const WORD_MS = 45;

const requestSchema = z.object({ model: z.string(), messages: z.array(z.object({ role: z.string() })) });

/** A reply as the deltas of an OpenAI-style stream. There is no usage, since nothing was used. */
function deltasOf({ think, say, call }: ScriptedReply, step: number): object[] {
  const words = (text = ''): string[] => text.match(/\S+\s*/g) ?? [];
  const called = call && { name: call.name, arguments: JSON.stringify(call.input) };
  return [
    ...words(think).map((word) => ({ reasoning_content: word })),
    ...words(say).map((word) => ({ content: word })),
    ...(called ? [{ tool_calls: [{ index: 0, id: `call_${step}`, type: 'function', function: called }] }] : []),
  ];
}

async function answer(request: IncomingMessage, response: ServerResponse, paced: boolean): Promise<void> {
  const { model, messages } = requestSchema.parse(await json(request));
  const step = messages.filter(({ role }) => role === 'assistant').length;
  const reply = (model === 'examiner' ? EXAMINER_SCRIPT : SCRIPTS[model])?.[step] ?? OFF_SCRIPT;
  const send = (choice: object): boolean => response.write(`data: ${JSON.stringify({ choices: [choice] })}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const delta of deltasOf(reply, step)) {
    if (paced) await setTimeout(WORD_MS);
    send({ delta });
  }
  send({ delta: {}, finish_reason: reply.call ? 'tool_calls' : 'stop' });
  response.end('data: [DONE]\n\n');
}

/** Serves the demo's scripts on loopback, so that the real loop talks to them as to any model. */
export async function serveScripts(paced: boolean): Promise<{ url: string; close(): void }> {
  const server = createServer((request, response) => answer(request, response, paced).catch(() => response.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}/v1`, close: () => server.close().closeAllConnections() };
}
