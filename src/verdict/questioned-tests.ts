// The base's tests that lanes removed or rewrote, or that an examiner calls outdated. A task may ask for such a change,
// so each becomes a question for the user.
import type { Audit } from './audit/audit.ts';
import { namesOf } from './audit/edits.ts';
import type { EvidenceContext } from './context.ts';
import type { Column } from './cross/column.ts';
import type { Failure, Proof, QuestionedTest, TestChange } from './evidence.ts';
import { groupBy } from './group-by.ts';
import { changedBaseTests } from './qualify.ts';
import { counted } from './ranking/phrases.ts';
import { type CheckRun, passesIn, redIn, testsOf, within } from './run/check-run.ts';
import { excerpt, sampleOf, shortId } from './sample.ts';
import { codeOf } from './sides/test-source.ts';
import { covers, isRed, labelOf, NO_FAILURE, type TestResult, WHOLE_CHECK } from './test-result.ts';

/** More tests than this, with the same fate in every lane, are asked about as one. */
const MAX_ALIKE = 10;

/** What one lane did to a test of the base, and how the base's version fares on its source. */
interface BaseTestOutcome {
  lane: string;
  how: TestChange['how'] | null;
  passes: boolean;
  failure: Failure | null;
}

interface Row {
  test: TestResult;
  names: string[];
  code: string | null;
  redOnBase: boolean;
  calledOutdated: boolean;
  outcomes: BaseTestOutcome[];
}

function outcomeReader(
  lane: Audit,
  columns: readonly Column[],
): (test: TestResult, redOnBase: boolean) => BaseTestOutcome {
  const { result, run, unedited } = lane;
  const byId = (tests: readonly TestResult[]): Map<string, TestResult> => new Map(tests.map((test) => [test.id, test]));
  const [removed, rewrote, weakened] = [byId(lane.removed), byId(lane.rewrote), byId(lane.weakened)];
  const ownTests = columns.find(({ author }) => author === lane)?.tests;
  const failingOnBase = ownTests?.filter(({ failsOnBase }) => failsOnBase).map(({ test }) => test);

  function change(test: TestResult, redOnBase: boolean): BaseTestOutcome['how'] {
    if (removed.has(test.id)) return 'removed';
    if (!rewrote.has(test.id)) return null;
    // A new version that the base fails asks for something new, however much shorter it is. A lane that was out
    // before the cross-tests had none run on the base, and gets the benefit of the doubt.
    const isNewVersion = ({ id, file }: TestResult): boolean =>
      run.tests?.has(test.id) ? id === test.id : covers(test.file, file);
    const asksForMore = !redOnBase && (failingOnBase?.some(isNewVersion) ?? true);
    return weakened.has(test.id) && !asksForMore ? 'weakened' : 'rewrote';
  }

  return (test, redOnBase) => {
    const how = change(test, redOnBase);
    const seen = unedited?.tests?.get(test.id) ?? (how ? rewrote.get(test.id) : run.tests?.get(test.id));
    const whole = unedited ?? run;
    const failsWhole = test === WHOLE_CHECK && whole.state === 'failed';
    const failure = failsWhole ? { ...NO_FAILURE, message: whole.output } : seen && isRed(seen) && seen.failure;
    const passesWhole = !run.tests && whole.state === 'passed';
    const passesAsItWas = (unedited !== null && passesIn(unedited, test)) || (!how && passesIn(run, test));
    const passes = !rewrote.has(test.id) && (passesWhole || passesAsItWas);
    return { lane: result.id, how, passes, failure: failure || null };
  };
}

/** A file that did not load, or a check that names no test, is not asked about beside the tests removed from it. */
function distinctTests(lanes: readonly Audit[], outdated: readonly TestResult[]): Map<TestResult, string[]> {
  const found = new Map<string, [TestResult, string[]]>();
  for (const lane of lanes) {
    const isCovered = ({ name, file }: TestResult): boolean =>
      name === '' && lane.removed.some((test) => test.name !== '' && covers(file, test.file));
    for (const test of changedBaseTests(lane)) {
      if (!found.has(test.id) && !isCovered(test)) found.set(test.id, [test, namesOf(test, lane.edits)]);
    }
  }
  for (const test of outdated) if (!found.has(test.id)) found.set(test.id, [test, [labelOf(test)]]);
  return new Map(found.values());
}

function questionOf(rows: readonly [Row, ...Row[]]): QuestionedTest {
  const [{ test, code, redOnBase, calledOutdated, outcomes }] = rows;
  const { count, names } = sampleOf(rows.flatMap((row) => row.names));
  const isOne = rows.length === 1;
  return {
    id: shortId(['base', ...rows.map((row) => [row.test.id, row.code ?? row.names])]),
    test: isOne ? names.join(', ') || labelOf(test) : `${names[0]} and ${counted(count - 1, 'more test')}`,
    file: test.file || (names[0] ?? ''),
    code: excerpt(code),
    redOnBase,
    ...(calledOutdated && { calledOutdated }),
    changedBy: outcomes.flatMap(({ lane, how }) => (how ? [{ lane, how }] : [])),
    passes: outcomes.filter(({ passes }) => passes).map(({ lane }) => lane),
    fails: outcomes.flatMap(({ lane, failure }) => (failure ? [{ lane, ...failure }] : [])),
  };
}

/** The questions, and the proof that the base's red tests give of the lanes that fixed them. */
export async function compareBaseTests(
  { split, baseTree }: EvidenceContext,
  { run: base, outdated }: { run: CheckRun; outdated: readonly TestResult[] },
  audits: readonly Audit[],
  columns: readonly Column[],
): Promise<{ questioned: QuestionedTest[]; proofs: Proof[] }> {
  const lanes = audits.filter(({ result, tampering }) => result.completed && !tampering);
  const tests = distinctTests(lanes, outdated);
  const texts = await split.texts(baseTree, [...new Set([...tests.keys()].map(({ file }) => file))]);
  const siblings = groupBy(testsOf(base), ({ file }) => file);
  const readers = lanes.map((lane) => outcomeReader(lane, columns));
  const isRedOnBase = within(redIn(base));
  const rows = [...tests].map(([test, names]): Row => {
    const redOnBase = isRedOnBase(test);
    const code = codeOf(texts.get(test.file) ?? '', test, siblings.get(test.file) ?? []);
    const calledOutdated = outdated.some(({ id }) => id === test.id);
    return {
      test,
      names,
      code,
      redOnBase,
      calledOutdated,
      outcomes: readers.map((outcomeOf) => outcomeOf(test, redOnBase)),
    };
  });

  const alike = groupBy(rows, ({ redOnBase, calledOutdated, outcomes }) =>
    JSON.stringify([
      redOnBase,
      calledOutdated,
      outcomes.map(({ how, passes, failure }) => [how, passes, failure !== null]),
    ]),
  );
  const questioned = [...alike.values()].flatMap((group) =>
    group.length > MAX_ALIKE ? [questionOf(group as [Row, ...Row[]])] : group.map((row) => questionOf([row])),
  );

  const inQuestion = new Set(rows.map(({ test }) => test.id));
  const fixers = audits.filter(({ fixed }) => fixed.some(({ id }) => !inQuestion.has(id)));
  const proofs = [
    { id: 'base', passes: fixers.map(({ result }) => result.id) },
    ...questioned.filter(({ redOnBase }) => redOnBase),
  ];
  return {
    questioned,
    proofs: proofs.flatMap(({ id, passes }): Proof[] => (passes.length > 0 ? [{ id, kind: 'tests', passes }] : [])),
  };
}
