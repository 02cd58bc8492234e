// A race's lanes may be made before the race is stored. A locked mark beside them says that they hold nobody's work.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cohortDir, lanesDir, lockFolder } from '../../cohort/race-files.ts';
import { move, namesIn, removeFolder } from '../../workspace/disk/files.ts';
import { tryLock } from '../../workspace/lock.ts';

const SUFFIX = '.unused';

/**
 * Marks a race's lanes as unused, or gives null if a running process has. The function that it gives removes the mark,
 * and the lanes too unless the race has been stored by then.
 */
export async function markUnused(storageRoot: string, race: string): Promise<(() => Promise<void>) | null> {
  const mark = lanesDir(storageRoot, race) + SUFFIX;
  const lock = await tryLock(lockFolder(mark), 1);
  if (!lock) return null;
  return async () => {
    if (!existsSync(cohortDir(storageRoot, race))) move(lanesDir(storageRoot, race), join(mark, 'lanes'));
    await removeFolder(mark).finally(lock.release);
  };
}

/** Removes the unused lanes of processes that were killed. */
export async function sweepUnusedLanes(storageRoot: string): Promise<void> {
  for (const mark of namesIn(lanesDir(storageRoot, '')).filter((name) => name.endsWith(SUFFIX))) {
    const remove = await markUnused(storageRoot, mark.slice(0, -SUFFIX.length));
    await remove?.();
  }
}
