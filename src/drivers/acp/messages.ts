// The parts of an agent's messages that Chimera reads. The SDK's own schemas are strict where real agents are not.
import * as z from 'zod';
import { amount, listOf, maybe, words } from '../agent/json-line.ts';
import { toUsage } from '../agent/spending.ts';

const usage = maybe(
  z
    .object({
      inputTokens: amount,
      outputTokens: amount,
      cachedReadTokens: amount,
      cachedWriteTokens: amount,
      thoughtTokens: amount,
      totalTokens: amount,
    })
    .transform((given) =>
      toUsage({
        input: given.inputTokens,
        output: given.outputTokens,
        cacheRead: given.cachedReadTokens,
        cacheWrite: given.cachedWriteTokens,
        thought: given.thoughtTokens,
        total: given.totalTokens,
      }),
    ),
);

const diffBlock = z.object({ type: z.literal('diff'), path: z.string(), oldText: words, newText: z.string() });
const textBlock = z.object({ type: z.literal('content'), content: z.object({ text: z.string() }) });

const toolCallSchema = z.object({
  toolCallId: z.string(),
  title: words,
  kind: words,
  status: words,
  content: maybe(listOf(z.discriminatedUnion('type', [diffBlock, textBlock]))),
  rawInput: maybe(z.record(z.string(), z.unknown())),
  rawOutput: words,
  /** Codex sends a command's output here. */
  _meta: maybe(z.object({ terminal_output_delta: maybe(z.object({ data: z.string() })) })),
});

const chunk = z.object({
  sessionUpdate: z.literal(['agent_message_chunk', 'agent_thought_chunk']),
  content: z.object({ text: z.string().catch('') }),
  messageId: words,
  /** Qwen Code reports each reply's tokens here, on a chunk with no text. */
  _meta: maybe(z.object({ usage })),
});

const usageUpdate = z.object({
  sessionUpdate: z.literal('usage_update'),
  /** The size of the context, not a running total. */
  used: amount,
  size: amount,
  /** Of the whole conversation. */
  cost: maybe(z.object({ amount: z.number().nonnegative(), currency: z.literal('USD') })),
  _meta: maybe(z.object({ '_claude/model': words })),
});

/** Of a session's options, only the model matters here. */
const modelOptions = listOf(z.object({ category: z.literal('model'), currentValue: z.string() }));

export const notificationSchema = z.object({
  sessionId: z.string(),
  update: z.discriminatedUnion('sessionUpdate', [
    chunk,
    toolCallSchema.extend({ sessionUpdate: z.literal(['tool_call', 'tool_call_update']) }),
    usageUpdate,
    z.object({ sessionUpdate: z.literal('config_option_update'), configOptions: modelOptions }),
  ]),
});

export const permissionSchema = z.object({
  toolCall: toolCallSchema,
  options: listOf(z.object({ optionId: z.string(), kind: z.string() })),
});

export const greetingSchema = z.object({
  protocolVersion: z.number(),
  agentInfo: maybe(z.object({ version: words })),
  agentCapabilities: maybe(
    z.object({
      loadSession: maybe(z.boolean()),
      sessionCapabilities: maybe(z.object({ resume: maybe(z.object({})) })),
    }),
  ),
  _meta: maybe(z.object({ steering: maybe(z.object({ supported: z.boolean() })) })),
});

export const sessionSchema = z
  .object({
    sessionId: words,
    modes: maybe(z.object({ currentModeId: words, availableModes: listOf(z.object({ id: z.string() })) })),
    models: maybe(z.object({ currentModelId: words })),
    configOptions: maybe(modelOptions),
  })
  .catch({});

export const replySchema = z.object({ stopReason: z.string(), usage });
export const errorDetailSchema = z
  .union([z.string(), z.object({ details: words, message: words }).transform((it) => it.details ?? it.message ?? '')])
  .catch('');
export const steeringSchema = z.object({ outcome: words }).catch({});

export type Update = z.output<typeof notificationSchema>['update'];
export type Greeting = z.output<typeof greetingSchema>;
export type Chunk = z.output<typeof chunk>;
export type UsageUpdate = z.output<typeof usageUpdate>;
export type ToolCallUpdate = z.output<typeof toolCallSchema>;
export type DiffBlock = z.output<typeof diffBlock>;
export type PermissionRequest = z.output<typeof permissionSchema>;
export type Reply = z.output<typeof replySchema>;
