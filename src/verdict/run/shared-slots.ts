// Each race has a process of its own, so the checks that are running are also written down where all can count them.
import { mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { ifPresent, namesIn, statOf } from '../../workspace/disk/files.ts';
import { ownedPath, sweep } from '../../workspace/disk/owner.ts';

const RETRY_MS = 300;
/** A race that is suspended with Ctrl+Z stops renewing its files, and then holds nobody up. */
const RENEW_MS = 5000;
const STALE_MS = 4 * RENEW_MS;

/** Each running check's file holds how many checks may run at once while it does. */
function limitsIn(folder: string): number[] {
  return namesIn(folder)
    .map((name) => join(folder, name))
    .filter((path) => Date.now() - (statOf(path)?.mtimeMs ?? 0) < STALE_MS)
    .flatMap((path) => ifPresent(() => Number(readFileSync(path, 'utf8')) || Infinity) ?? []);
}

/** A check writes its file and then counts. Two that arrive together may both step back, but never both stay. */
async function tryToEnter(folder: string, limit: number): Promise<string | null> {
  const fits = (limits: number[]): boolean => limits.every((each) => limits.length <= each);
  await sweep(folder);
  if (!fits([...limitsIn(folder), limit])) return null;
  const path = await ownedPath(folder);
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, `${limit}`);
  if (fits(limitsIn(folder))) return path;
  rmSync(path);
  return null;
}

/**
 * Waits until fewer than `limit` checks run in all of this user's Chimeras, and gives the way to leave. Where the
 * storage cannot be written, it does not wait.
 */
export async function takeSharedSlot(storageRoot: string, limit: number, signal: AbortSignal): Promise<() => void> {
  for (;;) {
    const path = await tryToEnter(join(storageRoot, 'checks'), limit).catch(() => undefined);
    if (path === undefined) return () => {};
    if (path !== null) {
      const renew = setInterval(() => ifPresent(() => utimesSync(path, new Date(), new Date())), RENEW_MS).unref();
      return () => {
        clearInterval(renew);
        rmSync(path, { force: true });
      };
    }
    await setTimeout(RETRY_MS * (0.5 + Math.random()), null, { signal }).catch(() => signal.throwIfAborted());
  }
}
