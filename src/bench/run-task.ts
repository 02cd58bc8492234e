import { refusalOf, UsageError } from '../events/errors.ts';
import type { RaceCommand } from '../lanes/race/command.ts';
import { createRace } from '../lanes/race/open-race.ts';
import type { RaceOptions } from '../lanes/race/options.ts';
import { runRound } from '../lanes/race/run-race.ts';
import { type Report, reportOf } from '../lanes/results/report.ts';
import { type Config, loadConfig } from '../profiles/config/config.ts';
import { resolveCheck } from '../verdict/check.ts';
import type { TaskCheckout } from './checkout/task-checkout.ts';
import type { FinishedRace } from './finished-race.ts';
import { grade } from './grade.ts';
import type { Task } from './suite/task.ts';

type TaskOptions = Pick<RaceOptions, 'models' | 'examiner' | 'drivers' | 'laneBudget' | 'budget' | 'origin'> & {
  storageRoot: string;
  signal: AbortSignal;
};

/** Races lanes on a checked-out task, as an ordinary cohort, and grades each. */
export async function runTask(
  task: Task,
  checkout: TaskCheckout,
  options: TaskOptions,
): Promise<{ report: Report } & Pick<FinishedRace, 'runs' | 'examined'>> {
  const { storageRoot, signal, examiner, ...rest } = options;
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

  // The grades are of this state, which no examiner has had a part in.
  let graded = race.state;
  let isRanked = false;
  function* rounds(): Generator<RaceCommand> {
    yield { type: 'send', text: task.prompt };
    graded = race.state;
    if (examiner === undefined || hiddenTests === undefined || !graded.evidence) return;
    // A user has no hidden tests, so the verdict that is measured is made again without them.
    yield { type: 'recheck', settings: { hiddenTests: '' } };
    if (race.state.verdict?.open) yield { type: 'examine', examiner };
    isRanked = !signal.aborted && race.state.verdict !== null;
  }
  await runRound(race, rounds(), { signal }).catch((error) => {
    // With nothing left for the examiner, the race still has its grades.
    if (refusalOf(error)?.code !== 'budget_spent' || !graded.evidence) throw error;
  });

  const report = reportOf(graded.evidence ? graded : race.state, race.dir);
  const runs = report.lanes.map((lane) => grade(lane, graded.evidence, task.mustPass));
  const last = race.report();
  const leaders = isRanked ? last.lanes.flatMap(({ rank }, at) => (rank === 1 ? [at] : [])) : [];
  const cost = last.examiner?.totals.costUsd ?? null;
  return { report, runs, ...((isRanked || cost) && { examined: { leaders, cost } }) };
}
