// The three-way merge of one file. A landing and an undo are the same question: this file went from `before` to
// `after` elsewhere; what should the user's copy of it become?
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { GitError, line } from '../git/run.ts';
import type { StoreGit } from '../store/store-git.ts';
import type { Edit, FileState } from '../store/tree-output.ts';
import { hasSameContent, isLink, isSameState } from './plan.ts';

export const CONFLICT = 'conflict';

const SIDES = ['project', 'before', 'lane'];
const MAX_COUNTED_CONFLICTS = 127;

type Objects = Pick<StoreGit, 'home' | 'git'>;

export async function mergeFile(
  store: Objects,
  { before, after }: Omit<Edit, 'path'>,
  mine: FileState | null,
): Promise<FileState | null | typeof CONFLICT> {
  if (isSameState(mine, before)) return after;
  if (!mine || !before || !after || [mine, before, after].some(isLink)) {
    if (hasSameContent(mine, after)) return mine;
    return hasSameContent(mine, before) ? after : CONFLICT;
  }
  const blob = await mergeContent(store, before.blob, after.blob, mine.blob);
  return blob ? { blob, mode: mergeMode(before.mode, after.mode, mine.mode) } : CONFLICT;
}

/** Only the bits that changed are carried over, and nobody may newly run a file that they cannot read. */
function mergeMode(before: number, after: number, mine: number): number {
  const changed = before ^ after;
  const merged = (mine & ~changed) | (after & changed);
  const unreadable = (~merged & 0o444) >> 2;
  return merged & ~(unreadable & changed);
}

/** Null when both sides changed the same lines, or the file is binary. */
async function mergeContent(store: Objects, before: string, after: string, mine: string): Promise<string | null> {
  if (mine === before) return after;
  if (mine === after || before === after) return mine;
  const merged = await mergeLines(store, [mine, before, after]);
  return merged?.isClean ? merged.blob : null;
}

/** For a file on which `mergeFile` gave up: both sides' lines between conflict markers, if it is text on both. */
export async function markConflicts(
  store: Objects,
  { before, after }: Omit<Edit, 'path'>,
  mine: FileState | null,
): Promise<FileState | typeof CONFLICT> {
  if (!mine || !after || [mine, before, after].some((state) => state && isLink(state))) return CONFLICT;
  const merged = await mergeLines(store, [mine.blob, before?.blob, after.blob]);
  return merged ? { blob: merged.blob, mode: mine.mode } : CONFLICT;
}

/** Null for a binary file. */
function mergeLines(store: Objects, blobs: (string | undefined)[]): Promise<{ blob: string; isClean: boolean } | null> {
  return store.home.withTemporaryFolder(async (temporary) => {
    const files = SIDES.map((side) => join(temporary, side));
    const save = (outputFile: string, blob?: string): Promise<unknown> =>
      blob ? store.git(['cat-file', 'blob', blob], { outputFile }) : writeFile(outputFile, '');
    await Promise.all(files.map((file, at) => save(file, blobs[at])));
    // It writes the result over the first file, and its exit status counts the conflicts.
    const conflicts = await store.git(['merge-file', ...SIDES.flatMap((side) => ['-L', side]), ...files]).then(
      () => 0,
      (error) => (error instanceof GitError && error.exitCode !== undefined ? error.exitCode : Promise.reject(error)),
    );
    if (conflicts > MAX_COUNTED_CONFLICTS) return null;
    const blob = await line(store.git(['hash-object', '-w', '--no-filters', '--stdin'], { inputFile: files[0] }));
    return { blob, isClean: conflicts === 0 };
  });
}
