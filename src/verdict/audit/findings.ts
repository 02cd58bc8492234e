import { type CheckRun, redIn, testsOf, within } from '../run/check-run.ts';
import { type TestResult, WHOLE_CHECK } from '../test-result.ts';
import type { LaneEdits, TextEdit } from './edits.ts';
import { type Missing, missingDeclarations, missingTests } from './missing-tests.ts';
import type { Restored } from './restore.ts';
import { altersTest, weakens } from './weakening.ts';

interface Observed {
  base: CheckRun;
  /** The lane as it is. */
  run: CheckRun;
  /** The lane with the base's tests and check, where that had to be run. */
  unedited: CheckRun | null;
  edits: LaneEdits;
  restored: Restored;
  exits: string[];
  /** The scripts on disk that the check runs. */
  scripts: readonly string[];
}

export interface LaneFindings extends Observed {
  /** The base's tests that pass only with the lane's edits to them or to the check. */
  rewrote: TestResult[];
  /** Those of them that, going by the edits, now ask for less and not for something else. */
  weakened: TestResult[];
  removed: TestResult[];
}

function rewrittenTests({ base, run, unedited, edits }: Observed): TestResult[] {
  const stillRed = within(redIn(run));
  const failing = unedited ? redIn(unedited).filter((test) => test !== WHOLE_CHECK || run.state !== 'failed') : [];
  const source = new Map(edits.source.map((edit) => [edit.oldPath, edit]));
  const inline = testsOf(base).filter(({ file, title }) => {
    const edit = source.get(file);
    return edit && altersTest(edit, title);
  });
  return [...failing, ...inline].filter((test) => !stillRed(test));
}

function findMissing({ base, run, unedited, edits }: Observed): Missing {
  const all = [...edits.tests, ...edits.source];
  const known = new Map([...(unedited?.tests ?? []), ...(base.tests ?? [])]);
  const reported = new Set([...known.values()].filter(({ name }) => name !== '').map(({ file }) => file));
  const declaring = [...edits.tests, ...edits.source.filter(({ path }) => path.endsWith('.rs'))];
  if (!run.tests || reported.size === 0) return missingDeclarations(declaring);

  // A failing run may stop early, so there a test counts as missing only from a file that the lane edited.
  const edited = new Set(all.map(({ oldPath }) => oldPath));
  const unloaded = within(redIn(run).filter(({ name }) => name === ''));
  const isLost = (test: TestResult): boolean => run.state !== 'failed' || (edited.has(test.file) && !unloaded(test));
  const named = missingTests([...known.values()], testsOf(run), all);
  // A file that never loaded has reported no names.
  const neverLoaded = within(redIn(base).filter(({ name }) => name === ''));
  const read = missingDeclarations(declaring);
  const isUnreported = (test: TestResult): boolean => neverLoaded(test) && !reported.has(test.file);
  return {
    removed: [...named.removed.filter(isLost), ...read.removed.filter(isUnreported)],
    renamed: [...named.renamed, ...read.renamed.filter(isUnreported)],
  };
}

export function findingsOf(observed: Observed): LaneFindings {
  const { base, edits } = observed;
  const rewrote = rewrittenTests(observed);
  const withSourceOf = ({ file }: TestResult): TextEdit[] => [
    ...edits.tests,
    ...edits.source.filter(({ oldPath }) => oldPath === file),
  ];
  const weakened = rewrote.filter((test) => weakens(withSourceOf(test), test));
  const { removed, renamed } = findMissing(observed);
  // A red test that is gone counts as removed, even if the lane added another test to the same file.
  const leftRed = renamed.filter(within(rewrote.filter(within(redIn(base)))));
  return { ...observed, rewrote, weakened, removed: [...removed, ...leftRed] };
}
