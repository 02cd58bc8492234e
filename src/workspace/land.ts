import { existsSync } from 'node:fs';
import { RefusedError } from '../events/errors.ts';
import type { Base } from './base.ts';
import { unfinishedOperation } from './git/operation.ts';
import { identityOf, isSameProject } from './identity.ts';
import { commitToBranch } from './landing/branch.ts';
import { markOf, moveMark } from './landing/landed.ts';
import { followRenames } from './landing/renames.ts';
import { type Selection, selector } from './landing/selection.ts';
import type { Project } from './project.ts';
import { readCurrent } from './rewrite/current.ts';
import { exclusively } from './rewrite/exclusive.ts';
import type { Ledger } from './rewrite/ledger.ts';
import { ConflictError, hasSameContent, pathsOf, withUsersPermissions } from './rewrite/plan.ts';
import { planRewrite } from './rewrite/planner.ts';
import { newToken } from './rewrite/records.ts';
import { transact } from './rewrite/transaction.ts';

export { ConflictError };

export interface LandRequest {
  /** "<cohort>/<lane>". A second landing from one source brings only what is new. */
  source: string;
  base: Base;
  tree: string;
  only?: readonly string[];
  branch?: string;
  /** The commit's message, for a branch. */
  message: string;
  /** Asked for once a merge into the user's files has its token. */
  ledgerWith?(token: string, files: string[]): Ledger;
}

export interface Landing {
  /** For `undo`. Null when no file of the user's changed. */
  token: string | null;
  files: string[];
  branch: string | null;
}

/** Merges a lane's result into the user's files as they are now, or commits it to a new branch. All or nothing. */
export async function land(project: Project, request: LandRequest): Promise<Landing> {
  const { base, tree, only, branch } = request;
  await assertSameProject(project, base);
  const isChosen = selector(project, only?.length ? await project.store.changes(base.tree, tree) : [], only);
  if (branch !== undefined) {
    const edits = (await project.store.edits(base.tree, tree)).filter((edit) => isChosen(edit.path));
    if (edits.length === 0) return { token: null, files: [], branch: null };
    await commitToBranch(project, { ...request, branch }, edits);
    return { token: null, files: edits.map((edit) => edit.path), branch };
  }
  return exclusively(project, () => mergeIntoFiles(project, request, isChosen)).catch((error) => {
    throw error instanceof ConflictError
      ? new ConflictError(error.files, ['land it on a branch instead'], 'landing_conflict')
      : error;
  });
}

async function assertSameProject(project: Project, base: Base): Promise<void> {
  const involvesGit = project.isGit || base.head !== null;
  if (!involvesGit || !existsSync(project.root) || (await isSameProject(project, base))) return;
  throw new RefusedError(`${project.root} now holds another repository than the race ran in; nothing was changed`, [
    'move that project back to this path, or get the change as a patch with "chimera diff"',
  ]);
}

async function mergeIntoFiles(project: Project, request: LandRequest, isChosen: Selection): Promise<Landing> {
  const { store } = project;
  const { source, tree } = request;
  const operation = project.repository && (await unfinishedOperation(project.repository));
  if (operation) throw new RefusedError(`${operation.message}; nothing was changed`, [operation.hint]);
  const from = await startingPoint(project, request, isChosen);
  const edits = (await store.edits(from, tree)).filter((edit) => isChosen(edit.path));
  const to = await store.build(from, new Map(edits.map((edit) => [edit.path, edit.after])));
  const plan = await planRewrite(project, await followRenames(project, from, to, edits.map(withUsersPermissions)));
  const landed = { source, from, to };
  if (plan.edits.length === 0) {
    await moveMark(store, landed, 'to');
    return { token: null, files: [], branch: null };
  }
  const token = newToken(store.home);
  await Promise.all([store.pin(token, 'from', from), store.pin(token, 'to', to)]);
  const [cohort, lane] = source.split('/');
  const identity = await identityOf(project);
  const record = { token, description: `lane ${lane} of ${cohort}`, plan, landed, leftAlone: [], identity };
  await transact(project, { action: 'landing', record, plan, ledger: request.ledgerWith?.(token, pathsOf(plan)) });
  return { token, files: pathsOf(plan), branch: null };
}

/**
 * The tree that the user's files are taken to have come from: what was last landed. A landed file that they have put
 * back as it was stays so while the lane has other news, and is landed afresh when that is what they ask for.
 */
async function startingPoint(project: Project, request: LandRequest, isChosen: Selection): Promise<string> {
  const { store } = project;
  const mark = markOf(store, request.source);
  if (!mark) return request.base.tree;
  const news = new Set((await store.changedPaths(mark, request.tree)).filter(isChosen));
  const earlier = (await store.edits(request.base.tree, mark)).filter(({ path }) => news.size === 0 || news.has(path));
  const current = await readCurrent(
    project,
    earlier.map((edit) => edit.path),
  );
  const putBack = earlier.filter(({ path, before }) => hasSameContent(current(path), before));
  return store.build(mark, new Map(putBack.map(({ path, before }) => [path, before])));
}
