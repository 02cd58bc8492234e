import { type Dirent, existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isWithin } from '../../profiles/config/paths.ts';

/** The real paths of those that exist, each once. */
export function existing(paths: readonly string[]): string[] {
  return [...new Set(paths.filter((path) => existsSync(path)).map((path) => realpathSync.native(path)))];
}

/**
 * For names in a real folder that commands can write. One command could plant a link there, to /proc say, and have
 * its target mounted for the next.
 */
export function existingIn(folder: string, names: readonly string[]): string[] {
  return existing(names.map((name) => join(folder, name))).filter((path) => isWithin(folder, path));
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** Nothing, for a folder that is missing or closed to us. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
