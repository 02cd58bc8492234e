import type * as z from 'zod';
import type { WriteLog } from '../../../events/driver.ts';
import type { ToolOutcome } from '../../../events/loop-event.ts';
import type { Guards } from '../guards.ts';
import type { LoopSettings } from '../settings.ts';
import type { Outputs } from './outputs.ts';

/** What a tool works with. Every path and every command goes through `guards`, and every write through `writes`. */
export interface ToolContext {
  settings: LoopSettings;
  guards: Guards;
  writes: WriteLog;
  outputs: Outputs;
  signal: AbortSignal;
}

export type Arguments = Record<string, unknown>;

export interface Tool<Input = Arguments> {
  /** Sent with every request, so keep it short. */
  description: string;
  input: z.ZodType<Input>;
  /** It changes nothing, so it may run beside others of its kind. */
  readOnly?: boolean;
  /** Text alone is a success. What it throws goes back to the model as an error. */
  run(input: Input, context: ToolContext): Promise<string | ToolOutcome>;
}

export function defineTool<Input>(tool: Tool<Input>): Tool<Input> {
  return tool;
}

export function failure(error: string, output = ''): ToolOutcome {
  return { output, error, success: false };
}
