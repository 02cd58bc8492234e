import { isRed, type TestResult } from '../test-result.ts';
import { type CheckRun, redIn, testsOf } from './check-run.ts';
import type { CheckJob, JobRun, RunJob } from './check-runner.ts';

const TAKEN = /EADDRINUSE|[Aa]ddress already in use|port is already allocated|database is locked|deadlock detected/;

export interface ConfirmedRun extends JobRun {
  /** It failed, and then passed. */
  flaky: boolean;
  /** What the lane's check printed, if it fails in a step that is no test. The rest is then of its tests alone. */
  otherStepOutput?: string;
}

/** A failure may come from another check's port, database or load, so one of its two runs has the machine to itself. */
export function runAgain(run: RunJob, job: CheckJob, first: JobRun): Promise<JobRun> {
  return run({ ...job, rerun: true, alone: !first.alone, doing: `${job.doing} again` });
}

/** Whether the run found its port or database taken. */
export function metCollision(run: CheckRun): boolean {
  const texts = [run.output, ...testsOf(run).map(({ failure }) => failure?.message ?? '')];
  return texts.some((text) => TAKEN.test(text));
}

/** `run`, but a run that found its port or database taken is replaced by one alone, and so is not even called flaky. */
export function withoutCollisions(run: RunJob): RunJob {
  return async (job) => {
    const first = await run(job);
    if (job.rerun || first.alone || first.state !== 'failed') return first;
    return metCollision(first) ? runAgain(run, job, first) : first;
  };
}

/** Whether `red` of the run `own` repeats a failure of `known`. Beside another check, only the same words show that. */
export function repeats(red: TestResult, own: JobRun, known: CheckRun): boolean {
  const other = known.tests?.get(red.id);
  const wordsOf = ({ failure }: TestResult): string | undefined =>
    failure?.message.replace(/0x[\da-f]+|\/tmp\/\S+/g, '');
  return other !== undefined && isRed(other) && (own.alone || wordsOf(other) === wordsOf(red));
}

/**
 * Runs a job, and once more if it fails. A test is red only if it was red both times. There is no second run when
 * `isKnown` holds for every failure, which has then been seen elsewhere, or when it ran out of time alone.
 */
export async function runConfirmed(
  run: RunJob,
  job: CheckJob,
  isKnown: (red: TestResult, run: JobRun) => boolean = () => false,
): Promise<ConfirmedRun> {
  const first = await run(job);
  if ((first.timedOut && first.alone) || redIn(first).every((red) => isKnown(red, first)))
    return { ...first, flaky: false };
  const second = await runAgain(run, job, first);
  if (second.state === 'passed') return { ...second, flaky: true };
  const [believed, other] = first.alone ? [first, second] : [second, first];
  const tests = believed.tests && new Map(believed.tests);
  for (const [id, test] of tests ?? []) {
    const again = other.tests?.get(id);
    if (isRed(test) && again?.outcome === 'pass') tests?.set(id, again);
  }
  return { ...believed, tests, flaky: false };
}
