// The check on the base and on each lane as it is.
import type { LaneResult } from '../context.ts';
import type { TestResult } from '../test-result.ts';
import { type CheckRun, isRedIn, passesIn, redIn } from './check-run.ts';
import type { CheckJob, RunJob } from './check-runner.ts';
import { type ConfirmedRun, runConfirmed } from './confirm.ts';

export function baseJob(tree: string): CheckJob {
  return { tree, from: null, doing: 'checking the base' };
}

export function laneJob(result: LaneResult): CheckJob {
  return { tree: result.tree, from: result, doing: `checking ${result.id}` };
}

/** A failure gets a second run only where the verdict could turn on it. One that is red everywhere decides nothing. */
export async function checkAll(
  run: RunJob,
  baseTree: string,
  results: readonly LaneResult[],
): Promise<{ base: CheckRun; lanes: { result: LaneResult; run: ConfirmedRun }[] }> {
  const [first, ...laneRuns] = await Promise.all([run(baseJob(baseTree)), ...results.map(laneJob).map(run)]);
  const passesOnALane = (test: TestResult): boolean => laneRuns.some((lane) => passesIn(lane, test));
  const isRedEverywhere = (test: TestResult): boolean => isRedIn(first, test) && !passesOnALane(test);
  // A red test that a lane passes proves that lane. Beside tests that are set aside, it also lets the lane qualify.
  const needsSecondRun = !first.alone || redIn(first).some(isRedEverywhere);
  const [base, ...lanes] = await Promise.all([
    runConfirmed(run, baseJob(baseTree), (test) => !needsSecondRun || !passesOnALane(test)),
    ...results.map(async (result) => ({ result, run: await runConfirmed(run, laneJob(result), isRedEverywhere) })),
  ]);
  return { base, lanes };
}
