import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { cohortDir } from '../cohort/id.ts';
import type { LaneRecord } from '../cohort/lane-record.ts';
import { readManifest } from '../cohort/read-manifest.ts';
import { expiredCohorts } from '../cohort/retention.ts';
import { ChimeraError, RefusedError } from '../events/errors.ts';
import type { Config } from '../profiles/config/config.ts';
import { namesIn, removeFolder } from '../workspace/disk/files.ts';
import { hasUnlanded } from '../workspace/lane/unlanded.ts';
import { tryLock } from '../workspace/lock.ts';
import { Project } from '../workspace/project.ts';
import type { TreePair } from '../workspace/store/patches.ts';
import type { Store } from '../workspace/store.ts';
import { FORKED } from './fork.ts';
import { LaneWorkspace } from './lane-workspace.ts';
import { openVenue } from './open-venue.ts';
import { baseOf, lanesDir } from './venue.ts';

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

/** The changes of a lane's result that no finished turn made: edits by hand, and a last turn that a kill cut short. */
async function unclaimedSteps(record: LaneRecord, base: string): Promise<TreePair[]> {
  const steps: TreePair[] = [];
  let [tree, isInTurn] = [base, false];
  for await (const event of record.events()) {
    if (event.type === 'turn_start' || event.type === 'turn_end') isInTurn = event.type === 'turn_start';
    if (event.type === 'system' && event.data.startsWith(FORKED) && !isInTurn) steps.pop();
    if (event.type !== 'snapshot') continue;
    if (!isInTurn) steps.push({ from: tree, to: event.data.tree });
    tree = event.data.tree;
  }
  return record.state.reason === 'interrupted' ? [...steps, { from: base, to: tree }] : steps;
}

/** Work that the user may not know to be there, and that was never landed. */
async function hasUnclaimedWork(id: string, config: Config): Promise<boolean> {
  const isHeld = namesIn(cohortDir(config.storageRoot, id)).some((name) => name.endsWith('.hold'));
  if (!isHeld && !existsSync(lanesDir(config.storageRoot, id))) return false;
  const venue = await openVenue(id, { config }, 'read');
  const { cohort, project } = venue;
  try {
    cohort.assertLocked();
    const base = baseOf(venue).tree;
    for (const record of cohort.lanes) {
      if (await hasUnlanded(project.store, `${id}/${record.id}`, base, await unclaimedSteps(record, base))) return true;
      if (await new LaneWorkspace(venue, record).hasUnsavedWork()) return true;
    }
    return false;
  } finally {
    await cohort.unlock();
  }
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
