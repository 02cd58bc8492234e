import { join } from 'node:path';
import type { Driver } from '../../events/driver.ts';
import { resultWithoutWorker, stamp } from '../../events/loop-event.ts';
import type { DriverFactory } from '../../lanes/race/options.ts';
import { git } from '../../workspace/git/run.ts';
import { checkOutTask } from '../checkout/task-checkout.ts';
import type { Run } from '../finished-race.ts';
import { runTask } from '../run-task.ts';
import type { Task } from '../suite/task.ts';
import type { CandidateCommit } from './candidates.ts';

/** A lane that applies a patch, and does nothing else. */
function applying(patch: Buffer): DriverFactory {
  return ({ workdir }): Driver => ({
    async *send() {
      await git(['apply', '--whitespace=nowarn'], { cwd: workdir, input: patch });
      yield stamp({ type: 'result', data: resultWithoutWorker('completed', null) } as const, 1);
    },
    cancel() {},
  });
}

function rejection(before: Run, after: Run): string | null {
  if (after.outcome === 'error') return after.why;
  if (after.outcome === 'failed') return `the commit itself ${after.why}`;
  if (before.outcome === 'error') return before.why;
  return before.outcome === 'passed' ? 'its tests pass without the rest of it' : null;
}

/**
 * Why a commit cannot be a task, or null if it can. Two lanes are graded as in a bench: one applies only the commit's
 * tests and must fail, and the other applies the whole commit and must pass.
 */
export async function tryCandidate(
  candidate: CandidateCommit,
  task: Task,
  dir: string,
  signal: AbortSignal,
): Promise<string | null> {
  const { parent, commit, tests } = candidate;
  const patchOf = (paths: string[]): Promise<Buffer> =>
    git(['diff-tree', '-r', '-p', '--binary', '--no-renames', parent, commit, '--', ...paths], {
      cwd: task.repo,
      env: { GIT_LITERAL_PATHSPECS: '1' },
    });
  const testPatch = await patchOf(tests);
  const checkout = await checkOutTask(task, task.repo, join(dir, 'stage'), []);
  const drivers = { tests: applying(testPatch), commit: applying(await patchOf([])) };
  const { runs } = await runTask(task, checkout, { drivers, storageRoot: join(dir, 'storage'), signal });
  const [before, after] = runs as [Run, Run];
  return rejection(before, after);
}
