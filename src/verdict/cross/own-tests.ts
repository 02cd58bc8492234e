// Which of a lane's tests are its own: those that it wrote or edited, and not those that it kept from the base.
import type { Audit } from '../audit/audit.ts';
import type { TextEdit } from '../audit/edits.ts';
import { groupBy } from '../group-by.ts';
import { type CheckRun, redIn, testsOf, within } from '../run/check-run.ts';
import { isTestFile } from '../sides/test-side.ts';
import { codeOf, sourcesNamed, tokensOf } from '../sides/test-source.ts';
import type { TestResult } from '../test-result.ts';

function sameCode(one: string, other: string): boolean {
  return tokensOf(one).join(' ') === tokensOf(other).join(' ');
}

/** The test-side files that the lane added or changed. */
export function writtenFiles({ edits }: Audit): TextEdit[] {
  return edits.tests.filter(({ before, after }) => after !== null && after !== before);
}

/** Whether the lane wrote a helper, a fixture or a snapshot, any of which can change what an unedited test asks. */
export function wroteSupport(lane: Audit): boolean {
  const ran = new Set(testsOf(lane.run).map(({ file }) => file));
  return writtenFiles(lane).some(({ path }) => !ran.has(path) && !isTestFile(path));
}

/** Tells the lane's tests that are new, or whose code or expectation is. Moving or reformatting a test is no edit. */
export function writtenBy(lane: Audit, base: CheckRun): (test: TestResult) => boolean {
  const edits = new Map(lane.edits.tests.map((edit) => [edit.path, edit]));
  const oldFiles = new Set(lane.edits.tests.map(({ oldPath }) => oldPath));
  const oldNames = new Set(testsOf(base).flatMap(({ file, name }) => (oldFiles.has(file) ? [name] : [])));
  const rewritten = new Set(lane.rewrote.map(({ id }) => id));
  const neverLoaded = within(redIn(base).filter(({ name }) => name === ''));
  const siblings = groupBy(testsOf(lane.run), ({ file }) => file);

  return (test) => {
    if (rewritten.has(test.id)) return true;
    const edit = edits.get(test.file);
    const ranOnBase = base.tests?.has(test.id) || (edit !== undefined && oldNames.has(test.name));
    if (!ranOnBase && !neverLoaded(test)) return true;
    if (!edit) return false;
    const code = codeOf(edit.after ?? '', test, siblings.get(test.file) ?? []);
    if (code === null) return false;
    const mayComeFrom = base.tests?.has(test.id) ? [edit] : lane.edits.tests;
    return !mayComeFrom.some(({ before }) => sourcesNamed(before ?? '', test.title).some((old) => sameCode(old, code)));
  };
}
