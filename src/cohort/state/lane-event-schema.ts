import * as z from 'zod';
import type { Session } from '../../events/driver.ts';
import type { LaneEvent } from '../../events/lane-event.ts';
import type { Message } from '../../events/message.ts';
import { objectIdSchema } from '../../workspace/base.ts';

const text = z.string();
const texts = z.array(text);
const reported = z.number().nullable();
const anyObject = z.record(text, z.unknown());

/** They become paths, and an imported race may say anything. */
const attachments = z.array(text.regex(/^[0-9a-f]+\/(?!\.+$)[^/]+$/)).optional();

const usage = z.object({
  input_tokens: z.number(),
  output_tokens: z.number(),
  cache_read_input_tokens: z.number(),
  cache_creation_input_tokens: z.number(),
});
const turnUse = z.object({
  usage: usage.nullable(),
  costUsd: reported,
  turnCount: reported,
  partial: z.boolean().optional(),
  usageIsPartial: z.boolean().optional(),
  cacheUnknown: z.boolean().optional(),
});
const toolCall = z.object({ id: text, name: text, arguments: anyObject });

export const messageSchema: z.ZodType<Message> = z.looseObject({
  role: z.enum(['user', 'assistant', 'tool']),
  content: text,
  tool_calls: z.array(toolCall).optional(),
  call_id: text.optional(),
});

const toolOutcome = z.looseObject({
  output: text,
  error: text.nullable(),
  success: z.boolean(),
  denied: z.boolean().optional(),
  patches: z.array(z.object({ path: text, patch: text })).optional(),
});

const workerFacts = z.object({
  stopped_reason: text,
  model: text.nullable(),
  context_peak_tokens: reported,
  tokens_per_second: reported,
  route_meta: anyObject.nullable(),
  tainted: z.boolean(),
  tainted_by: texts,
  memory_facts_used: z.number(),
  memory_layer: text.nullable(),
  memory_saved: text.nullable(),
  memory_consolidated: z.number(),
  fused: z.boolean(),
  repo_map_used: z.boolean(),
  roles_used: z.record(text, text),
  sandbox: text.nullable(),
  external: text.nullable(),
  auto_approved: texts,
  refused_writes: texts,
  denied_calls: texts.optional(),
});

export const receiptSchema = workerFacts.extend({
  answer: text,
  steps: reported,
  tool_names: texts,
  failed_calls: texts.optional(),
  prompt_tokens: reported,
  completion_tokens: reported,
  usd: reported,
  files_changed: texts,
  ignored_files_changed: texts.optional(),
  revert_token: text.nullable(),
});

const result = turnUse.extend({
  reason: text,
  error: text.nullable(),
  answer: text,
  messages: z.array(messageSchema),
  durationMs: z.number(),
  unmetered: z.boolean().optional(),
  setupFailed: z.boolean().optional(),
  providerFailed: z.boolean().optional(),
  question: text.optional(),
  facts: workerFacts.partial().optional(),
});

export const sessionSchema: z.ZodType<Session> = z.looseObject({
  model: text.nullable(),
  agentVersion: text.nullable(),
  id: text.optional(),
  costUsd: z.number().optional(),
});

function event<Type extends z.ZodType, Data extends z.ZodType>(type: Type, data: Data) {
  return z.object({ type, data, turn: z.number(), timestamp: z.number() });
}

export const laneEventSchema: z.ZodType<LaneEvent> = z.discriminatedUnion('type', [
  event(z.enum(['stream_start', 'cleared']), z.null()),
  event(z.enum(['system', 'thinking_chunk', 'assistant_chunk', 'compact_boundary', 'error']), text),
  event(z.literal('assistant'), z.object({ content: text, usage: usage.nullable() })),
  event(z.literal('tool_use'), toolCall),
  event(z.literal('tool_result'), z.tuple([toolCall.nullable(), toolOutcome])),
  event(z.literal('result'), result),
  event(
    z.literal('waiting'),
    z.object({ on: z.enum(['queue', 'setup']), task: z.string().optional(), doing: z.string().optional() }),
  ),
  event(z.literal('turn_start'), z.object({ task: text, attachments })),
  event(z.literal('message'), z.object({ text, as: z.enum(['steer', 'follow_up']), attachments })),
  event(
    z.literal('progress'),
    turnUse.extend({ contextTokens: z.number().optional(), contextWindow: z.number().optional() }),
  ),
  event(z.literal('session'), sessionSchema),
  event(
    z.literal('snapshot'),
    z.object({
      tree: objectIdSchema,
      files: texts,
      lines: z.object({ added: z.number(), removed: z.number() }).nullable(),
    }),
  ),
  event(z.literal('turn_end'), receiptSchema.nullable()),
]);
