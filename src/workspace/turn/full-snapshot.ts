import { relative } from 'node:path';
import * as z from 'zod';
import { objectIdSchema } from '../base.ts';
import { foldersOf, liesInAny } from '../git/paths.ts';
import type { Project } from '../project.ts';
import { isSameState, type Plan } from '../rewrite/plan.ts';
import { FolderIndex } from '../snapshot/folder-index.ts';
import { ignoreRules, listWorked } from '../snapshot/listing.ts';
import { EMPTY_TREE, type FileState } from '../store/tree-output.ts';
import type { Store } from '../store.ts';
import { survey } from './survey.ts';

const modesSchema = z.array(z.tuple([z.string(), z.number()]));

export const fullSnapshotSchema = z.object({
  tree: objectIdSchema,
  /** A tree apart, so that no patch of a turn can show an ignored file's content. */
  ignored: objectIdSchema,
  files: modesSchema,
  folders: modesSchema,
  leftOut: z.array(z.string()),
});

/** The user's folder, fully enough to put it back. */
export type FullSnapshot = z.infer<typeof fullSnapshotSchema>;

/** With `earlier`, each file stays on the side that it was on, whatever the turn has done to .gitignore. */
export async function takeFullSnapshot(project: Project, earlier?: FullSnapshot): Promise<FullSnapshot> {
  const { root, store } = project;
  const wasVisible = earlier ? await store.list(earlier.tree) : [];
  const wasIgnored = new Set(earlier ? await store.list(earlier.ignored) : []);
  // The second snapshot does not ask the user's repository, which the turn may have damaged or removed.
  const listing = await (earlier ? listWorked(store, root, ignoreRules(project.repository), []) : project.list());
  const visible = new Set([...listing.files.filter((path) => !wasIgnored.has(path)), ...wasVisible]);
  const found = survey(root, {
    files: new Set([...visible, ...wasIgnored]),
    folders: new Set([...foldersOf(visible), ...new Map(earlier?.folders).keys()]),
    skip: new Set([relative(root, store.home.storageRoot), ...(earlier?.leftOut ?? [])]),
  });
  const paths = [...found.files.keys()];
  const ignoredIndex = new FolderIndex(store, root, store.home.path('ignored-index'));
  const ignoredPaths = paths.filter((path) => !visible.has(path));
  const [tree, ignored] = await Promise.all([
    project.capture(paths.filter((path) => visible.has(path))),
    ignoredPaths.length > 0 ? ignoredIndex.capture(ignoredPaths) : EMPTY_TREE,
  ]);
  return { tree, ignored, files: [...found.files], folders: [...found.folders], leftOut: found.leftOut };
}

/** What happened between two snapshots, as far as both saw it. */
export async function planBetween(store: Store, first: FullSnapshot, second: FullSnapshot): Promise<Plan> {
  const [before, after] = await Promise.all([statesIn(store, first), statesIn(store, second)]);
  const unseen = new Set([...first.leftOut, ...second.leftOut]);
  const edits = [...new Set([...before.keys(), ...after.keys()])]
    .map((path) => ({ path, before: before.get(path) ?? null, after: after.get(path) ?? null }))
    .filter((edit) => !isSameState(edit.before, edit.after) && !liesInAny(edit.path, unseen));
  const onlyIn = (one: FullSnapshot, other: FullSnapshot): Plan['newFolders'] => {
    const others = new Map(other.folders);
    return one.folders.flatMap(([path, mode]) => (others.has(path) || liesInAny(path, unseen) ? [] : { path, mode }));
  };
  return { edits, newFolders: onlyIn(second, first), oldFolders: onlyIn(first, second) };
}

async function statesIn(store: Store, snapshot: FullSnapshot): Promise<Map<string, FileState>> {
  const modes = new Map(snapshot.files);
  const files = [...(await store.files(snapshot.tree)), ...(await store.files(snapshot.ignored))];
  return new Map(files.map(([path, { blob, mode }]) => [path, { blob, mode: modes.get(path) ?? mode }]));
}
