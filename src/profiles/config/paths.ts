import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { UsageError } from '../../events/errors.ts';

/** Replaces a leading `~`, as a shell would have. */
export function expandHome(path: string, home: string): string {
  return path === '~' || path.startsWith('~/') ? join(home, path.slice(1)) : path;
}

/** The absolute form of a flag's path. A shell leaves its `~` alone after `--flag=` and inside quotes. */
export function typedPath(path: string): string {
  return resolve(expandHome(path, homedir()));
}

/** A path as the user would type it. */
export function shortenHome(path: string, home: string): string {
  return isWithin(home, path) ? join('~', relative(home, path)) : path;
}

/** Whether `path` is `folder` or lies below it. Links are not followed. */
export function isWithin(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return steps.split(sep)[0] !== '..' && !isAbsolute(steps);
}

/** Holds the address and the token of each race that takes commands from other processes. */
export function socketsFolder(storageRoot: string): string {
  return join(storageRoot, 'sockets');
}

export function existingFolder(typed: string): string {
  const path = typedPath(typed);
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
  throw new UsageError(`there is no folder at ${path}`, ['give --workdir the folder of your project']);
}
