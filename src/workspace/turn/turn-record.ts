// The first snapshot of an in-place turn is on disk before the agent starts, and each step of the own loop before it is
// taken, so the turn can be undone after a crash.

import { rm, stat } from 'node:fs/promises';
import * as z from 'zod';
import { statOf } from '../disk/files.ts';
import { DAMAGED, moveDamagedAway, readUnlessDamaged, writeStored } from '../disk/stored-json.ts';
import { onDisk } from '../git/paths.ts';
import { identityOf } from '../identity.ts';
import type { Project } from '../project.ts';
import { readCurrent } from '../rewrite/current.ts';
import { pathsOf, withoutPaths } from '../rewrite/plan.ts';
import { keepContents, newToken, pushRecord, tokensIn, type UndoRecord } from '../rewrite/records.ts';
import type { Home } from '../store/home.ts';
import type { Edit } from '../store/tree-output.ts';
import type { Store } from '../store.ts';
import { type FullSnapshot, fullSnapshotSchema, planBetween, takeFullSnapshot } from './full-snapshot.ts';
import { againstCurrent, NO_WORK, type Work, withStep, workSchema } from './work.ts';

const startedSchema = z.object({ token: z.string(), description: z.string(), before: fullSnapshotSchema });

export type StartedTurn = z.infer<typeof startedSchema>;

export interface ClosedTurn {
  /** For `undo`. Null when the worker changed nothing. */
  token: string | null;
  /** The project's files without the worker's part and with it. Both hold what the user saved meanwhile. */
  before: string;
  after: string;
  /** Every file that an undo would change. */
  files: string[];
  /** Those of them that git ignores. They are in neither tree, so that no patch can show their content. */
  ignored: string[];
}

/** The owner of the pins that last while a turn is open. */
const OPEN_TURN = 'open turn';

export const openTurnFile = (home: Home): string => home.path('turn.json');

const workFile = (home: Home): string => home.path('turn-work.json');

/** A worker that does not report its writes is taken to have made every change since the turn began. */
export const wholeTurn = ({ before }: StartedTurn): Work => ({ ...NO_WORK, since: before });

export async function openTurn(project: Project, description: string): Promise<StartedTurn> {
  const { store } = project;
  const turn = { token: newToken(store.home), description, before: await takeFullSnapshot(project) };
  await rm(workFile(store.home), { force: true });
  await pinSnapshot(store, 'start', turn.before);
  await writeStored(openTurnFile(store.home), turn);
  return turn;
}

export async function saveWork(store: Store, work: Work): Promise<void> {
  if (work.since) await pinSnapshot(store, 'command', work.since);
  else if (work.plan.edits.length > 0) await keepContents(store, OPEN_TURN, work.plan);
  await writeStored(workFile(store.home), work);
}

async function pinSnapshot(store: Store, name: string, { tree, ignored }: FullSnapshot): Promise<void> {
  await store.pin(OPEN_TURN, name, tree);
  await store.pin(OPEN_TURN, `${name}, ignored`, ignored);
}

/** Counts the changes up to `now` as the running command's. A file written after `endedAt` is the user's own. */
export async function endCommand(project: Project, work: Work, now: FullSnapshot, endedAt?: number): Promise<Work> {
  if (!work.since) return work;
  const whole = await planBetween(project.store, work.since, now);
  const isLater = (path: string): boolean =>
    endedAt !== undefined && (statOf(onDisk(project.root, path))?.ctimeMs ?? 0) > endedAt;
  const later = whole.edits.filter(({ path, after }) => after && isLater(path)).map(({ path }) => path);
  const leftAlone = [...new Set([...work.leftAlone, ...later, ...unsavedChanges(work.since, now)])].sort();
  return withStep(project.store, { ...work, leftAlone, since: null }, withoutPaths(whole, later));
}

/** What no snapshot holds, and has appeared or gone. */
function unsavedChanges(before: FullSnapshot, after: FullSnapshot): string[] {
  const [first, second] = [new Set(before.leftOut), new Set(after.leftOut)];
  return [...before.leftOut, ...after.leftOut].filter((path) => first.has(path) !== second.has(path));
}

/** Takes the last snapshot, and records the worker's part for an undo. */
export async function closeTurn(
  project: Project,
  turn: StartedTurn,
  work: Work,
  endedAt?: number,
): Promise<ClosedTurn> {
  const { store } = project;
  const { token, description } = turn;
  const last = await takeFullSnapshot(project, work.since ?? turn.before);
  const { plan: steps, leftAlone, superseded } = await endCommand(project, work, last, endedAt);
  const { plan, shared } = await againstCurrent(store, steps, await readCurrent(project, pathsOf(steps)));
  const isVisible = new Set([...(await store.list(turn.before.tree)), ...(await store.list(last.tree))]);
  const visible = plan.edits.filter(({ path }) => isVisible.has(path));
  const treeWith = async (side: 'before' | 'after'): Promise<string> =>
    visible.length > 0 ? store.build(last.tree, new Map(visible.map((edit) => [edit.path, edit[side]]))) : last.tree;
  const [before, after] = await Promise.all([treeWith('before'), treeWith('after')]);
  const changedAnything = plan.edits.length + plan.newFolders.length + plan.oldFolders.length > 0;
  const earlierParts = await pushEarlierParts(store, turn, superseded);
  if (changedAnything) {
    const [identity] = await Promise.all([identityOf(project), keepContents(store, token, plan)]);
    await Promise.all([store.pin(token, 'before', before), store.pin(token, 'after', after)]);
    await pushRecord(store, 'undo', {
      token,
      description,
      plan,
      landed: null,
      leftAlone,
      shared,
      earlierParts,
      identity,
    });
  }
  await forgetOpenTurn(store);
  const files = pathsOf(plan);
  const ignored = files.filter((path) => !isVisible.has(path));
  return { token: changedAnything ? token : null, before, after, files, ignored };
}

/** They go below the turn's own record, so that the version which each of them replaced can still be had. */
async function pushEarlierParts(store: Store, turn: StartedTurn, edits: Edit[]): Promise<UndoRecord['earlierParts']> {
  const parts = [];
  for (const [number, edit] of edits.entries()) {
    const [token, plan] = [`${turn.token}${number}`, { ...NO_WORK.plan, edits: [edit] }];
    const description = `an earlier part of ${turn.description}`;
    await keepContents(store, token, plan);
    await pushRecord(store, 'undo', { token, description, plan, landed: null, leftAlone: [], shared: [edit.path] });
    parts.push({ path: edit.path, token });
  }
  return parts;
}

async function forgetOpenTurn(store: Store): Promise<void> {
  for (const file of [openTurnFile(store.home), workFile(store.home)]) await rm(file, { force: true });
  await store.unpin(OPEN_TURN);
}

export async function closeInterruptedTurn(project: Project): Promise<string | null> {
  const { store } = project;
  const file = openTurnFile(store.home);
  const stored = readUnlessDamaged(file, startedSchema);
  if (!stored) return null;
  const turn = stored === DAMAGED ? await rebuildTurn(project) : stored;
  if (!turn)
    return `The record of an interrupted turn was damaged, so what it changed stays. It is now ${moveDamagedAway(file)}.`;
  if (tokensIn(store.home).includes(turn.token)) {
    await forgetOpenTurn(store);
    return null;
  }
  const saved = readUnlessDamaged(workFile(store.home), workSchema);
  const work = saved && saved !== DAMAGED ? saved : wholeTurn(turn);
  const { token, files } = await closeTurn(project, turn, work, (await stat(file)).mtimeMs);
  const changed = `after changing ${files.length} ${files.length === 1 ? 'file' : 'files'}`;
  return token && `A turn (${turn.description}) was interrupted ${changed}. "chimera undo" takes it back.`;
}

/** The first snapshot's contents are pinned. Its permissions and folders were only in the record, so today's stand in. */
async function rebuildTurn(project: Project): Promise<StartedTurn | null> {
  const { store } = project;
  const [tree, ignored] = [store.pinned(OPEN_TURN, 'start'), store.pinned(OPEN_TURN, 'start, ignored')];
  if (!tree || !ignored) return null;
  const before = { ...(await takeFullSnapshot(project)), tree, ignored };
  return { token: newToken(store.home), description: 'a turn whose damaged record was rebuilt', before };
}
