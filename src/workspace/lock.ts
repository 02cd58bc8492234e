import { basename, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { ChimeraError, describeError } from '../events/errors.ts';
import { hasCode, namesIn } from './disk/files.ts';
import { createOwnerFile, isOwnerRunning, sweepOwnerFiles } from './disk/owner.ts';

export interface Lock {
  release(): Promise<void>;
}

const PAUSE_MS = 30;

/** Whether a running process holds the lock, or is just taking it. It writes nothing, so a read-only disk will do. */
export async function isHeld(path: string): Promise<boolean> {
  for (const name of namesIn(path)) if (await isOwnerRunning(join(path, name))) return true;
  return false;
}

/**
 * Takes the lock that the folder `path` stands for, or returns null when it is held. The end of its holder, by
 * `kill -9` too, frees it at once.
 *
 * Each contender puts a file in the folder and then looks: whoever finds itself alone holds the lock. Two that
 * arrive together both step back, so there are several attempts.
 */
export async function tryLock(path: string, attempts = 6): Promise<Lock | null> {
  for (let attempt = 0; attempt < attempts; attempt++) {
    if ((await sweepOwnerFiles(path).catch(explainReadOnly)).length === 0) {
      const own = await createOwnerFile(path).catch(explainReadOnly);
      const present = await sweepOwnerFiles(path);
      if (present.length === 1 && present[0] === basename(own.path)) return { release: async () => own.remove() };
      own.remove();
    }
    await setTimeout(2 * PAUSE_MS * Math.random());
  }
  return null;
}

/** A lock is the first thing that a command writes. */
function explainReadOnly(error: unknown): never {
  if (!hasCode(error, 'EACCES', 'EPERM', 'EROFS')) throw error;
  throw new ChimeraError(`Chimera's storage cannot be written: ${describeError(error)}`, [
    'make it writable, or get a lane as a patch with "chimera diff"',
  ]);
}

export function waitForLock(path: string, timeoutMs: number): Promise<Lock | null> {
  return tryLock(path, timeoutMs / PAUSE_MS);
}
