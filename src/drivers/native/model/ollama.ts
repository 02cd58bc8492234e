// Ollama's own /api/chat. Its OpenAI-style endpoint ignores `num_ctx` and silently cuts the prompt.

import { APICallError, type LanguageModelV3Message, type LanguageModelV3StreamPart } from '@ai-sdk/provider';
import * as z from 'zod';
import { parseJsonAs } from '../../../events/parse-json.ts';
import type { Route } from '../../../profiles/models/routing.ts';
import { endpointOf } from './endpoint.ts';
import type { ModelCall, ReplyStream } from './request.ts';
import type { RequestOptions } from './request-options.ts';

const callSchema = z.object({
  id: z.string().default(''),
  function: z.object({ name: z.string(), arguments: z.unknown() }),
});

const lineSchema = z.object({
  error: z.string().optional(),
  message: z
    .object({ content: z.string(), thinking: z.string(), tool_calls: z.array(callSchema) })
    .partial()
    .default({}),
  done: z.boolean().default(false),
  done_reason: z.string().optional(),
  prompt_eval_count: z.number().optional(),
  eval_count: z.number().optional(),
});

const capabilitiesSchema = z.object({ capabilities: z.array(z.string()) });

export async function sendOllama(call: ModelCall, route: Route, options: RequestOptions): Promise<ReplyStream> {
  const { prompt, tools = [], window, abortSignal } = call;
  const post = (path: string, fields: object): Promise<Response> => postTo(path, fields, route, options, abortSignal);
  const messages = prompt.flatMap(toMessages);
  if (messages.some((message) => 'images' in message)) await assertVision(await post('show', {}));

  const response = await post('chat', {
    messages,
    tools: tools.map(({ type, name, description, inputSchema }) => ({
      type,
      function: { name, description, parameters: inputSchema },
    })),
    // A model that can think does so unasked.
    think: options.effort,
    stream: true,
    // A prompt that is too long must fail, so that it is compacted and not cut.
    truncate: false,
    options: { num_ctx: window, num_predict: options.maxOutput },
  });
  return readParts((response.body ?? new Blob([]).stream()).pipeThrough(new TextDecoderStream()));
}

async function postTo(
  path: string,
  fields: object,
  route: Route,
  options: RequestOptions,
  signal: AbortSignal | undefined,
): Promise<Response> {
  const { baseURL, fetch } = endpointOf(route, options);
  const url = `${baseURL}/api/${path}`;
  const headers = { 'content-type': 'application/json', ...(route.key && { authorization: `Bearer ${route.key}` }) };
  const body = JSON.stringify({ model: route.modelId, ...fields });
  const response = await fetch(url, { method: 'POST', headers, body, signal });
  if (response.ok) return response;
  const responseBody = await response.text();
  const message = errorIn(responseBody);
  const answer = { statusCode: response.status, responseHeaders: Object.fromEntries(response.headers), responseBody };
  throw new APICallError({ message, url, requestBodyValues: null, ...answer });
}

function errorIn(body: string): string {
  return parseJsonAs(lineSchema, body)?.error ?? body;
}

/** Ollama may drop the images for a model without vision and answer as if all were well, so it is asked first. */
async function assertVision(shown: Response): Promise<void> {
  if (capabilitiesSchema.safeParse(await shown.json()).data?.capabilities.includes('vision') !== false) return;
  throw new APICallError({
    message: 'the model has no vision',
    url: shown.url,
    requestBodyValues: null,
    statusCode: 415,
  });
}

function toMessages({ role, content }: LanguageModelV3Message): object[] {
  if (role === 'system') return [{ role, content }];
  if (role === 'tool') {
    return content
      .filter((part) => part.type === 'tool-result')
      .map(({ toolName, toolCallId, output }) => ({
        role,
        tool_name: toolName,
        tool_call_id: toolCallId,
        content: 'value' in output ? output.value : '',
      }));
  }
  const textOf = (type: 'text' | 'reasoning'): string =>
    content.map((part) => (part.type === type ? part.text : '')).join('');
  const calls = content.flatMap((part) =>
    part.type === 'tool-call'
      ? [{ id: part.toolCallId, function: { name: part.toolName, arguments: part.input } }]
      : [],
  );
  const images = content.flatMap((part) => (part.type === 'file' ? [part.data] : []));
  return [
    {
      role,
      ...(images.length > 0 && { images }),
      content: textOf('text'),
      thinking: textOf('reasoning') || undefined,
      tool_calls: calls.length > 0 ? calls : undefined,
    },
  ];
}

async function* readParts(body: AsyncIterable<string>): AsyncIterable<LanguageModelV3StreamPart> {
  let unended = '';
  for await (const text of body) {
    const lines = (unended + text).split('\n');
    unended = lines.pop() ?? '';
    for (const line of lines.filter(Boolean)) yield* partsOf(lineSchema.parse(JSON.parse(line)));
  }
  const last = parseJsonAs(lineSchema, unended);
  if (last) yield* partsOf(last);
}

function* partsOf({ error, message, ...line }: z.infer<typeof lineSchema>): Iterable<LanguageModelV3StreamPart> {
  if (error) yield { type: 'error', error };
  if (message.thinking) yield { type: 'reasoning-delta', id: '', delta: message.thinking };
  if (message.content) yield { type: 'text-delta', id: '', delta: message.content };
  for (const { id, function: call } of message.tool_calls ?? []) {
    yield { type: 'tool-call', toolCallId: id, toolName: call.name, input: JSON.stringify(call.arguments ?? {}) };
  }
  if (!line.done) return;
  yield {
    type: 'finish',
    finishReason: { unified: line.done_reason === 'length' ? 'length' : 'stop', raw: line.done_reason },
    usage: {
      inputTokens: { total: line.prompt_eval_count, noCache: undefined, cacheRead: undefined, cacheWrite: undefined },
      outputTokens: { total: line.eval_count, text: undefined, reasoning: undefined },
    },
  };
}
