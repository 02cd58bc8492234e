// The check on the base and on each lane as it is.
import type { LaneResult } from '../context.ts';
import type { TestResult } from '../test-result.ts';
import { type CheckRun, isRedIn, passesIn, redIn } from './check-run.ts';
import type { CheckJob, JobRun, RunJob } from './check-runner.ts';
import { type ConfirmedRun, repeats, runConfirmed } from './confirm.ts';

export function baseJob(tree: string): CheckJob {
  return { tree, from: null, doing: 'checking the base' };
}

export function laneJob(result: LaneResult): CheckJob {
  return { tree: result.tree, from: result, doing: `checking ${result.id}` };
}

/** A lane's failure gets no second run if it is red everywhere, and has been seen on the base with nothing beside it. */
export async function checkAll(
  run: RunJob,
  baseTree: string,
  results: readonly LaneResult[],
): Promise<{ base: CheckRun; lanes: { result: LaneResult; run: ConfirmedRun }[] }> {
  const [first, ...laneRuns] = await Promise.all([run(baseJob(baseTree)), ...results.map(laneJob).map(run)]);
  const passesOnALane = (test: TestResult): boolean => laneRuns.some((lane) => passesIn(lane, test));
  // A red test that a lane passes proves that lane. Beside tests that are set aside, it also lets the lane qualify.
  const setsAside = redIn(first).some((test) => isRedIn(first, test) && !passesOnALane(test));
  const base = await runConfirmed(run, baseJob(baseTree), (test) => first.alone && !(setsAside && passesOnALane(test)));
  const isKnown = (test: TestResult, own: JobRun): boolean =>
    own.timedOut ? base.timedOut : repeats(test, own, base) && !passesOnALane(test);
  const lanes = results.map(async (result) => ({ result, run: await runConfirmed(run, laneJob(result), isKnown) }));
  return { base, lanes: await Promise.all(lanes) };
}
