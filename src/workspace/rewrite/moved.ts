// Records are stored under the project's path. When the project has moved, they are brought to the new one.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ChimeraError } from '../../events/errors.ts';
import { folderId } from '../disk/folder-id.ts';
import { identityOf, isSameProject } from '../identity.ts';
import type { Project } from '../project.ts';
import { Home } from '../store/home.ts';
import { Store } from '../store.ts';
import { readCurrent } from './current.ts';
import { hasSameContent, pathsOf } from './plan.ts';
import {
  contentsOf,
  dropRecord,
  pushRecord,
  readRecord,
  STACKS,
  snapshotsOf,
  tokensIn,
  type UndoRecord,
} from './records.ts';

const allTokensIn = (home: Home): string[] => STACKS.flatMap((stack) => tokensIn(home, stack));

/** Takes over the records of the place that `project` was moved from. If it has its own already, only `token`. */
export async function followMove(project: Project, token?: string): Promise<void> {
  const { home } = project.store;
  const own = allTokensIn(home);
  if (token === undefined ? own.length > 0 : own.includes(token)) return;
  for (const other of Home.all(home.storageRoot)) {
    if (other.projectRoot === project.root || !(await hasMoved(other, project, token))) continue;
    return takeRecords(new Store(other, null), project, (each) => own.length === 0 || each === token);
  }
}

/**
 * A renamed folder is known by its id. One that went to another disk has a new id, and could be mistaken for another
 * clone. So the user must name the token, or the files must be just as the record left them.
 */
export async function hasMoved(from: Home, project: Project, token?: string): Promise<boolean> {
  const store = new Store(from, null);
  try {
    const record = await findRecord(store, token);
    if (!record) return false;
    const { identity = { head: null } } = record;
    if (identity.folderId && identity.folderId === folderId(project.root)) return true;
    const tree = snapshotsOf(store, record.token)?.after;
    if (!tree || existsSync(from.projectRoot)) return false;
    if (token === undefined && !(await isAsLeftBy(project, record))) return false;
    return await isSameProject(project, { ...identity, branch: null, tree }, store);
  } catch (error) {
    // Trouble in another project's records must not stop the work in this one.
    if (error instanceof ChimeraError) return false;
    throw error;
  }
}

async function findRecord(store: Store, token?: string): Promise<UndoRecord | null> {
  for (const stack of STACKS) {
    const found = tokensIn(store.home, stack).findLast((each) => token === undefined || each === token);
    if (found) return readRecord(store, stack, found);
  }
  return null;
}

async function isAsLeftBy(project: Project, { plan }: UndoRecord): Promise<boolean> {
  const current = await readCurrent(project, pathsOf(plan));
  const { edits } = plan;
  return edits.some(({ after }) => after) && edits.every(({ path, after }) => hasSameContent(current(path), after));
}

/** The old records go last, so a kill loses none. */
async function takeRecords(from: Store, project: Project, isWanted: (token: string) => boolean): Promise<void> {
  const { store } = project;
  const identity = await identityOf(project);
  const taken = [];
  for (const stack of STACKS) {
    for (const token of tokensIn(from.home, stack).filter(isWanted)) {
      const record = await readRecord(from, stack, token);
      if (!record) continue;
      const contents = await contentsOf(from, record.plan);
      const pins: Record<string, string> = { [contents]: contents, ...snapshotsOf(from, token) };
      taken.push({ stack, record, pins });
    }
  }
  const trees = taken.flatMap(({ pins }) => Object.values(pins));
  await store.home.withTemporaryFolder(async (temporary) => {
    await from.pack(trees, join(temporary, 'pack'));
    await store.unpack(join(temporary, 'pack'));
  });
  for (const { stack, record, pins } of taken) {
    for (const [name, tree] of Object.entries(pins)) await store.pin(record.token, name, tree);
    await pushRecord(store, stack, { ...record, identity });
  }
  for (const { stack, record } of taken) await dropRecord(from, stack, record.token);
}
