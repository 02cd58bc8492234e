// The lines of Claude Code's stream-json format that Chimera reads. Qwen Code and others print it too.
import * as z from 'zod';
import { lenient, listOf, optionalNumber, optionalText } from '../agent/json-line.ts';
import { toUsage } from '../agent/spending.ts';

const usage = lenient(
  z
    .object({
      input_tokens: optionalNumber,
      output_tokens: optionalNumber,
      cache_read_input_tokens: optionalNumber,
      cache_creation_input_tokens: optionalNumber,
      total_tokens: optionalNumber,
    })
    .transform((given) =>
      toUsage({
        input: given.input_tokens,
        output: given.output_tokens,
        cacheRead: given.cache_read_input_tokens,
        cacheWrite: given.cache_creation_input_tokens,
        total: given.total_tokens,
      }),
    ),
);

const modelUse = z
  .object({
    inputTokens: optionalNumber,
    outputTokens: optionalNumber,
    cacheReadInputTokens: optionalNumber,
    cacheCreationInputTokens: optionalNumber,
    costUSD: optionalNumber,
    contextWindow: optionalNumber,
  })
  .transform((given) => ({
    usage: toUsage({
      input: given.inputTokens,
      output: given.outputTokens,
      cacheRead: given.cacheReadInputTokens,
      cacheWrite: given.cacheCreationInputTokens,
    }),
    costUsd: given.costUSD,
    contextWindow: given.contextWindow,
  }));

const textBlock = z.object({ type: z.literal('text'), text: z.string() });

const assistantBlock = z.discriminatedUnion('type', [
  textBlock,
  z.object({ type: z.literal('thinking'), thinking: z.string() }),
  z.object({
    type: z.literal('tool_use'),
    id: z.string().catch(''),
    name: z.string(),
    input: z.record(z.string(), z.unknown()).catch({}),
  }),
]);

const toolResultBlock = z.object({
  type: z.literal('tool_result'),
  tool_use_id: z.string().catch(''),
  content: z
    .union([z.string(), listOf(textBlock).transform((blocks) => blocks.map(({ text }) => text).join('\n'))])
    .catch(''),
  is_error: z.boolean().catch(false),
});

const systemLine = z.object({
  type: z.literal('system'),
  subtype: optionalText,
  session_id: optionalText,
  model: optionalText,
  claude_code_version: optionalText,
  qwen_code_version: optionalText,
  tools: lenient(z.array(z.string())),
  attempt: optionalNumber,
  max_retries: optionalNumber,
  error_status: optionalNumber,
  error: optionalText,
  tool_use_id: optionalText,
});

const assistantLine = z.object({
  type: z.literal('assistant'),
  /** Set on a subagent's lines. */
  parent_tool_use_id: optionalText,
  /** Set when the text is the program's report of a failed request, not the model's reply. */
  error: optionalText,
  message: z.object({
    id: optionalText,
    model: optionalText,
    usage,
    content: z.union([listOf(assistantBlock), z.string().transform((text) => [{ type: 'text' as const, text }])]),
  }),
});

const userLine = z.object({
  type: z.literal('user'),
  parent_tool_use_id: optionalText,
  message: z.object({ content: listOf(toolResultBlock).catch([]) }),
  /** The calls of this line that were denied. */
  tool_result_meta: listOf(
    z.object({ id: z.string(), permission_decision: z.object({ decision: z.literal('reject') }) }),
  ).catch([]),
});

const resultLine = z.object({
  type: z.literal('result'),
  subtype: z.string().catch('success'),
  is_error: z.boolean().catch(false),
  result: optionalText,
  error: lenient(z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)])),
  errors: lenient(z.array(z.string())),
  api_error_status: optionalNumber,
  num_turns: optionalNumber,
  permission_denials: listOf(
    z.object({ tool_name: z.string(), tool_input: z.record(z.string(), z.unknown()).catch({}) }),
  ).catch([]),
  /** The whole conversation, earlier runs included, as is `modelUsage`. */
  total_cost_usd: optionalNumber,
  modelUsage: lenient(z.record(z.string(), modelUse)),
  model_usage_since_last_result: lenient(z.record(z.string(), modelUse)),
  /** Without subagents. */
  usage,
});

export const lineSchema = z.discriminatedUnion('type', [systemLine, assistantLine, userLine, resultLine]);
export const LINE_TYPES: ReadonlySet<unknown> = new Set(lineSchema.options.map((line) => line.shape.type.value));

export type SystemLine = z.output<typeof systemLine>;
export type AssistantLine = z.output<typeof assistantLine>;
export type UserLine = z.output<typeof userLine>;
export type ResultLine = z.output<typeof resultLine>;

export function succeeded(result: ResultLine): boolean {
  return result.subtype === 'success' && !result.is_error;
}
