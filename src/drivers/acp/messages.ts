// The parts of an agent's messages that Chimera reads. The SDK's own schemas are strict where real agents are not.
import * as z from 'zod';
import { lenient, listOf, optionalNumber, optionalText } from '../agent/json-line.ts';
import { toUsage } from '../agent/spending.ts';

const usage = lenient(
  z
    .object({
      inputTokens: optionalNumber,
      outputTokens: optionalNumber,
      cachedReadTokens: optionalNumber,
      cachedWriteTokens: optionalNumber,
      thoughtTokens: optionalNumber,
      totalTokens: optionalNumber,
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

const diffBlock = z.object({ type: z.literal('diff'), path: z.string(), oldText: optionalText, newText: z.string() });
const textBlock = z.object({ type: z.literal('content'), content: z.object({ text: z.string() }) });

const toolCallSchema = z.object({
  toolCallId: z.string(),
  title: optionalText,
  kind: optionalText,
  status: optionalText,
  content: lenient(listOf(z.discriminatedUnion('type', [diffBlock, textBlock]))),
  rawInput: lenient(z.record(z.string(), z.unknown())),
  /** opencode calls every command completed, and gives its exit status here. */
  rawOutput: lenient(z.union([z.string(), z.object({ metadata: z.object({ exit: z.number() }) })])),
  _meta: lenient(
    z.object({
      /** Codex sends a command's output here. */
      terminal_output_delta: lenient(z.object({ data: z.string() })),
      /** Qwen Code's. */
      toolName: optionalText,
      claudeCode: lenient(z.object({ nonExecutionKind: optionalText })),
    }),
  ),
});

const chunk = z.object({
  sessionUpdate: z.literal(['agent_message_chunk', 'agent_thought_chunk']),
  content: z.object({ text: z.string().catch('') }),
  messageId: optionalText,
  /** Qwen Code reports each reply's tokens here, on a chunk with no text. */
  _meta: lenient(z.object({ usage })),
});

const usageUpdate = z.object({
  sessionUpdate: z.literal('usage_update'),
  /** The size of the context, not a running total. */
  used: optionalNumber,
  size: optionalNumber,
  /** Of the whole conversation. */
  cost: lenient(z.object({ amount: z.number().nonnegative(), currency: z.literal('USD') })),
  _meta: lenient(z.object({ '_claude/model': optionalText })),
});

const choice = z.object({ value: z.string() }).transform(({ value }) => [value]);
const choiceGroup = z.object({ options: listOf(choice) }).transform(({ options }) => options.flat());

/** Of a session's options, only the model and the effort matter here. */
const configOptions = listOf(
  z.object({
    id: z.string().catch('model'),
    category: z.enum(['model', 'thought_level']),
    currentValue: z.string(),
    options: listOf(z.union([choice, choiceGroup]))
      .catch([])
      .transform((groups) => groups.flat()),
  }),
);
export type ConfigOption = z.output<typeof configOptions>[number];

export function optionFor(category: ConfigOption['category'], options: ConfigOption[] = []): ConfigOption | undefined {
  return options.find((option) => option.category === category);
}

export const notificationSchema = z.object({
  sessionId: z.string(),
  update: z.discriminatedUnion('sessionUpdate', [
    chunk,
    toolCallSchema.extend({ sessionUpdate: z.literal(['tool_call', 'tool_call_update']) }),
    usageUpdate,
    z.object({ sessionUpdate: z.literal('config_option_update'), configOptions }),
  ]),
});

export const permissionSchema = z.object({
  toolCall: toolCallSchema,
  options: listOf(z.object({ optionId: z.string(), kind: z.string() })),
});

export const initializeSchema = z.object({
  protocolVersion: z.number(),
  agentInfo: lenient(z.object({ version: optionalText })),
  agentCapabilities: lenient(
    z.object({
      loadSession: lenient(z.boolean()),
      promptCapabilities: lenient(z.object({ image: lenient(z.boolean()) })),
      sessionCapabilities: lenient(z.object({ resume: lenient(z.object({})) })),
    }),
  ),
  _meta: lenient(z.object({ steering: lenient(z.object({ supported: z.boolean() })) })),
});

export const sessionSchema = z
  .object({
    sessionId: optionalText,
    modes: lenient(z.object({ currentModeId: optionalText, availableModes: listOf(z.object({ id: z.string() })) })),
    models: lenient(z.object({ currentModelId: optionalText })),
    configOptions: lenient(configOptions),
  })
  .catch({});

export const promptResponseSchema = z.object({ stopReason: z.string(), usage });
export const errorDetailSchema = z
  .union([
    z.string(),
    z.object({ details: optionalText, message: optionalText }).transform((it) => it.details ?? it.message ?? ''),
  ])
  .catch('');
export const steeringSchema = z.object({ outcome: optionalText }).catch({});

export type Update = z.output<typeof notificationSchema>['update'];
export type InitializeResponse = z.output<typeof initializeSchema>;
export type ChunkUpdate = z.output<typeof chunk>;
export type UsageUpdate = z.output<typeof usageUpdate>;
export type ToolCallUpdate = z.output<typeof toolCallSchema>;
export type DiffBlock = z.output<typeof diffBlock>;
export type PermissionRequest = z.output<typeof permissionSchema>;
export type PromptResponse = z.output<typeof promptResponseSchema>;
export type SessionState = z.output<typeof sessionSchema>;
