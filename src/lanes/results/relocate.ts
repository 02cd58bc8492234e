// Which project a stored race belongs to. Usually that is where it was raced, but a race can be imported from another
// machine, its project can move, and it may have only a commit's id and patches to go by.

import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { laneFiles } from '../../cohort/race-files.ts';
import { pinOwnerOf, type RaceState, treesOf } from '../../cohort/state/race-state.ts';
import { describeError, RefusedError, UsageError } from '../../events/errors.ts';
import type { LaneEventBody } from '../../events/lane-event.ts';
import type { Config } from '../../profiles/config/config.ts';
import { existingFolder } from '../../profiles/config/paths.ts';
import { findRepository, resolveRevision } from '../../workspace/git/repository.ts';
import { Project } from '../../workspace/project.ts';
import { pinResult } from '../lane/workspace.ts';
import type { CommandOf } from '../race/command.ts';
import { baseOf, openProject, type RaceContext } from '../race/context.ts';

/** How many files are compared to tell the race's project from another with the same file names. */
const FILES_COMPARED = 20;

export function isAtItsProject({ source, imported, baseCommit, base }: RaceState): boolean {
  return !imported && existsSync(source) && (base !== null || baseCommit === undefined);
}

/** Finds the race's project on this machine, and puts the race's trees in that project's store. */
export async function relocate(context: RaceContext, command: CommandOf<'relocate'>): Promise<void> {
  const { record, config } = context;
  const { base, phase } = record.state;
  const folders = likelyFolders(record.state, command);
  for (const folder of folders) {
    const project = await Project.open(folder, config.storageRoot);
    if (base && project.root === record.state.source && !record.state.imported) return;
    if (phase !== 'idle')
      throw new RefusedError('a running race cannot be moved', ['wait for it'], { code: 'race_busy' });
    const isNamed = command.workdir !== undefined;
    if (base ? await moveTrees(context, project, isNamed) : await applyPatches(context, project)) return;
  }
  throw notFound(record.state, folders);
}

/** For a race that has only patches. Taking it over converts its files, which is of no use without their commit. */
export async function assertCommitFound(
  race: RaceState,
  command: CommandOf<'relocate'>,
  config: Config,
): Promise<void> {
  const folders = likelyFolders(race, command);
  for (const folder of folders) if (await baseTreeIn(await Project.open(folder, config.storageRoot), race)) return;
  throw notFound(race, folders);
}

function notFound({ id, base, baseCommit }: RaceState, folders: string[]): UsageError {
  const sign = base ? 'its files are' : `the commit ${baseCommit ?? 'that it started from'} is`;
  const message = `cannot find the project of race ${id}: ${sign} not in ${folders.join(' or ')}`;
  return new UsageError(message, ['start Chimera in the project that it belongs to'], { code: 'project_not_found' });
}

async function baseTreeIn({ store }: Project, { baseCommit }: RaceState): Promise<string | null> {
  return baseCommit && /^[0-9a-f]{40}$/.test(baseCommit) ? store.treeOf(baseCommit) : null;
}

function likelyFolders({ source, imported, origin }: RaceState, { workdir, near }: CommandOf<'relocate'>): string[] {
  if (workdir !== undefined) return [existingFolder(workdir)];
  // A bench raced in a checkout of its own, which is nobody's project.
  if (imported && origin) return [near];
  return (imported ? [near, source] : [source, near]).filter(existsSync);
}

async function moveTrees(context: RaceContext, to: Project, isNamed: boolean): Promise<boolean> {
  if (!(await resembles(context, to.root, isNamed))) return false;
  const { record, project: from } = context;
  const [trees, owner] = [treesOf(record.state), pinOwnerOf(record.state)];
  if (to.root === from.root) return setProject(context, to).then(() => true);
  await to.store.home.withTemporaryFolder(async (temporary) => {
    await from.store.pack([...trees.values()], join(temporary, 'pack'));
    await to.store.unpack(join(temporary, 'pack'));
  });
  for (const [name, tree] of trees) await to.store.pin(owner, name, tree);
  // A folder's git and its dependencies lead to the old place, so it is made again, unless the user has it open.
  for (const { id } of record.state.lanes.filter(({ id }) => !existsSync(laneFiles(record.dir, id).hold)))
    record.add({ type: 'lane_configured', data: { id, ready: false } });
  await setProject(context, to);
  await from.store.unpin(owner);
  return true;
}

/** A landing in some other project would scatter files in it, so most of the base must be there. */
async function resembles(
  { record, project: { store } }: RaceContext,
  root: string,
  isNamed: boolean,
): Promise<boolean> {
  const { tree, head } = baseOf(record.state);
  const paths = await store.list(tree);
  const present = paths.filter((path) => existsSync(join(root, path)));
  if (present.length < paths.length / 2) return false;
  for (const path of present.slice(0, FILES_COMPARED)) {
    const [theirs, ours] = await Promise.all([readFile(join(root, path)).catch(() => null), store.read(tree, path)]);
    if (theirs && ours?.equals(theirs)) return true;
  }
  const repository = await findRepository(root);
  return isNamed || Boolean(repository && head && (await resolveRevision(repository, `${head}^{commit}`)));
}

/** Turns the lanes' stored patches into trees. Nothing is recorded unless they all apply. */
async function applyPatches(context: RaceContext, project: Project): Promise<boolean> {
  const { record } = context;
  const { baseCommit: head, lanes } = record.state;
  const tree = await baseTreeIn(project, record.state);
  if (!head || !tree) return false;
  const results = new Map<string, LaneEventBody>();
  for (const { id } of lanes.filter(({ id }) => existsSync(laneFiles(record.dir, id).diff))) {
    const result = await project.store.applyPatchFile(tree, laneFiles(record.dir, id).diff).catch((error) => {
      throw new UsageError(`the saved diff of lane ${id} does not apply to ${head}`, [describeError(error)]);
    });
    results.set(id, await pinResult({ ...context, project }, id, { from: tree, to: result }));
  }
  await project.store.pin(pinOwnerOf(record.state), 'base', tree);
  await setProject(context, project);
  record.add({ type: 'base', data: { tree, head, branch: null } });
  for (const [id, snapshot] of results) record.addToLane(id, snapshot);
  return true;
}

async function setProject(context: RaceContext, { root }: Project): Promise<void> {
  const { record } = context;
  const { origin, settings } = record.state;
  // A bench's set-up and hidden tests belong to its own checkout.
  const kept = origin ? { sealed: true, check: settings.check } : settings;
  record.commit({ type: 'configured', data: { source: root, imported: false, settings: kept } });
  Object.assign(context, await openProject(record.state, context.config));
}
