import { RefusedError } from '../events/errors.ts';
import type { Base } from './base.ts';
import { unfinishedOperation } from './git/operation.ts';
import { assertSameProject, identityOf } from './identity.ts';
import { describeConflict } from './landing/conflict.ts';
import { markOf, moveMark } from './landing/landed.ts';
import { followRenames } from './landing/renames.ts';
import { chosenChange, type PathChoice, type Selection, selector } from './landing/selection.ts';
import { parseSource } from './landing/source.ts';
import type { Project } from './project.ts';
import { readCurrent } from './rewrite/current.ts';
import { exclusively } from './rewrite/exclusive.ts';
import type { Ledger } from './rewrite/ledger.ts';
import { ConflictError, hasSameContent, pathsOf, withUsersPermissions } from './rewrite/plan.ts';
import { planRewrite } from './rewrite/planner.ts';
import { newToken } from './rewrite/records.ts';
import { transact } from './rewrite/transaction.ts';

export interface LandRequest extends PathChoice {
  /** "<cohort>/<lane>". A second landing from one source brings only what is new. */
  source: string;
  base: Base;
  tree: string;
  /** Asked for once a merge into the user's files has its token. */
  ledgerWith?(token: string, files: string[]): Ledger;
}

export interface Landing {
  /** For `undo`. Null when no file of the user's changed. */
  token: string | null;
  files: string[];
}

/** Merges a lane's result into the user's files as they are now. All or nothing. */
export async function land(project: Project, request: LandRequest): Promise<Landing> {
  await assertSameProject(project, request.base);
  const isChosen = await selector(project, request);
  return exclusively(project, () => mergeIntoFiles(project, request, isChosen)).catch(async (error) => {
    if (!(error instanceof ConflictError)) throw error;
    const { race, lane } = parseSource(request.source);
    throw new RefusedError(
      `${await describeConflict(project, request.source, error.files)}; nothing was changed`,
      ['have the lane resolve it, or land it on a branch'],
      { code: 'landing_conflict', files: [...error.files], race, lane },
    );
  });
}

async function mergeIntoFiles(project: Project, request: LandRequest, isChosen: Selection): Promise<Landing> {
  const { store } = project;
  const { source, tree } = request;
  const operation = project.repository && (await unfinishedOperation(project.repository));
  if (operation) throw new RefusedError(`${operation.message}; nothing was changed`, [operation.hint]);
  const from = await startingPoint(project, request, isChosen);
  const { edits, to } = await chosenChange(store, from, tree, isChosen);
  const plan = await planRewrite(project, await followRenames(project, from, to, edits.map(withUsersPermissions)));
  const landed = { source, from, to };
  if (plan.edits.length === 0) {
    await moveMark(store, landed, 'to');
    return { token: null, files: [] };
  }
  const token = newToken(store.home);
  await Promise.all([store.pin(token, 'from', from), store.pin(token, 'to', to)]);
  const { race, lane } = parseSource(source);
  const identity = await identityOf(project);
  const record = { token, description: `lane ${lane} of ${race}`, plan, landed, leftAlone: [], identity };
  await transact(project, { action: 'landing', record, plan, ledger: request.ledgerWith?.(token, pathsOf(plan)) });
  return { token, files: pathsOf(plan) };
}

/**
 * The tree that the user's files are taken to have come from: what was last landed. A landed file that they have put
 * back as it was stays so while the lane has other news, and is landed afresh when that is what they ask for.
 */
export async function startingPoint(project: Project, request: LandRequest, isChosen: Selection): Promise<string> {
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
