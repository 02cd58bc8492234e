import { chmodSync, type Stats, statSync, unlinkSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { removeFolder, statIfPermitted, statOf } from '../disk/files.ts';
import { FolderView } from '../disk/folder-view.ts';
import { foldersOf, onDisk } from '../git/paths.ts';
import { realLocation } from './link-target.ts';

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
  const usualMode = 0o777 & ~process.umask();
  await walk(root, (path, stats) => {
    if (!stats.isDirectory()) {
      if (stats.ctimeMs >= time || stats.nlink > 1) unlinkSync(onDisk(root, path));
    } else if ((stats.mode & 0o1777) !== usualMode) chmodSync(onDisk(root, path), usualMode);
    return true;
  });
}

/** The files and folders in `root` that have been touched since `time`. A folder that is `skipped` is not entered. */
export async function touchedSince(
  root: string,
  time: number,
  skipped: (path: string) => boolean = () => false,
): Promise<Map<string, Stats>> {
  const touched = new Map<string, Stats>();
  await walk(root, (path, stats) => {
    if (skipped(path)) return false;
    if (stats.ctimeMs >= time) touched.set(path, stats);
    return true;
  });
  return touched;
}

/** Whether the file or folder at `path`, or what it links to, is gone or has been touched since `time`. */
export async function hasChangedSince(path: string, time: number): Promise<boolean> {
  const real = realLocation(path);
  const isReplaced = (statIfPermitted(path)?.ctimeMs ?? time) >= time || !statIfPermitted(real);
  return isReplaced || (await touchedSince(real, time)).size > 0;
}

export async function sizeOf(folders: readonly string[]): Promise<number> {
  let bytes = 0;
  for (const folder of folders) {
    await walk(folder, (_path, { size }) => {
      bytes += size;
      return true;
    });
  }
  return bytes;
}

/** Visits `root` and all below it, a folder before its contents. `visit` says whether to enter a folder. */
async function walk(root: string, visit: (path: string, stats: Stats) => boolean): Promise<void> {
  const view = new FolderView(root);
  const queue = statOf(root) ? [''] : [];
  for (const [count, path] of queue.entries()) {
    const stats = statIfPermitted(onDisk(root, path));
    if (stats && visit(path, stats) && stats.isDirectory()) for (const child of view.pathsIn(path)) queue.push(child);
    // A large folder must not hold up the other lanes' output.
    if (count % 2000 === 1999) await new Promise(setImmediate);
  }
}
