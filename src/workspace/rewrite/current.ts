import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { FolderView } from '../disk/folder-view.ts';
import { onDisk } from '../git/paths.ts';
import type { Project } from '../project.ts';
import { FolderIndex } from '../snapshot/folder-index.ts';
import type { FileState } from '../store/tree-output.ts';
import { comparableMode } from './plan.ts';

export type Current = (path: string) => FileState | null;

/** What these paths of the user's hold now, ignored or not. Each is read afresh, and its content kept in the store. */
export async function readCurrent({ root, store }: Project, paths: readonly string[]): Promise<Current> {
  const view = new FolderView(root);
  const present = paths.filter((path) => view.hasFile(path));
  if (present.length === 0) return () => null;
  const tree = await store.home.withTemporaryFolder((temporary) =>
    new FolderIndex(store, root, join(temporary, 'index')).capture(present),
  );
  const states = new Map<string, FileState>();
  for (const [path, { blob }] of await store.files(tree))
    states.set(path, { blob, mode: comparableMode(lstatSync(onDisk(root, path)).mode) });
  return (path) => states.get(path) ?? null;
}
