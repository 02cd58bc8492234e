import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import type {
  LanguageModelV3CallOptions,
  LanguageModelV3FunctionTool,
  LanguageModelV3Message,
  LanguageModelV3StreamPart,
} from '@ai-sdk/provider';
import type { Image } from '../../../events/attachment.ts';
import { isClaudeModel, type Route } from '../../../profiles/models/routing.ts';
import type { LoopMessage } from '../conversation/message.ts';
import type { ReplyPart } from './provider-data.ts';

export interface ModelRequest {
  system: string;
  messages: readonly LoopMessage[];
  tools?: LanguageModelV3FunctionTool[];
}

/** A request as the provider packages take it. */
export interface ModelCall extends Pick<LanguageModelV3CallOptions, 'prompt' | 'abortSignal'> {
  tools: LanguageModelV3FunctionTool[] | undefined;
  window: number;
  /** The tokens of the window that are left for the reply. */
  room: number;
}

export type ReplyStream = AsyncIterable<LanguageModelV3StreamPart>;

type UserContent = Extract<LanguageModelV3Message, { role: 'user' }>['content'];
type AssistantContent = Extract<LanguageModelV3Message, { role: 'assistant' }>['content'];

const CACHE_POINT = { anthropic: { cacheControl: { type: 'ephemeral' } } };

/**
 * The request as the provider packages take it, and the `origin` to keep with its reply.
 * A reply's reasoning goes back only to the model that wrote it. Anthropic also binds it to all that came before,
 * and refuses it once the system prompt, the tools or an earlier message has changed.
 */
export function toPrompt(
  request: ModelRequest,
  route: Route,
  withImages: boolean,
): { prompt: LanguageModelV3Message[]; origin: string } {
  const { system, messages, tools } = request;
  const digest = createHash('sha256').update(`${route.protocol} ${route.modelId}`);
  const isBound = route.protocol === 'anthropic' || isClaudeModel(route.modelId);
  const bindTo = (value: unknown): unknown => isBound && digest.update(JSON.stringify(value));
  const origin = (): string => digest.copy().digest('base64url').slice(0, 16);

  const toolNames = new Map<string, string>();
  const prompt: LanguageModelV3Message[] = [{ role: 'system', content: system }];
  bindTo([system, tools]);
  for (const message of messages) {
    for (const { id, name } of message.tool_calls ?? []) toolNames.set(id, name);
    const shown = withImages ? imagesIn([message]).filter(({ path }) => existsSync(path)) : [];
    if (message.role === 'user') prompt.push({ role: 'user', content: userContent(message, shown) });
    else if (message.role === 'assistant') prompt.push({ role: 'assistant', content: replyContent(message, origin()) });
    else addResult(prompt, message, toolNames);
    bindTo([message.content, message.tool_calls, ...shown]);
  }
  // A request with no tools is never continued, so the surcharge for writing it to the cache would buy nothing.
  if (tools?.length) for (const message of cachePoints(prompt)) message.providerOptions = CACHE_POINT;
  return { prompt, origin: origin() };
}

export function imagesIn(messages: readonly LoopMessage[]): Image[] {
  return messages.flatMap(({ provider_data }) => provider_data?.images ?? []);
}

/** The model is told of an image that it is not shown, so that it does not guess what is in it. */
function userContent(message: LoopMessage, shown: Image[]): UserContent {
  const unseen = imagesIn([message]).filter((image) => !shown.includes(image));
  const remarks = unseen.map(({ name }) => `\n\n(The image ${name} cannot be shown to you.)`);
  return [
    ...shown.map(({ path, mediaType }) => ({ type: 'file' as const, mediaType, data: readFileSync(path, 'base64') })),
    { type: 'text', text: message.content + remarks.join('') },
  ];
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
export function cachePoints<Message extends { role: string }>(prompt: Message[]): Message[] {
  const previousEnd = prompt.findLastIndex(({ role }) => role === 'assistant') - 1;
  return [prompt[0], prompt[previousEnd], prompt.at(-1)].filter((message) => message !== undefined);
}
