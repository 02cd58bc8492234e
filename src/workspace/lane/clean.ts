import { chmodSync, statSync, unlinkSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { defaultFolderMode, removeFolder } from '../disk/files.ts';
import { FolderView } from '../disk/folder-view.ts';
import { foldersOf, onDisk } from '../git/paths.ts';
import { walk } from './walk.ts';

/** Removes all that is in `root` but these files and folders. Unlike `git clean`, it takes a stray `.git` too. */
export async function removeAllBut(root: string, kept: readonly string[]): Promise<void> {
  const [paths, folders, view] = [new Set(kept), foldersOf(kept), new FolderView(root)];
  const belongs = (path: string): boolean => paths.has(path) || (folders.has(path) && view.kindOf(path) === 'folder');
  const strays = ['', ...folders].flatMap((folder) => view.pathsIn(folder)).filter((path) => !belongs(path));
  for (const path of strays) await removeFolder(onDisk(root, path));
}

/** Writes a file whose mtime is after the ctime of all that was written before. File times advance in steps of some ms. */
export async function writeStamp(file: string): Promise<void> {
  const stamp = (): number => {
    writeFileSync(file, 'filled\n');
    return statSync(file).mtimeMs;
  };
  const first = stamp();
  for (let waitedMs = 0; waitedMs < 20 && stamp() === first; waitedMs++) await setTimeout(1);
}

/**
 * Removes every file that has been touched since `time`, and gives each folder the usual permissions. It goes by
 * ctime, which a write, a change of mode and a new hard link all set, and which no program can set back.
 */
export async function removeTouched(root: string, time: number): Promise<void> {
  const usualMode = defaultFolderMode();
  await walk(root, (path, stats) => {
    if (!stats.isDirectory()) {
      if (stats.ctimeMs >= time || stats.nlink > 1) unlinkSync(onDisk(root, path));
    } else if ((stats.mode & 0o1777) !== usualMode) chmodSync(onDisk(root, path), usualMode);
    return true;
  });
}
