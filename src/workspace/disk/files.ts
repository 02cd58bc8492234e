// Small operations here are synchronous. While git keeps every core busy, a trip through Node's thread pool takes
// far longer than the operation itself.
import { createHash } from 'node:crypto';
import {
  accessSync,
  chmodSync,
  lstatSync,
  mkdirSync,
  type PathLike,
  readdirSync,
  renameSync,
  type Stats,
  writeFileSync,
} from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code));
}

/** The result of a file operation, or null when the file is not there. */
export function ifPresent<T>(operation: () => T): T | null {
  try {
    return operation();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return null;
    throw error;
  }
}

export function namesIn(folder: string): string[] {
  return ifPresent(() => readdirSync(folder)) ?? [];
}

/** Like `lstat`, it describes a link and not its target. */
export function statOf(path: PathLike): Stats | null {
  return ifPresent(() => lstatSync(path, { throwIfNoEntry: false })) ?? null;
}

/** Like `statOf`, and also null when a folder on the way cannot be entered. */
export function statIfPermitted(path: PathLike): Stats | null {
  try {
    return statOf(path);
  } catch (error) {
    if (hasCode(error, 'EACCES', 'ELOOP')) return null;
    throw error;
  }
}

/** False when there is nothing to move. */
export function move(from: string, to: string): boolean {
  return ifPresent(() => renameSync(from, to)) !== null;
}

export function isPermitted(path: PathLike, mode: number): boolean {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}

export function writeFilesIn(folder: string, files: Record<string, string | Buffer | null>): void {
  for (const [name, content] of Object.entries(files)) {
    if (content === null) continue;
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** Removes a folder of Chimera's own, also when a tool has left read-only folders in it, as Go's module cache does. */
export async function removeFolder(path: string | Buffer): Promise<void> {
  if (!statOf(path)) return;
  const remove = (): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 3 });
  try {
    await remove();
  } catch (error) {
    if (!hasCode(error, 'EACCES', 'EPERM')) throw error;
    openFolders(Buffer.from(path));
    await remove();
  }
}

/** Folders only: a file may be a hard link to one of the user's, whose mode would change with it. */
function openFolders(path: Buffer): void {
  if (!statOf(path)?.isDirectory()) return;
  chmodSync(path, 0o700);
  for (const name of readdirSync(path, 'buffer')) openFolders(Buffer.concat([path, Buffer.from('/'), name]));
}

/** A short file name that stands for any text. */
export function nameFor(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}

/** The permissions that a new folder gets. */
export function defaultFolderMode(): number {
  return 0o777 & ~process.umask();
}
