// Ollama's own /api/chat. Its OpenAI-style endpoint ignores `num_ctx` and silently cuts the prompt.
import { APICallError, type LanguageModelV3Message, type LanguageModelV3StreamPart } from '@ai-sdk/provider';
import * as z from 'zod';
import type { Route } from '../../../profiles/models/routing.ts';
import { post } from './post.ts';
import type { SendRequest } from './request.ts';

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

export function connectOllama({ baseUrl, modelId, key }: Route, window: number): SendRequest {
  const url = `${baseUrl.replace(/\/$/, '')}/api/chat`;
  const headers = { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) };

  return async ({ prompt, tools = [], abortSignal }) => {
    const body = {
      model: modelId,
      messages: prompt.flatMap(toMessages),
      tools: tools
        .filter((tool) => tool.type === 'function')
        .map(({ type, name, description, inputSchema }) => ({
          type,
          function: { name, description, parameters: inputSchema },
        })),
      stream: true,
      // A prompt that is too long must fail, so that it is compacted and not cut.
      truncate: false,
      options: { num_ctx: window },
    };
    const response = await post(url, { headers, body: JSON.stringify(body), signal: abortSignal });
    if (response.ok && response.body) return readParts(response.body.pipeThrough(new TextDecoderStream()));
    const responseHeaders = Object.fromEntries(response.headers);
    const message = await response.text();
    throw new APICallError({ message, url, requestBodyValues: body, statusCode: response.status, responseHeaders });
  };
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
  return [
    {
      role,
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
