import { ChimeraError, RefusedError } from '../events/errors.ts';
import { liesInAny } from './git/paths.ts';
import { isSameProject } from './identity.ts';
import { namePaths } from './name-paths.ts';
import { Project } from './project.ts';
import { readCurrent } from './rewrite/current.ts';
import { exclusively } from './rewrite/exclusive.ts';
import type { Ledger } from './rewrite/ledger.ts';
import { followMove, hasMoved } from './rewrite/moved.ts';
import { ConflictError, type Plan, pathsOf, reversed, withoutPaths } from './rewrite/plan.ts';
import { planRewrite } from './rewrite/planner.ts';
import { readRecord, type Stack, snapshotsOf, tokensIn, type UndoRecord } from './rewrite/records.ts';
import { transact } from './rewrite/transaction.ts';
import { Home } from './store/home.ts';

export { recover, recoverAll } from './rewrite/recovery.ts';

/** What an undo or a redo did. */
export interface Undone {
  token: string;
  description: string;
  /** The lane of a landing; null for an in-place turn. */
  source: string | null;
  files: string[];
  /** What the turn may have changed too, and the undo left as it is. */
  leftAlone: string[];
  /** Files that it found nothing to change in, as on another branch or after a stash. */
  notFound: string[];
  /** Files that it left because the user changed the worker's lines during the turn. */
  shared: string[];
  /** False while some files remain. The same token then takes those. */
  spent: boolean;
  /** The token below this one in the stack. */
  earlier: string | null;
  /** All of that which the user must be told, in sentences. */
  notes: string[];
}

export interface UndoOptions {
  /** Replaces the files in which the user's edits conflict. Their version is saved, like all that is replaced. */
  force?: boolean;
}

/** Gives the ledger as it is to read afterwards. An undo asks for it only when it is spent. */
export type LedgerFor = (source: string, token: string) => Promise<Ledger | undefined>;

/** Takes back a landing or an in-place turn, by default the last. Later edits stay; one to the same lines refuses. */
export function undo(project: Project, token?: string, ledgerFor?: LedgerFor, options?: UndoOptions): Promise<Undone> {
  return reverseRecord('undo', project, token, ledgerFor, options);
}

/** Takes back an undo, by default the last, by the same rules. The token can then be undone again. */
export function redo(project: Project, token?: string, ledgerFor?: LedgerFor, options?: UndoOptions): Promise<Undone> {
  return reverseRecord('redo', project, token, ledgerFor, options);
}

/** The project that `token` can be undone or redone in. That is `here` if the project has been moved there. */
export async function projectOfToken(
  storageRoot: string,
  token: string,
  { stack = 'undo', here }: { stack?: Stack; here?: Project } = {},
): Promise<Project | null> {
  const home = Home.all(storageRoot).find((each) => tokensIn(each, stack).includes(token));
  if (!home) return null;
  const isHere = here && (here.root === home.projectRoot || (await hasMoved(home, here, token)));
  return isHere ? here : Project.open(home.projectRoot, storageRoot);
}

function reverseRecord(
  action: Stack,
  project: Project,
  token: string | undefined,
  ledgerFor: LedgerFor | undefined,
  { force = false }: UndoOptions = {},
): Promise<Undone> {
  return exclusively(project, async () => {
    if (token !== undefined) await followMove(project, token);
    const { record, earlier } = await findRecord(action, project, token);
    if (!force) await assertSameRepository(action, project, record);
    const { plan, shared } = await planReversal(action, project, record, force);
    const [files, remaining] = [pathsOf(plan), pathsOf(withoutPaths(record.plan, pathsOf(plan)))];
    const spent = remaining.length === 0;
    const { description, landed, leftAlone } = record;
    if (spent || files.length > 0) {
      const ledger =
        landed && (spent || action === 'redo')
          ? await ledgerFor?.(landed.source, record.token).catch(unlessDamaged)
          : undefined;
      await transact(project, { action, record, plan, ledger });
    }
    const notFound = remaining.filter((path) => !shared.includes(path));
    const source = landed?.source ?? null;
    const undone = { token: record.token, description, source, files, leftAlone, notFound, shared, spent, earlier };
    return {
      ...undone,
      notes: [...(action === 'undo' ? notesOnTurn(record) : []), ...notesOnRemainder(action, undone)],
    };
  });
}

async function findRecord(
  action: Stack,
  { root, store }: Project,
  token: string | undefined,
): Promise<{ record: UndoRecord; earlier: string | null }> {
  const tokens = tokensIn(store.home, action);
  const at = tokens.findLastIndex((each) => token === undefined || each === token);
  const [found, earlier = null] = [tokens[at], tokens[at - 1]];
  if (!found) throw new RefusedError(`nothing to ${action} ${token ? `for "${token}" ` : ''}in ${root}`);
  const record = await readRecord(store, action, found);
  if (record) return { record, earlier };
  throw new RefusedError(`the record of ${found} is damaged and cannot be rebuilt; nothing was changed`, [
    `it has been set aside in ${store.home.path(action)}`,
    ...(earlier ? [`"chimera ${action} ${earlier}" takes the one before it`] : []),
  ]);
}

async function assertSameRepository(action: Stack, project: Project, { token, identity }: UndoRecord): Promise<void> {
  const tree = snapshotsOf(project.store, token)?.after;
  if (!project.repository || !identity?.repositoryId || !tree) return;
  if (await isSameProject(project, { ...identity, branch: null, tree })) return;
  throw new RefusedError(`${project.root} now holds another repository than the one that ${token} changed`, [
    `if that project has moved, run "chimera ${action} ${token}" in its new folder`,
  ]);
}

async function planReversal(
  action: Stack,
  project: Project,
  record: UndoRecord,
  force: boolean,
): Promise<{ plan: Plan; shared: string[] }> {
  const wanted = reversed(record.plan);
  try {
    return { plan: await planWithFolders(project, wanted), shared: [] };
  } catch (error) {
    if (!(error instanceof ConflictError)) throw error;
    const files = [...error.files];
    if (force) return { plan: await planWithFolders(project, await overwriting(project, wanted, files)), shared: [] };
    if (files.every((path) => record.shared?.includes(path))) {
      return { plan: await planWithFolders(project, withoutPaths(wanted, files)), shared: files };
    }
    throw new ConflictError(
      files,
      [
        `take back your later edits there, then ${action} again`,
        `or replace those files with "chimera ${action} --force"; "chimera ${action === 'undo' ? 'redo' : 'undo'}" brings yours back`,
      ],
      'undo_conflict',
    );
  }
}

async function planWithFolders(project: Project, wanted: Plan): Promise<Plan> {
  const plan = await planRewrite(project, wanted.edits);
  // The record knows which folders there were before, empty ones too. Only one in a file's way goes besides.
  const written = new Set(plan.edits.map((edit) => edit.path));
  const inTheWay = plan.oldFolders.filter((folder) => liesInAny(folder.path, written));
  return { edits: plan.edits, newFolders: wanted.newFolders, oldFolders: [...wanted.oldFolders, ...inTheWay] };
}

/** `wanted`, with the user's version of `files` replaced. A file that is only in the way of another is removed. */
async function overwriting(project: Project, wanted: Plan, files: string[]): Promise<Plan> {
  const current = await readCurrent(project, files);
  const targets = new Map(wanted.edits.map(({ path, after }) => [path, after]));
  const forced = files.map((path) => ({ path, before: current(path), after: targets.get(path) ?? null }));
  return { ...wanted, edits: [...withoutPaths(wanted, files).edits, ...forced] };
}

/** The ledger only reports what is landed, so a damaged one does not hold up the user's files. */
function unlessDamaged(error: unknown): undefined {
  if (!(error instanceof ChimeraError)) throw error;
}

function notesOnTurn({ leftAlone, earlierParts = [] }: UndoRecord): string[] {
  return [
    ...(leftAlone.length > 0 ? [`Left as they are, since they were not saved: ${namePaths(leftAlone)}`] : []),
    ...earlierParts.map(
      ({ path, token }) =>
        `You changed the turn's lines in ${path} while it ran. To undo its earlier edit there, run "chimera undo ${token}".`,
    ),
  ];
}

function notesOnRemainder(action: Stack, { notFound, shared, spent }: Omit<Undone, 'notes'>): string[] {
  const notes = [
    shared.length > 0 && `Left as they are, since you changed the same lines during the turn: ${namePaths(shared)}`,
    notFound.length > 0 &&
      `Found nothing to ${action} in ${namePaths(notFound)}. The change may be on another branch or in a stash.`,
    !spent && `This ${action} is not spent: run it again to retry those files.`,
  ];
  return notes.filter((note) => note !== false);
}

/** Whether an undo or a redo did anything. */
export function tookEffect({ spent, files }: Pick<Undone, 'spent' | 'files'>): boolean {
  return spent || files.length > 0;
}
