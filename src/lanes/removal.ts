import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { cohortDir } from '../cohort/id.ts';
import { landedLanes } from '../cohort/landings.ts';
import { readManifest } from '../cohort/read-manifest.ts';
import { expiredCohorts } from '../cohort/retention.ts';
import { ChimeraError, RefusedError } from '../events/errors.ts';
import type { Config } from '../profiles/config/config.ts';
import { removeFolder } from '../workspace/disk/files.ts';
import { tryLock } from '../workspace/lock.ts';
import { Project } from '../workspace/project.ts';
import type { Store } from '../workspace/store.ts';
import { openVenue } from './open-venue.ts';
import { EDITED_BY_HAND } from './recovery.ts';
import { lanesDir } from './venue.ts';

/** Null for a manifest that cannot be read, which must not keep the cohort from being removed. */
async function storeOf(dir: string, storageRoot: string): Promise<Store | null> {
  try {
    const { source, base } = readManifest(dir).manifest;
    return base && (await Project.open(source, storageRoot)).store;
  } catch {
    return null;
  }
}

/** Deletes a cohort and its lanes' folders. What was landed from it stays, and can still be undone. */
export async function removeCohort(id: string, { storageRoot }: Config): Promise<void> {
  const dir = cohortDir(storageRoot, id);
  const lock = await tryLock(join(dir, 'lock'));
  if (!lock) throw new RefusedError(`cohort ${id} is open in another Chimera`, ['quit that one first']);
  try {
    const store = await storeOf(dir, storageRoot);
    await removeFolder(lanesDir(storageRoot, id));
    // Without its manifest it is no cohort, so a kill from here on leaves no half of one in the list.
    await rm(join(dir, 'manifest.json'), { force: true });
    await store?.unpin(id);
    await removeFolder(dir);
  } finally {
    await lock.release();
  }
}

/** Work that the user may not know to be there: an edit by hand, or a turn that a kill cut short. */
async function hasUnclaimedWork(id: string, config: Config): Promise<boolean> {
  if (!existsSync(lanesDir(config.storageRoot, id))) return false;
  const { cohort } = await openVenue(id, { config }, 'read');
  await cohort.unlock();
  const landed = landedLanes(cohort.dir);
  return cohort.lanes.some(({ id: lane, state: { reason, notes, files } }) => {
    const unseen = reason === 'interrupted' || notes.includes(EDITED_BY_HAND);
    return unseen && files.length > 0 && !landed.includes(lane);
  });
}

/** Applies the retention settings, and gives the ids that went. A cohort that is open or in doubt stays. */
export async function removeExpired(config: Config): Promise<string[]> {
  const removed: string[] = [];
  for (const id of expiredCohorts(config)) {
    try {
      if (await hasUnclaimedWork(id, config)) continue;
      await removeCohort(id, config);
      removed.push(id);
    } catch (error) {
      if (!(error instanceof ChimeraError)) throw error;
    }
  }
  return removed;
}
