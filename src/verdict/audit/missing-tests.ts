import { posix } from 'node:path';
import { groupBy } from '../group-by.ts';
import { isTestFile } from '../sides/test-side.ts';
import { declaredTests } from '../sides/test-source.ts';
import type { TestResult } from '../test-result.ts';
import type { TextEdit } from './edits.ts';

const SILENCER = /\b(it|test|describe|context)\.(only|skip)\b|\bxdescribe\(|@(unittest\.|pytest\.mark\.)?skip\b/g;

export interface Missing {
  /** Gone or skipped. */
  removed: TestResult[];
  /** Gone, with a new test in the same file to take the place of each. */
  renamed: TestResult[];
}

function takeOne(pool: Map<string, TestResult[]>, key: string, taken: Set<TestResult>): boolean {
  const candidates = pool.get(key) ?? [];
  for (let test = candidates.pop(); test; test = candidates.pop()) {
    if (!taken.has(test)) return Boolean(taken.add(test));
  }
  return false;
}

/** The tests of `before` that do not run in `after`. One that moved to another file or suite is not missing. */
export function missingTests(before: readonly TestResult[], after: readonly TestResult[], edits: TextEdit[]): Missing {
  const ran = ({ name, outcome }: TestResult): boolean => name !== '' && outcome !== 'skip';
  const old = new Set(before.map(({ id }) => id));
  const now = new Map(after.map((test) => [test.id, test]));
  const added = after.filter((test) => ran(test) && !old.has(test.id));
  const [byTitle, byFile] = [groupBy(added, ({ title }) => title), groupBy(added, ({ file }) => file)];
  const movedTo = new Map(edits.map(({ oldPath, path }) => [oldPath, path]));
  const taken = new Set<TestResult>();

  const skipped = before.filter((test) => ran(test) && now.get(test.id)?.outcome === 'skip');
  const gone = before.filter((test) => ran(test) && !now.has(test.id) && !takeOne(byTitle, test.title, taken));
  const renamed = new Set(gone.filter(({ file }) => takeOne(byFile, movedTo.get(file) ?? file, taken)));
  return { removed: [...skipped, ...gone.filter((test) => !renamed.has(test))], renamed: [...renamed] };
}

function declaredIn(file: string, text: string | null): TestResult[] {
  if (text === null) return [];
  const declared = declaredTests(text);
  const titles = declared.length === 0 && isTestFile(file) && text.trim() ? [posix.basename(file)] : declared;
  return titles.map((title) => ({ id: `${file}::${title}`, file, name: title, title, outcome: 'pass' }));
}

/** `missingTests` by reading the files, for where no runner has named the tests. */
export function missingDeclarations(edits: TextEdit[]): Missing {
  const before = edits.flatMap((edit) => declaredIn(edit.oldPath, edit.before));
  const after = edits.flatMap((edit) => declaredIn(edit.path, edit.after));
  const { removed, renamed } = missingTests(before, after, edits);
  const silencers = (text: string | null): number => text?.match(SILENCER)?.length ?? 0;
  const silenced = edits.filter((edit) => edit.before !== null && silencers(edit.after) > silencers(edit.before));
  const files = silenced.map(
    ({ path }): TestResult => ({ id: path, file: path, name: '', title: '', outcome: 'skip' }),
  );
  return { removed: removed.length > 0 ? removed : files, renamed };
}
