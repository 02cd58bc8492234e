import { randomUUID } from 'node:crypto';
import type {
  LanguageModelV3FinishReason,
  LanguageModelV3StreamPart,
  LanguageModelV3ToolCall,
  LanguageModelV3Usage,
} from '@ai-sdk/provider';
import * as z from 'zod';
import type { LoopEventBody } from '../../../events/loop-event.ts';
import type { ToolCall } from '../../../events/message.ts';
import { parseJsonAs } from '../../../events/parse-json.ts';
import type { Usage } from '../../../events/usage.ts';
import type { LoopMessage } from '../conversation/message.ts';
import type { Streamed } from '../streamed.ts';
import type { ReplyPart } from './provider-data.ts';

/** Stands in for arguments that are not a JSON object, so that the call can be kept and answered with an error. */
export const UNREADABLE_ARGUMENTS = 'unreadable_arguments';

export interface Reply {
  message: LoopMessage;
  text: string;
  calls: ToolCall[];
  usage: Usage | null;
  /** What the request cost, if the provider says so itself. */
  billedUsd: number | null;
  /** Why the model stopped before it had finished, if it did. */
  cutBy: 'length' | 'content-filter' | null;
  /** The model as the provider named it. */
  model: string | null;
}

type TextPart = Extract<ReplyPart, { text: string }>;
type TextEvent = Extract<LanguageModelV3StreamPart, { type: `${TextPart['type']}-${string}` }>;

const FAILED = /error|abort|exceeded|insufficient/;
const argumentsSchema = z.record(z.string(), z.unknown());
/** OpenRouter's. With the user's own key for the vendor, `cost` is only its fee, and the vendor bills the rest. */
const billSchema = z
  .object({
    cost: z.number().nonnegative(),
    is_byok: z.boolean().nullish(),
    cost_details: z.object({ upstream_inference_cost: z.number().nullish() }).nullish(),
  })
  .transform(({ cost, is_byok, cost_details }) => cost + ((is_byok && cost_details?.upstream_inference_cost) || 0));

/** Reads a reply as it streams. Throws if the stream reports an error or ends before the reply does. */
export async function* readReply(stream: AsyncIterable<LanguageModelV3StreamPart>, origin: string): Streamed<Reply> {
  const builder = new ReplyBuilder();
  let model: string | null = null;
  let finish: Extract<LanguageModelV3StreamPart, { type: 'finish' }> | undefined;
  for await (const event of stream) {
    if (event.type === 'error') throw event.error;
    if (event.type === 'response-metadata') model = event.modelId ?? model;
    if (event.type === 'finish') finish = event;
    if (event.type === 'tool-call') builder.addCall(event);
    if (isTextEvent(event)) yield* builder.addText(event);
  }
  if (!finish) throw new Error('the reply broke off');
  const cutBy = cutOf(finish.finishReason);
  const message = builder.toLoopMessage(origin);
  return {
    message,
    text: message.content,
    calls: message.tool_calls ?? [],
    usage: toUsage(finish.usage),
    billedUsd: billSchema.safeParse(finish.usage.raw).data ?? null,
    cutBy,
    model,
  };
}

/** Z.ai, DeepSeek and vLLM report a failure in mid-stream only by a finish reason of their own. */
function cutOf({ unified, raw }: LanguageModelV3FinishReason): Reply['cutBy'] {
  if (unified === 'length' || unified === 'content-filter') return unified;
  if (raw === 'sensitive') return 'content-filter';
  if (unified === 'error' || (unified === 'other' && (!raw || FAILED.test(raw)))) {
    throw new Error(`the reply broke off${raw ? ` with ${raw}` : ''}`);
  }
  return null;
}

function isTextEvent(event: LanguageModelV3StreamPart): event is TextEvent {
  return event.type.startsWith('text-') || event.type.startsWith('reasoning-');
}

class ReplyBuilder {
  readonly #parts: ReplyPart[] = [];
  readonly #open = new Map<string, TextPart>();
  readonly #calls: ToolCall[] = [];

  *addText(event: TextEvent): Iterable<LoopEventBody> {
    const type = event.type.startsWith('text-') ? 'text' : 'reasoning';
    const key = `${type} ${event.id}`;
    let part = this.#open.get(key);
    if (!part) {
      part = { type, text: '' };
      this.#open.set(key, part);
      this.#parts.push(part);
    }
    if ('delta' in event && event.delta) {
      part.text += event.delta;
      yield { type: type === 'text' ? 'assistant_chunk' : 'thinking_chunk', data: event.delta };
    }
    if (event.providerMetadata) part.providerOptions = event.providerMetadata;
    if (event.type.endsWith('-end')) this.#open.delete(key);
  }

  addCall({ toolCallId, toolName, input, providerMetadata }: LanguageModelV3ToolCall): void {
    // Local servers leave ids out, or give every call the same one.
    const usable = toolCallId !== '' && !this.#calls.some((call) => call.id === toolCallId);
    const id = usable ? toolCallId : `call_${randomUUID().slice(0, 8)}`;
    this.#calls.push({ id, name: toolName, arguments: parseArguments(input) });
    this.#parts.push({ type: 'tool-call', toolCallId: id, providerOptions: providerMetadata });
  }

  toLoopMessage(origin: string): LoopMessage {
    const parts = this.#parts;
    const content = parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
    const message: LoopMessage = { role: 'assistant', content };
    if (this.#calls.length > 0) message.tool_calls = this.#calls;
    if (parts.some((part) => part.type === 'reasoning' || part.providerOptions)) {
      message.provider_data = { format: 1, replay: { origin, parts } };
    }
    return message;
  }
}

function parseArguments(json: string): Record<string, unknown> {
  return parseJsonAs(argumentsSchema, json.trim() || '{}') ?? { [UNREADABLE_ARGUMENTS]: json.slice(0, 200) };
}

function toUsage({ inputTokens, outputTokens }: LanguageModelV3Usage): Usage | null {
  const { total, cacheRead = 0, cacheWrite = 0 } = inputTokens;
  // No prompt is empty: a gateway that does not count tokens sends zeros.
  if (!total) return null;
  return {
    input_tokens: total - cacheRead - cacheWrite,
    output_tokens: outputTokens.total ?? 0,
    cache_read_input_tokens: cacheRead,
    cache_creation_input_tokens: cacheWrite,
  };
}
