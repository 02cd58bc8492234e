// Where a link leads, and whether a lane may follow it there.
import { constants, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, normalize, resolve } from 'node:path';
import { isPermitted, statIfPermitted } from '../disk/files.ts';
import { liesIn } from '../git/paths.ts';

export const MAX_LINKED_MIB = 512;
const MAX_LINKED_ENTRIES = 100_000;
const SYSTEM_FOLDER =
  /^\/(usr\/(?!src\/|home\/)|(s?bin|lib\w*|etc|dev|proc|sys|nix|snap|System|Library|opt\/homebrew)\/)(?!shm\/)/;

/** Whether the link at `path`, which is relative to the top of a folder, names a place outside that folder. */
export function leavesFolder(path: string, target: string): boolean {
  return isAbsolute(target) || liesIn(normalize(join(dirname(path), target)), '..');
}

/** `realpath`, also for a place that is not there or cannot be reached. */
export function realLocation(path: string): string {
  const whole = resolve(path);
  try {
    return realpathSync.native(whole);
  } catch {
    return join(realLocation(dirname(whole)), basename(whole));
  }
}

/** The system's files, another user's, and an installed program, such as the Python of a virtual environment. */
export function isNotUsers(real: string): boolean {
  if (SYSTEM_FOLDER.test(`${real}/`)) return true;
  const stats = statIfPermitted(real);
  if (!stats || stats.isSymbolicLink()) return false;
  if (stats.uid !== process.getuid?.() && !isPermitted(real, constants.W_OK)) return true;
  // A folder with the sticky bit, such as /tmp, is everyone's.
  if (stats.isDirectory()) return (stats.mode & 0o1000) !== 0;
  return !stats.isFile() || (basename(dirname(real)) === 'bin' && isPermitted(real, constants.X_OK));
}

export function isFolder(path: string): boolean {
  return isPermitted(path, constants.F_OK) && statSync(path).isDirectory();
}

/** It stops looking as soon as the answer is no. */
export function isSmallEnoughToCopy(real: string): boolean {
  const queue = [real];
  let bytes = 0;
  for (const path of queue) {
    const stats = statIfPermitted(path);
    bytes += stats?.size ?? 0;
    if (bytes > MAX_LINKED_MIB * 1024 * 1024 || queue.length > MAX_LINKED_ENTRIES) return false;
    if (!stats?.isDirectory() || !isPermitted(path, constants.R_OK)) continue;
    for (const name of readdirSync(path)) queue.push(join(path, name));
  }
  return true;
}
