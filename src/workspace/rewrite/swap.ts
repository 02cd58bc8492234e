import { chmodSync, mkdirSync, renameSync, rmdirSync, unlinkSync } from 'node:fs';
import { defaultFolderMode, hasCode } from '../disk/files.ts';
import { FolderView } from '../disk/folder-view.ts';
import { ancestorsOf, liesIn, onDisk, parentOf } from '../git/paths.ts';
import { type Folder, isLink, type Plan } from './plan.ts';
import type { Staged } from './staging.ts';

/** Puts the drafts in place. It is synchronous, so that no signal handler or other work can come in between. */
export function swapIn(root: string, staged: readonly Staged[], { oldFolders, newFolders }: Plan): void {
  for (const { path, after } of staged) if (!after) unlinkSync(onDisk(root, path));
  for (const { path } of byPath(oldFolders).reverse()) removeIfEmpty(root, path, staged);
  const view = new FolderView(root);
  for (const folder of byPath(newFolders)) {
    if (![folder.path, ...ancestorsOf(folder.path)].some((path) => view.hasFile(path))) makeFolder(root, folder);
  }
  // Links go last, so that no file is written through one whose name differs from its folder's only in case.
  const files = staged.filter(({ after }) => after && !isLink(after));
  for (const { path, draft } of [...files, ...staged.filter(({ after }) => after && isLink(after))]) {
    mkdirSync(onDisk(root, parentOf(path)), { recursive: true });
    renameSync(onDisk(root, draft), onDisk(root, path));
  }
}

function byPath(folders: readonly Folder[]): Folder[] {
  return folders.toSorted((one, other) => (one.path < other.path ? -1 : 1));
}

function removeIfEmpty(root: string, path: string, staged: readonly Staged[]): void {
  // The user's shell is there too. It stays unless a file needs its place.
  const isOccupied = liesIn(process.cwd(), `${root}/${path}`);
  if (isOccupied && !staged.some((edit) => edit.after && liesIn(path, edit.path))) return;
  try {
    rmdirSync(onDisk(root, path));
  } catch (error) {
    if (!hasCode(error, 'ENOTEMPTY', 'EEXIST', 'ENOENT', 'ENOTDIR')) throw error;
  }
}

function makeFolder(root: string, { path, mode }: Folder): void {
  const made = mkdirSync(onDisk(root, path), { recursive: true }) !== undefined;
  if (made && mode !== defaultFolderMode()) chmodSync(onDisk(root, path), mode);
}
