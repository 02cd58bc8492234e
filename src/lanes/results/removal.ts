import { rm } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { loadManifest } from '../../cohort/load-race.ts';
import { COHORTS, journalFile, lanesDir, lockFolder, manifestFile } from '../../cohort/race-files.ts';
import { pinOwnerOf } from '../../cohort/state/race-state.ts';
import { RefusedError } from '../../events/errors.ts';
import type { Config } from '../../profiles/config/config.ts';
import { removeFolder } from '../../workspace/disk/files.ts';
import { realLocation } from '../../workspace/lane/link-target.ts';
import { tryLock } from '../../workspace/lock.ts';
import { Home } from '../../workspace/store/home.ts';
import { Store } from '../../workspace/store.ts';
import { ownerHere } from '../race/owners.ts';

/**
 * Deletes a race or a conversation, and its lanes' folders. What was landed from it stays, and can still be undone.
 * `isKept` is asked under the race's lock. Says whether the race went.
 */
export async function removeRace(
  dir: string,
  { storageRoot }: Config,
  isKept?: () => Promise<boolean>,
): Promise<boolean> {
  const id = basename(dir);
  const kind = basename(dirname(dir)) === COHORTS ? 'race' : 'conversation';
  if (!isKept) await ownerHere(dir)?.closing;
  const lock = await tryLock(lockFolder(dir));
  if (!lock && kind === 'race') {
    throw new RefusedError(
      `race ${id} is open in another Chimera`,
      [`quit that one first, or end it with \`chimera stop ${id}\``],
      {
        code: 'owned_elsewhere',
        race: id,
      },
    );
  }
  if (!lock)
    throw new RefusedError('a turn of this conversation is running', ['wait for it, or cancel it'], {
      code: 'race_busy',
    });
  try {
    if (await isKept?.()) return false;
    const store = await storeOf(dir, storageRoot);
    if (kind === 'race') await removeFolder(lanesDir(storageRoot, id));
    // Without these two it is no race, so a kill from here on leaves no half of one in the list.
    for (const file of [journalFile(dir), manifestFile(dir)]) await rm(file, { force: true });
    await store?.unpin(pinOwnerOf({ kind, id }));
    await removeFolder(dir);
    return true;
  } finally {
    await lock.release();
  }
}

/** Null for a race that cannot be read, which must not keep it from being removed. */
async function storeOf(dir: string, storageRoot: string): Promise<Store | null> {
  try {
    const { source, base } = await loadManifest(dir);
    return base && new Store(new Home(realLocation(storageRoot), source), null);
  } catch {
    return null;
  }
}
