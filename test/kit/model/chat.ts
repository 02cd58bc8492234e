// OpenAI chat completions, with the `reasoning_content` extension of compatible providers.
import {
  type Api,
  argumentsOf,
  type Content,
  eventStream,
  type JsonSchema,
  newId,
  openAiError,
  type Prompt,
  pieces,
  type Reply,
  textOf,
  unixTime,
} from './wire.ts';

export interface ChatBody {
  model: string;
  stream?: boolean;
  stream_options?: { include_usage?: boolean };
  tools?: { function: { name: string; parameters?: JsonSchema } }[];
  messages?: { role: string; content: Content; tool_calls?: { id?: string }[]; tool_call_id?: string }[];
  response_format?: { json_schema?: { schema?: JsonSchema } };
}

export function parseChat({ model, stream, tools = [], messages = [], response_format }: ChatBody): Prompt {
  const turns = messages.map(({ role, content, tool_calls = [], tool_call_id }) => ({
    role,
    text: textOf(content),
    callIds: tool_call_id ? [tool_call_id] : tool_calls.flatMap((call) => call.id ?? []),
  }));
  return {
    model,
    stream: stream === true,
    system: turns.find((turn) => turn.role === 'system')?.text ?? '',
    tools: tools.map((tool) => ({ name: tool.function.name, schema: tool.function.parameters })),
    turns: turns.filter((turn) => turn.role !== 'system'),
    replySchema: response_format?.json_schema?.schema,
  };
}

/** What OpenRouter says that each request cost. */
export const OPENROUTER_COST = 0.0123;

/** OpenRouter repeats the reasoning as details, whose signature comes in a last piece of its own. */
function reasoningDeltas(think: string, service: Reply['service']): object[] {
  if (service !== 'openrouter' || !think) return pieces(think).map((reasoning_content) => ({ reasoning_content }));
  const detail = (fields: object): object[] => [
    { type: 'reasoning.text', index: 0, format: 'anthropic-claude-v1', ...fields },
  ];
  return [
    ...pieces(think).map((text) => ({ reasoning: text, reasoning_details: detail({ text, signature: null }) })),
    { reasoning_details: detail({ signature: signatureOf(think) }) },
  ];
}

export const signatureOf = (text: string): string => Buffer.from(text).toString('base64');

export const chat: Api<ChatBody> = {
  name: 'chat',
  path: /\/chat\/completions$/,
  error: openAiError,
  parse: parseChat,

  answer({ think, say, calls, tokens, finishReason, service }, { model, stream }, body) {
    const head = { id: newId('chatcmpl-'), created: unixTime(), model };
    const ending = calls.length > 0 ? 'tool_calls' : 'stop';
    const finish_reason = finishReason ?? ending;
    const usage = {
      prompt_tokens: tokens.input + tokens.cached,
      prompt_tokens_details: { cached_tokens: tokens.cached },
      completion_tokens: tokens.output - (service === 'xai' ? (tokens.reasoning ?? 0) : 0),
      completion_tokens_details: { reasoning_tokens: tokens.reasoning ?? 0 },
      cost: service === 'openrouter' ? OPENROUTER_COST : undefined,
      total_tokens: tokens.input + tokens.cached + tokens.output,
    };
    const toolCalls = calls.map((call) => ({
      id: newId('call_'),
      type: 'function',
      function: { name: call.name, arguments: argumentsOf(call) },
    }));
    if (!stream) {
      const tool_calls = calls.length > 0 ? toolCalls : undefined;
      const message = { role: 'assistant', content: say || null, reasoning_content: think || undefined, tool_calls };
      return { json: { ...head, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage } };
    }

    const chunk = (fields: object): object => ({ ...head, object: 'chat.completion.chunk', ...fields });
    const delta = (fields: object, reason: string | null = null): object =>
      chunk({ choices: [{ index: 0, delta: fields, finish_reason: reason }] });
    return eventStream([
      delta({ role: 'assistant', content: '' }),
      ...reasoningDeltas(think, service).map((fields) => delta(fields)),
      ...pieces(say).map((content) => delta({ content })),
      ...toolCalls.flatMap((call, index) => [
        delta({ tool_calls: [{ index, ...call, function: { ...call.function, arguments: '' } }] }),
        ...pieces(call.function.arguments).map((piece) =>
          delta({ tool_calls: [{ index, function: { arguments: piece } }] }),
        ),
      ]),
      delta({}, finish_reason),
      ...(body.stream_options?.include_usage ? [chunk({ choices: [], usage })] : []),
      '[DONE]',
    ]);
  },
};
