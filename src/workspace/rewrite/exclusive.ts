import { existsSync } from 'node:fs';
import { RefusedError } from '../../events/errors.ts';
import { isWithin } from '../../profiles/config/paths.ts';
import { isHeld, type Lock, tryLock, waitForLock } from '../lock.ts';
import type { Project } from '../project.ts';
import { Home } from '../store/home.ts';
import { closeInterruptedTurn, openTurnFile } from '../turn/turn-record.ts';
import { followMove } from './moved.ts';
import { recoverTransaction } from './transaction.ts';

const LOCK_TIMEOUT_MS = 60_000;

/**
 * Runs `work` while no other landing, undo or in-place turn, of this Chimera or another, changes the user's files.
 * Whatever a killed one left half done is completed first.
 */
export function exclusively<T>(project: Project, work: () => Promise<T>): Promise<T> {
  return holdingLock(project, async () => {
    await recoverHoldingLock(project);
    if (existsSync(openTurnFile(project.store.home))) {
      throw agentIsWorking(project.root);
    }
    await assertNoTurnNearby(project);
    await followMove(project);
    return work();
  });
}

/** One project may lie inside another, and a turn in either would take the other's edits for its own. */
export async function assertNoTurnNearby({ root, store }: Project): Promise<void> {
  for (const home of Home.all(store.home.storageRoot)) {
    const other = home.projectRoot;
    const overlaps = other !== root && (isWithin(other, root) || isWithin(root, other));
    if (overlaps && (await isHeld(home.path('locks', 'turn')))) throw agentIsWorking(other);
  }
}

export function agentIsWorking(folder: string): RefusedError {
  return new RefusedError(
    `an agent is working in ${folder}, so it is busy`,
    ['wait for its turn to end, or cancel it'],
    { code: 'folder_busy', folder },
  );
}

/** Held from the start of an in-place turn to its end. An open turn whose lock is free was interrupted. */
export function lockTurn(project: Project, attempts?: number): Promise<Lock | null> {
  return tryLock(project.store.home.path('locks', 'turn'), attempts);
}

export async function holdingLock<T>(project: Project, work: () => Promise<T>): Promise<T> {
  if (!existsSync(project.root)) {
    throw new RefusedError(`the project's folder ${project.root} is gone`, [
      'if it has moved, "chimera undo" and "chimera redo" work in its new folder',
    ]);
  }
  await project.store.home.prepareIfWritable();
  const path = project.store.home.path('locks', 'files');
  const lock = await waitForLock(path, LOCK_TIMEOUT_MS);
  if (!lock) throw new RefusedError(`another Chimera is changing ${project.root}`, [`its process id is in ${path}`]);
  try {
    return await work();
  } finally {
    await lock.release();
  }
}

export async function recoverHoldingLock(project: Project): Promise<string | null> {
  const lock = existsSync(openTurnFile(project.store.home)) ? await lockTurn(project, 1) : null;
  try {
    return lock ? await closeInterruptedTurn(project) : await recoverTransaction(project);
  } finally {
    await lock?.release();
  }
}
