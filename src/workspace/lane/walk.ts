import type { Stats } from 'node:fs';
import { statIfPermitted, statOf } from '../disk/files.ts';
import { FolderView } from '../disk/folder-view.ts';
import { onDisk } from '../git/paths.ts';
import { realLocation } from './link-target.ts';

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
export async function walk(root: string, visit: (path: string, stats: Stats) => boolean): Promise<void> {
  const view = new FolderView(root);
  const queue = statOf(root) ? [''] : [];
  for (const [count, path] of queue.entries()) {
    const stats = statIfPermitted(onDisk(root, path));
    if (stats && visit(path, stats) && stats.isDirectory()) for (const child of view.pathsIn(path)) queue.push(child);
    // A large folder must not hold up the other lanes' output.
    if (count % 2000 === 1999) await new Promise(setImmediate);
  }
}
