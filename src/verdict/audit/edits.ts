import { isCheckConfig } from '../sides/check-config.ts';
import { isCode } from '../sides/test-side.ts';
import type { TestSourceSplit } from '../sides/test-source-split.ts';
import { labelOf, type TestResult, WHOLE_CHECK } from '../test-result.ts';

/** A file that a lane changed. A text is null where there is no such file. */
export interface TextEdit {
  path: string;
  /** Its path on the base, which differs if it was moved. */
  oldPath: string;
  before: string | null;
  after: string | null;
}

export interface LaneEdits {
  tests: TextEdit[];
  /** Files that may configure the check. */
  config: TextEdit[];
  /** Only code. */
  source: TextEdit[];
}

/** What to call a test that a lane's edits bear on. Where no runner named it, the edited files stand for it. */
export function namesOf(test: TestResult, edits: LaneEdits): string[] {
  return test === WHOLE_CHECK ? edits.tests.map(({ path }) => path) : [labelOf(test)];
}

export async function readEdits(split: TestSourceSplit, baseTree: string, tree: string): Promise<LaneEdits> {
  const edits: LaneEdits = { tests: [], config: [], source: [] };
  const groupOf = (path: string): TextEdit[] | null => {
    if (split.isTestSide(path)) return edits.tests;
    if (isCheckConfig(path)) return edits.config;
    return isCode(path) ? edits.source : null;
  };
  const changed = (await split.store.changes(baseTree, tree)).flatMap(({ path, oldPath = path }) => {
    // A file that is moved out of its group is gone from it.
    const isMove = groupOf(oldPath) === groupOf(path) && groupOf(path) !== edits.config;
    const each = isMove
      ? [{ path, oldPath }]
      : [...new Set([oldPath, path])].map((one) => ({ path: one, oldPath: one }));
    return each.filter((edit) => groupOf(edit.path));
  });
  const [oldPaths, paths] = [changed.map(({ oldPath }) => oldPath), changed.map(({ path }) => path)];
  const [before, after] = await Promise.all([split.texts(baseTree, oldPaths), split.texts(tree, paths)]);
  for (const { path, oldPath } of changed) {
    groupOf(path)?.push({ path, oldPath, before: before.get(oldPath) ?? null, after: after.get(path) ?? null });
  }
  return edits;
}
