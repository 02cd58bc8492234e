// The way out of a conflict: the lane's change is made to the user's present files, in the lane's own tree.
import { foldersOf, liesInAny } from '../git/paths.ts';
import type { Project } from '../project.ts';
import { CONFLICT, markConflicts, mergeFile } from '../rewrite/merge.ts';
import type { FileState } from '../store/tree-output.ts';
import { followRenames } from './renames.ts';

export interface BroughtUp {
  tree: string;
  /** These have conflict markers in them. */
  marked: string[];
  /** These cannot be merged by lines, and are as the user has them. */
  unmerged: string[];
}

/** Makes the change from `from` to `tree` to the tree `onto`. Nothing of `onto` is dropped. */
export async function bringUp(project: Project, from: string, tree: string, onto: string): Promise<BroughtUp> {
  const { store } = project;
  const [edits, theirs] = [
    await followRenames(project, from, tree, await store.edits(from, tree)),
    await store.files(onto),
  ];
  const merged = new Map<string, FileState | null>();
  const [marked, unmerged]: [string[], string[]] = [[], []];
  for (const edit of edits) {
    const mine = theirs.get(edit.path) ?? null;
    const clean = await mergeFile(store, edit, mine);
    const state = clean === CONFLICT ? await markConflicts(store, edit, mine) : clean;
    if (state !== CONFLICT) merged.set(edit.path, state);
    if (clean === CONFLICT) (state === CONFLICT ? unmerged : marked).push(edit.path);
  }
  const staying = new Set([...theirs.keys()].filter((path) => merged.get(path) !== null));
  const folders = foldersOf(staying);
  for (const [path, state] of merged) {
    if (!state || theirs.has(path) || !(folders.has(path) || liesInAny(path, staying))) continue;
    merged.delete(path);
    unmerged.push(path);
  }
  return { tree: await store.build(onto, merged), marked, unmerged };
}
