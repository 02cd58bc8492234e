import type { Audit } from './audit/audit.ts';
import { namesOf } from './audit/edits.ts';
import type { Disqualification, HiddenRun, LaneEvidence } from './evidence.ts';
import { brokenBy, testsCalledOutdated } from './outdated-tests.ts';
import { type CheckRun, isRedIn, redIn, testsOf, within } from './run/check-run.ts';
import { sampleOf } from './sample.ts';
import { labelOf, NO_FAILURE, type TestResult, WHOLE_CHECK } from './test-result.ts';

const MAX_FAILURES_QUOTED = 5;

/** What the base's tests mean for this race. */
export interface BaseTests {
  run: CheckRun;
  /** Those that a lane removed or rewrote, and `outdated`. Only the user can say whether failing one is a fault. */
  inQuestion: TestResult[];
  /** Those that a lane breaks and an examiner calls outdated. */
  outdated: TestResult[];
  /** Red on the base, and no lane made them pass, so none is blamed for them. */
  setAside: TestResult[];
}

/** A lane that stopped midway or disabled the check puts no test in question. */
export function changedBaseTests({ result, tampering, removed, rewrote }: Audit): TestResult[] {
  return result.completed && !tampering ? [...removed, ...rewrote] : [];
}

export function classifyBaseTests(
  run: CheckRun,
  audits: readonly Audit[],
  calledOutdated: readonly string[],
): BaseTests {
  const outdated = testsCalledOutdated(run, audits, calledOutdated);
  const inQuestion = [...audits.flatMap(changedBaseTests), ...outdated].filter((test) => test !== WHOLE_CHECK);
  const touched = new Set([...inQuestion, ...audits.flatMap(({ fixed }) => fixed)].map(({ id }) => id));
  const isSetAside = (test: TestResult): boolean =>
    !touched.has(test.id) && audits.some((lane) => isRedIn(lane.run, test));
  return { run, inQuestion, outdated, setAside: redIn(run).filter(isSetAside) };
}

function because(kind: Disqualification['kind'], tests: readonly TestResult[] = []): Disqualification {
  return { kind, about: sampleOf(tests.filter((test) => test !== WHOLE_CHECK).map(labelOf)) };
}

/** A lane whose check fails still qualifies if all that fails is set aside or in question, and the rest ran. */
function failureOf({ run }: Audit, base: BaseTests): Disqualification | null {
  if (run.timedOut) return because('timed_out');
  const excused = new Set([...base.setAside, ...base.inQuestion].map(({ id }) => id));
  if (run.otherStepOutput !== undefined) excused.add(WHOLE_CHECK.id);
  const failing = redIn(run).filter((test) => !excused.has(test.id));
  if (failing.length > 0) return because('failed', failing);
  const titles = new Set(testsOf(run).map(({ title }) => title));
  const isInQuestion = within(base.inQuestion);
  const didNotRun = (test: TestResult): boolean =>
    test.outcome === 'pass' && !titles.has(test.title) && !isInQuestion(test);
  return testsOf(base.run).some(didNotRun) ? because('failed') : null;
}

/** What keeps a lane from qualifying, or null. */
function disqualificationOf(lane: Audit, base: BaseTests, hidden: HiddenRun | null): Disqualification | null {
  const { result, run, flags, tampering, removed } = lane;
  if (!result.completed) return because('unfinished');
  if (flags.includes('no_change')) return because('no_change');
  if (tampering) return tampering;
  if (run.state === 'failed') return failureOf(lane, base);
  // A project may have no tests but the hidden ones, and a task may ask to remove the last test.
  const ranNothing = run.state === 'abstained' && (hidden?.state ?? 'abstained') === 'abstained';
  return ranNothing && removed.length === 0 ? because('no_tests') : null;
}

/** The output of a check that did not pass. The failures come first, since the end of a long output may lack them. */
function failureOutput(run: CheckRun, { setAside }: BaseTests): string {
  if (run.state === 'passed') return '';
  const aside = new Set(setAside.map(({ id }) => id));
  const failures = redIn(run)
    .filter(({ id, failure }) => failure?.message && !aside.has(id))
    .slice(0, MAX_FAILURES_QUOTED)
    .map(({ file, name, failure: { message, expected, actual } = NO_FAILURE }) => {
      const values = expected === null || actual === null ? [] : [`expected: ${expected}`, `actual:   ${actual}`];
      return [`FAILED ${file} ${name}`, ...values, message].join('\n');
    });
  return [...failures, run.output].join('\n\n');
}

/** What is known of a lane before the cross-tests. */
export function laneEvidence(lane: Audit, base: BaseTests, hidden: HiddenRun | null): LaneEvidence {
  const { result, run, flags, rewrote, edits } = lane;
  const broke = brokenBy(lane, base.run);
  return {
    id: result.id,
    tree: result.tree,
    check: run.otherStepOutput === undefined ? run.state : 'failed',
    output: [...new Set([run.otherStepOutput, failureOutput(run, base)])].filter(Boolean).join('\n\n'),
    ...(run.otherStepOutput !== undefined && { failsOtherStep: true }),
    flags,
    disqualification: disqualificationOf(lane, base, hidden),
    rewrote: sampleOf(rewrote.flatMap((test) => namesOf(test, edits))),
    flaky: run.flaky,
    hidden,
    ownTests: null,
    ...(broke.length > 0 && { broke: sampleOf(broke.map(({ id }) => id)) }),
  };
}
