// The way out of a conflict: the lane's change is made to the user's present files, in the lane's own tree.
import { foldersOf, liesInAny } from '../git/paths.ts';
import type { Project } from '../project.ts';
import { CONFLICT, markConflicts, mergeFile } from '../rewrite/merge.ts';
import type { FileState } from '../store/tree-output.ts';
import { followRenames } from './renames.ts';

export interface RebasedTree {
  tree: string;
  /** These have conflict markers in them. */
  marked: string[];
  /** These cannot be merged by lines, and are as the user has them. */
  unmerged: string[];
}

/** Applies the diff between `from` and `tree` on top of `onto`. Nothing of `onto` is dropped. */
export async function rebaseTree(project: Project, from: string, tree: string, onto: string): Promise<RebasedTree> {
  const { store } = project;
  const [edits, usersFiles] = [
    await followRenames(project, from, tree, await store.edits(from, tree)),
    await store.files(onto),
  ];
  const merged = new Map<string, FileState | null>();
  const [marked, unmerged]: [string[], string[]] = [[], []];
  for (const edit of edits) {
    const mine = usersFiles.get(edit.path) ?? null;
    const clean = await mergeFile(store, edit, mine);
    const state = clean === CONFLICT ? await markConflicts(store, edit, mine) : clean;
    if (state !== CONFLICT) merged.set(edit.path, state);
    if (clean === CONFLICT) (state === CONFLICT ? unmerged : marked).push(edit.path);
  }
  const staying = new Set([...usersFiles.keys()].filter((path) => merged.get(path) !== null));
  const folders = foldersOf(staying);
  for (const [path, state] of merged) {
    if (!state || usersFiles.has(path) || !(folders.has(path) || liesInAny(path, staying))) continue;
    merged.delete(path);
    unmerged.push(path);
  }
  return { tree: await store.build(onto, merged), marked, unmerged };
}
