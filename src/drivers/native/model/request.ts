import { createHash } from 'node:crypto';
import type {
  LanguageModelV3CallOptions,
  LanguageModelV3FunctionTool,
  LanguageModelV3Message,
  LanguageModelV3StreamPart,
} from '@ai-sdk/provider';
import type { Route } from '../../../profiles/models/routing.ts';
import type { LoopMessage } from '../conversation/message.ts';
import type { ReplyPart } from './provider-data.ts';

export interface ModelRequest {
  system: string;
  messages: readonly LoopMessage[];
  tools?: LanguageModelV3FunctionTool[];
}

/** Sends one request. It resolves once the provider has begun to answer. */
export type SendRequest = (call: LanguageModelV3CallOptions) => Promise<AsyncIterable<LanguageModelV3StreamPart>>;

type AssistantContent = Extract<LanguageModelV3Message, { role: 'assistant' }>['content'];

const CACHE_POINT = { anthropic: { cacheControl: { type: 'ephemeral' } } };

/**
 * The request as the provider packages take it, and the `origin` to keep with its reply.
 * A reply's reasoning goes back only to the model that wrote it. Anthropic also binds it to all that came before,
 * and refuses it once the system prompt, the tools or an earlier message has changed.
 */
export function toPrompt(request: ModelRequest, route: Route): { prompt: LanguageModelV3Message[]; origin: string } {
  const { system, messages, tools } = request;
  const digest = createHash('sha256').update(`${route.protocol} ${route.modelId}`);
  const bindTo = (value: unknown): unknown => route.protocol === 'anthropic' && digest.update(JSON.stringify(value));
  const origin = (): string => digest.copy().digest('base64url').slice(0, 16);

  const toolNames = new Map<string, string>();
  const prompt: LanguageModelV3Message[] = [{ role: 'system', content: system }];
  bindTo([system, tools]);
  for (const message of messages) {
    for (const { id, name } of message.tool_calls ?? []) toolNames.set(id, name);
    if (message.role === 'user') prompt.push({ role: 'user', content: [{ type: 'text', text: message.content }] });
    else if (message.role === 'assistant') prompt.push({ role: 'assistant', content: replyContent(message, origin()) });
    else addResult(prompt, message, toolNames);
    bindTo([message.content, message.tool_calls]);
  }
  // A request with no tools is never continued, so the surcharge for writing it to the cache would buy nothing.
  if (tools?.length) markCachePoints(prompt);
  return { prompt, origin: origin() };
}

function replyContent(
  { content, tool_calls: calls = [], provider_data }: LoopMessage,
  origin: string,
): AssistantContent {
  const plain: ReplyPart[] = [
    { type: 'text', text: content },
    ...calls.map(({ id }) => ({ type: 'tool-call' as const, toolCallId: id })),
  ];
  const parts = provider_data?.replay?.origin === origin ? provider_data.replay.parts : plain;
  return parts.flatMap((part): AssistantContent => {
    if (part.type !== 'tool-call') return part.type === 'text' && !part.text.trim() ? [] : [part];
    const call = calls.find(({ id }) => id === part.toolCallId);
    return call ? [{ ...part, toolName: call.name, input: call.arguments }] : [];
  });
}

/** Gemini wants all the results of one reply in one message. */
function addResult(prompt: LanguageModelV3Message[], message: LoopMessage, toolNames: Map<string, string>): void {
  const { call_id: toolCallId = '', content: value, provider_data } = message;
  const output = { type: provider_data?.failed ? 'error-text' : 'text', value } as const;
  const result = { type: 'tool-result', toolCallId, toolName: toolNames.get(toolCallId) ?? '', output } as const;
  const last = prompt.at(-1);
  if (last?.role === 'tool') last.content.push(result);
  else prompt.push({ role: 'tool', content: [result] });
}

/**
 * Anthropic caches only up to a mark; the others cache by themselves and ignore it. The end of the previous request
 * is marked again because a hit is looked for only 20 blocks back, and one step can add more.
 */
function markCachePoints(prompt: LanguageModelV3Message[]): void {
  const previousEnd = prompt.findLastIndex(({ role }) => role === 'assistant') - 1;
  for (const message of [prompt[0], prompt[previousEnd], prompt.at(-1)]) {
    if (message) message.providerOptions = CACHE_POINT;
  }
}
