import { UsageError } from '../events/errors.ts';
import { createRace } from '../lanes/race/open-race.ts';
import type { RaceOptions } from '../lanes/race/options.ts';
import { runRound } from '../lanes/race/run-race.ts';
import type { Report } from '../lanes/results/report.ts';
import { type Config, loadConfig } from '../profiles/config/config.ts';
import { resolveCheck } from '../verdict/check.ts';
import type { TaskCheckout } from './checkout/task-checkout.ts';
import type { Run } from './finished-race.ts';
import { grade } from './grade.ts';
import type { Task } from './suite/task.ts';

type TaskOptions = Pick<RaceOptions, 'models' | 'drivers' | 'laneBudget' | 'budget' | 'origin'> & {
  storageRoot: string;
  signal: AbortSignal;
};

/** Races lanes on a checked-out task, as an ordinary cohort, and grades each. */
export async function runTask(
  task: Task,
  checkout: TaskCheckout,
  options: TaskOptions,
): Promise<{ report: Report; runs: Run[] }> {
  const { storageRoot, signal, ...rest } = options;
  const { root, workdir, hiddenTests } = checkout;
  // Retention is off, because it would delete cohorts that the bench's report refers to.
  const config: Config = { ...loadConfig({ projectDir: workdir }), storageRoot, retention: {} };
  const check = resolveCheck({ command: task.check ?? undefined, configured: config.race.check, dir: workdir, root });
  if (!check) throw new UsageError('the task has no check, and its files suggest none: give it one, or pass --check');

  const race = await createRace({
    ...rest,
    config,
    workdir,
    check: check.command,
    setup: task.setup ?? undefined,
    checkTimeoutS: task.timeoutS ?? undefined,
    laneBudget: { ...(task.timeoutS && { max_wall_clock: task.timeoutS }), ...rest.laneBudget },
    hiddenTests,
    sealed: true,
  });

  await runRound(race, { type: 'send', text: task.prompt }, { signal });
  const [report, { evidence }] = [race.report(), race.state];
  return { report, runs: report.lanes.map((lane) => grade(lane, evidence, task.mustPass)) };
}
