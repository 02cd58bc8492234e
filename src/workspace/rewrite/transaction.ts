// A landing, an undo or a redo is all or nothing. What it will do is written down first, so that after a crash the next
// command can tell how far it got, and finish it.
import { constants } from 'node:fs';
import { rm } from 'node:fs/promises';
import * as z from 'zod';
import { ChimeraError, describeError, RefusedError } from '../../events/errors.ts';
import { isPermitted } from '../disk/files.ts';
import { DAMAGED, moveDamagedAway, readUnlessDamaged, writeStored } from '../disk/stored-json.ts';
import { onDisk, parentOf } from '../git/paths.ts';
import { markOf, moveMark } from '../landing/landed.ts';
import { namePaths } from '../name-paths.ts';
import type { Project } from '../project.ts';
import type { Home } from '../store/home.ts';
import type { Store } from '../store.ts';
import { readCurrent } from './current.ts';
import { guardAgainstSaves } from './late-saves.ts';
import { ledgerSchema, writeLedger } from './ledger.ts';
import { ConflictError, isSameState, joined, type Plan, pathsOf, planSchema, reversed, withoutPaths } from './plan.ts';
import { withoutObstructed } from './planner.ts';
import {
  dropRecord,
  keepContents,
  otherStack,
  pushRecord,
  readRecord,
  recordSchema,
  type Stack,
  type UndoRecord,
  updateRecord,
} from './records.ts';
import { isDraft, placeDrafts, removeDrafts, type Staged, writeDrafts } from './staging.ts';
import { swapIn } from './swap.ts';

const pendingSchema = z.object({
  action: z.enum(['landing', 'undo', 'redo']),
  /** The record that a landing will add, or that an undo or a redo takes from its stack. */
  record: recordSchema,
  plan: planSchema,
  ledger: ledgerSchema.optional(),
  drafts: z.array(z.string()),
});

const LATER = 'once the cause is mended, the next Chimera command completes it';

type Pending = z.infer<typeof pendingSchema>;

export const pendingFile = (home: Home): string => home.path('pending.json');

/** Changes the user's files by `plan`, wholly or not at all. The caller holds the project's lock. */
export async function transact(project: Project, change: Omit<Pending, 'drafts'>): Promise<void> {
  const { action, record, plan } = change;
  const pending: Pending = { ...change, drafts: [] };
  const staged = placeDrafts(project.root, plan.edits, record.token);
  assertWritable(project.root, staged);
  const assertNoSaves = guardAgainstSaves(project.root, pathsOf(plan));
  try {
    await keepContents(project.store, record.token, plan);
    await assertUntouched(project, plan);
    await prepare(project, pending, staged);
    assertNoSaves();
  } catch (error) {
    await abandon(project, pending);
    throw error instanceof RefusedError ? error : new RefusedError(failed(action, error), ['nothing was changed']);
  }
  try {
    swapIn(project.root, staged, plan);
  } catch (error) {
    await rollBack(project, pending, error);
  }
  await conclude(project, pending).catch((error) => {
    throw new ChimeraError(failed(action, error), [`your files have all been changed; ${LATER}`]);
  });
}

/** Finishes a landing or undo that was cut short, or drops one that had not begun, and says which. */
export async function recoverTransaction(project: Project): Promise<string | null> {
  const pending = readUnlessDamaged(pendingFile(project.store.home), pendingSchema);
  if (!pending) return null;
  if (pending === DAMAGED) return dropDamagedPlan(project);
  removeDrafts(project.root, pending.drafts);
  const current = await readCurrent(project, pathsOf(pending.plan));
  if (!pending.plan.edits.some(({ path, after }) => isSameState(current(path), after))) {
    await abandon(project, pending);
    return `The ${pending.action} (${pending.record.description}) was interrupted before it changed any file.`;
  }
  const leftAlone = await applyWhatRemains(project, pending, pending.plan);
  await conclude(project, pending);
  const but = leftAlone.length > 0 ? `, but for what you have changed since: ${namePaths(leftAlone)}` : '';
  return `The ${pending.action} (${pending.record.description}) was interrupted and has now been completed${but}.`;
}

/** Without its plan a transaction cannot be completed. Asking for it again is safe, and changes only what remains. */
async function dropDamagedPlan(project: Project): Promise<string> {
  removeDrafts(project.root, (await project.list()).files.filter(isDraft));
  const file = moveDamagedAway(pendingFile(project.store.home));
  return `A landing, undo or redo was interrupted, and its plan is damaged (${file}). Run it again to complete it.`;
}

async function prepare(project: Project, pending: Pending, staged: Staged[]): Promise<void> {
  pending.drafts = staged.filter((edit) => edit.after).map((edit) => edit.draft);
  await writeStored(pendingFile(project.store.home), pending);
  await writeDrafts(project, staged);
}

function assertWritable(root: string, staged: Staged[]): void {
  const folders = new Set(staged.map((edit) => parentOf(edit.draft)));
  const closed = [...folders].filter((folder) => !isPermitted(onDisk(root, folder), constants.W_OK));
  if (closed.length === 0) return;
  throw new RefusedError(`cannot write in ${namePaths(closed.map((folder) => folder || root))}; nothing was changed`);
}

/** The user may have saved a file while the plan was being made. */
async function assertUntouched(project: Project, plan: Plan): Promise<void> {
  const current = await readCurrent(project, pathsOf(plan));
  const touched = plan.edits.filter(({ path, before }) => !isSameState(current(path), before));
  if (touched.length > 0) throw new ConflictError(touched.map((edit) => edit.path));
}

/** Applies the edits that are still to do, and returns the paths that are in neither of their two states. */
async function applyWhatRemains(project: Project, pending: Pending, plan: Plan): Promise<string[]> {
  const assertNoSaves = guardAgainstSaves(project.root, pathsOf(plan));
  const current = await readCurrent(project, pathsOf(plan));
  const undone = plan.edits.filter(({ path, after }) => !isSameState(current(path), after));
  const remaining = withoutObstructed(
    project.root,
    undone.filter(({ path, before }) => isSameState(current(path), before)),
    plan.oldFolders,
  );
  const staged = placeDrafts(project.root, remaining, pending.record.token);
  await prepare(project, pending, staged);
  assertNoSaves();
  swapIn(project.root, staged, plan);
  const applied = new Set(remaining);
  return undone.filter((edit) => !applied.has(edit)).map((edit) => edit.path);
}

async function rollBack(project: Project, pending: Pending, cause: unknown): Promise<never> {
  try {
    removeDrafts(project.root, pending.drafts);
    await applyWhatRemains(project, pending, reversed(pending.plan));
  } catch {
    throw new ChimeraError(failed(pending.action, cause), [LATER]);
  }
  await abandon(project, pending);
  throw new RefusedError(failed(pending.action, cause), ['your files are as they were']);
}

async function abandon(project: Project, { action, record, drafts }: Pending): Promise<void> {
  removeDrafts(project.root, drafts);
  await rm(pendingFile(project.store.home), { force: true });
  if (action === 'landing') await project.store.unpin(record.token);
}

/** Every step here may be repeated, since a crash can come between any two. */
async function conclude({ store }: Project, { action, record, plan, ledger }: Pending): Promise<void> {
  if (action === 'landing') {
    if (record.landed) await moveMark(store, record.landed, 'to');
    await pushRecord(store, 'undo', record);
  } else await moveToOtherStack(store, action, record, plan);
  if (ledger) await writeLedger(ledger);
  await rm(pendingFile(store.home));
}

/** What `plan` has replaced goes on the other stack. The files that it did not change stay on this one. */
async function moveToOtherStack(store: Store, stack: Stack, record: UndoRecord, plan: Plan): Promise<void> {
  const { token, landed } = record;
  const remaining = withoutPaths(record.plan, pathsOf(plan));
  const isSpent = remaining.edits.length === 0;
  if (landed && markOf(store, landed.source) && (isSpent || stack === 'redo')) {
    await moveMark(store, landed, stack === 'undo' ? 'from' : 'to');
  }
  const earlier = await readRecord(store, otherStack(stack), token);
  await pushRecord(store, otherStack(stack), { ...record, plan: earlier ? joined(earlier.plan, plan) : plan });
  if (isSpent) await dropRecord(store, stack, token);
  else await updateRecord(store, stack, { ...record, plan: remaining });
}

function failed(action: string, cause: unknown): string {
  return `the ${action} failed: ${describeError(cause)}`;
}
