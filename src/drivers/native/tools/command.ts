import type { ToolOutcome } from '../../../events/loop-event.ts';
import type { ToolContext } from './tool.ts';
import { failure } from './tool.ts';

export const DEFAULT_TIMEOUT_S = 120;

/** Runs a command for the model. Any end but exit status 0 is a failure that keeps the output. */
export async function commandOutcome(
  argv: string[],
  context: ToolContext,
  timeoutS = DEFAULT_TIMEOUT_S,
): Promise<ToolOutcome> {
  const { exitCode, output, timedOut, cancelled } = await context.writes.command(() =>
    context.guards.run(argv, { timeoutS }),
  );
  if (cancelled) return failure('the turn was stopped while this ran', output);
  if (timedOut) return failure(`stopped after ${timeoutS} s`, output);
  if (exitCode !== 0) return failure(exitCode === null ? 'ended by a signal' : `exit status ${exitCode}`, output);
  return { output, error: null, success: true };
}
