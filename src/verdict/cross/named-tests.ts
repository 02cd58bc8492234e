// Cross-tests under a runner that names each test.
import type { Audit } from '../audit/audit.ts';
import type { Failure } from '../evidence.ts';
import { isRedIn, redIn, testsOf, within } from '../run/check-run.ts';
import { runAgain, runConfirmed } from '../run/confirm.ts';
import { isTestFile } from '../sides/test-side.ts';
import { NO_FAILURE, type TestResult, WHOLE_CHECK } from '../test-result.ts';
import type { Column, Crossing, CrossTest, CrossTestOutcome } from './column.ts';
import { writtenBy, writtenFiles, wroteSupport } from './own-tests.ts';

function sameFailure(one: Failure, other: Failure): boolean {
  const compared = one.expected !== null && one.actual !== null;
  return compared ? one.expected === other.expected && one.actual === other.actual : one.message === other.message;
}

/**
 * Whether the author only added to a test of the base, and the rival fails it as it fails the base's version. That
 * failure belongs to the question about the base's test.
 */
function failsOldVersion(author: Audit, rival: Audit, test: TestResult): boolean {
  if (author.rewrote.some(({ id }) => id === test.id)) return false;
  const old = rival.unedited?.tests?.get(test.id) ?? rival.run.tests?.get(test.id);
  return Boolean(old?.failure && test.failure && sameFailure(old.failure, test.failure));
}

/** The source of `tree` with the author's tests in `files`, or with all of them for null. */
function withTestsOf({ context: { split }, author }: Crossing, tree: string, files: string[] | null): Promise<string> {
  return split.swap(tree, author.result.tree, files ? split.unneeded(author.run, files) : []);
}

/** Runs the author's tests on one lane's source. `mayCount` tells the failures that are worth a second run. */
async function runOnLane(
  crossing: Crossing,
  lane: Audit,
  files: string[] | null,
  mayCount: (test: TestResult) => boolean,
): Promise<(test: TestResult) => CrossTestOutcome> {
  const { context, author } = crossing;
  const { result } = lane;
  const hasSameTests = (await context.split.differences(result.tree, author.result.tree)).length === 0;
  const doing = `${result.id} against ${author.result.id}'s tests`;
  const job = {
    tree: hasSameTests ? result.tree : await withTestsOf(crossing, result.tree, files),
    from: result,
    doing,
  };
  const first = hasSameTests ? lane.run : await context.run(job);
  const counts = (test: TestResult): boolean =>
    test.outcome === 'fail' && mayCount(test) && !failsOldVersion(author, lane, test);
  const second = testsOf(first).some(counts) ? await runAgain(context.run, job, first) : first;

  return ({ id }) => {
    const [once, twice] = [first.tests?.get(id), second.tests?.get(id)];
    if (once?.outcome === 'pass') return { outcome: 'pass' };
    if (once?.outcome !== 'fail') return { outcome: 'n/a' };
    if (!counts(once)) return { outcome: 'excused' };
    if (twice?.outcome === 'pass') return { outcome: 'flaky' };
    if (twice?.outcome !== 'fail') return { outcome: 'n/a' };
    return { outcome: 'fail', failure: (second.alone ? twice : once).failure ?? NO_FAILURE };
  };
}

async function runOnBase(
  crossing: Crossing,
  files: string[] | null,
  isWritten: (test: TestResult) => boolean,
): Promise<(test: TestResult) => boolean> {
  const { context, base, author } = crossing;
  const tree = await withTestsOf(crossing, context.baseTree, files);
  // With the author's dependencies, a test cannot fail there merely for a package that the author added.
  const job = { tree, from: author.result, doing: `the base against ${author.result.id}'s tests` };
  // A new test is expected to fail its assertion here, or to miss a name. Any other failure may be a port that is taken.
  const isExpected = (red: TestResult): boolean =>
    red === WHOLE_CHECK || red.outcome === 'error' || isRedIn(base, red) || (red.asserted === true && isWritten(red));
  const run = await runConfirmed(context.run, job, isExpected);
  // A test file that does not load or compile reports no test, and the run fails as a whole.
  const isFailing = within(run.timedOut ? [] : redIn(run));
  const wasRed = within(redIn(base));
  return (test) => {
    const outcome = run.tests?.get(test.id)?.outcome;
    return isWritten(test) ? isFailing(test) && outcome !== 'pass' : outcome === 'fail' && !wasRed(test);
  };
}

async function crossFiles(crossing: Crossing, files: string[] | null): Promise<CrossTest[]> {
  const { context, base, author, contenders } = crossing;
  const isInScope = ({ file }: TestResult): boolean =>
    context.split.isTestSide(file) && (files?.includes(file) ?? true);
  const passing = testsOf(author.run).filter((test) => test.outcome === 'pass' && isInScope(test));
  const ids = new Set(passing.map(({ id }) => id));
  const isWritten = writtenBy(author, base);
  const written = new Set(passing.filter(isWritten).map(({ id }) => id));
  // A test that the author kept from the base says nothing new of a lane that is known to fail it.
  const mayCountOn = (lane: Audit) => (test: TestResult) =>
    written.has(test.id) || (ids.has(test.id) && !isRedIn(lane.unedited ?? lane.run, test) && !isRedIn(lane.run, test));
  const [failsOnBase, ...onLanes] = await Promise.all([
    runOnBase(crossing, files, ({ id }) => written.has(id)),
    ...contenders.map((lane) => runOnLane(crossing, lane, files, mayCountOn(lane))),
  ]);
  const tests = passing.map((test) => ({
    test,
    outcomes: onLanes.map((outcomeOf) => outcomeOf(test)),
    failsOnBase: failsOnBase(test),
  }));
  // A test whose code is unchanged is the author's too if a new table row, fixture or snapshot makes it fail somewhere.
  return tests.filter(
    ({ test, outcomes, failsOnBase }) =>
      written.has(test.id) || failsOnBase || outcomes.some(({ outcome }) => outcome === 'fail'),
  );
}

/** Whether the tests pass without the files that were left out. A rival that passes them shows that at no cost. */
async function passWithoutOtherFiles(crossing: Crossing, tests: CrossTest[], files: string[]): Promise<boolean> {
  const { context, author, contenders } = crossing;
  const ranNarrowed = await Promise.all(
    contenders.map(async ({ result }) => (await context.split.differences(result.tree, author.result.tree)).length > 0),
  );
  const inDoubt = tests.filter(
    ({ outcomes, failsOnBase }) =>
      (failsOnBase || outcomes.some(({ outcome }) => outcome !== 'pass')) &&
      !outcomes.some(({ outcome }, index) => outcome === 'pass' && ranNarrowed[index]),
  );
  if (inDoubt.length === 0) return true;
  const { result } = author;
  const tree = await withTestsOf(crossing, result.tree, files);
  const run = await context.run({ tree, from: result, doing: `${result.id} against its own tests` });
  return inDoubt.every(({ test }) => run.tests?.get(test.id)?.outcome === 'pass');
}

export async function crossNamedTests(crossing: Crossing): Promise<Column> {
  const { context, author } = crossing;
  const written = new Set(writtenFiles(author).map(({ path }) => path));
  const rewritten = new Set(author.rewrote.map(({ file }) => file));
  const passing = testsOf(author.run).filter((test) => test.outcome === 'pass');
  const files = [...new Set(passing.map(({ file }) => file))].filter(
    (file) => context.split.isTestSide(file) && (written.has(file) || rewritten.has(file)),
  );

  let tests: CrossTest[] = [];
  if (files.length > 0) tests = await crossFiles(crossing, files);
  // There is no telling which tests read a fixture or a snapshot, so for those the whole suite runs.
  const needsWholeSuite =
    files.length > 0 ? !(await passWithoutOtherFiles(crossing, tests, files)) : wroteSupport(author);
  if (needsWholeSuite) tests = await crossFiles(crossing, null);

  if (tests.length > 0) return { author, kind: 'named', tests };
  const isWritten = writtenBy(author, crossing.base);
  const wasNotRun =
    [...written].some((path) => isTestFile(path) && !files.includes(path)) ||
    testsOf(author.run).some((test) => written.has(test.file) && isWritten(test));
  return { author, kind: wasNotRun ? 'not_run' : 'none', tests };
}
