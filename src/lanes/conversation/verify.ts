import { describeError } from '../../events/errors.ts';
import { checkSandboxMode, type Workers } from '../../guard/check-sandbox.ts';
import { type Check, type CheckResult, resolveCheck } from '../../verdict/check.ts';
import type { Place } from './place.ts';

/** Someone is waiting for the answer, so this is far less than a race allows. */
const CHECK_TIMEOUT_S = 120;

export const UNFINISHED_CHECK: CheckResult = {
  state: 'abstained',
  output: 'The check was stopped before it had finished.',
};

/** Asked after the turn, which may have given the project its first test. The config is the one from before it. */
export function checkFor({ workdir, project, config }: Place): Check | null {
  return resolveCheck({ configured: config.race.check, timeoutS: CHECK_TIMEOUT_S, dir: workdir, root: project.root });
}

/** Runs the check on a copy of the turn's result. A check that cannot run abstains, since the turn still has to be reported. */
export async function verify(
  { project, config }: Place,
  check: Check,
  { before, after: tree }: { before: string; after: string },
  workers: Workers,
  signal: AbortSignal,
): Promise<CheckResult> {
  try {
    const { Referee } = await import('../../verdict/referee.ts');
    const base = { ...(await project.snapshot()), tree: before };
    const referee = new Referee({ project, config, check, base, sandbox: checkSandboxMode(workers, config) });
    signal.throwIfAborted();
    signal.addEventListener('abort', () => referee.cancel());
    return await referee.examine({ id: 'A', tree, completed: true, folder: null }).finally(() => referee.close());
  } catch (error) {
    return signal.aborted ? UNFINISHED_CHECK : { state: 'abstained', output: describeError(error) };
  }
}
