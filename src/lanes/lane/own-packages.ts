// What a lane has installed or built in its copies of the user's dependencies. No result holds that.
import { basename, join } from 'node:path';
import { statOf } from '../../workspace/disk/files.ts';
import { writeStamp } from '../../workspace/lane/clean.ts';
import { Copier } from '../../workspace/lane/copier.ts';
import { findDependencies } from '../../workspace/lane/dependencies.ts';
import { touchedSince } from '../../workspace/lane/walk.ts';
import { TOOL_CACHES } from '../../workspace/snapshot/folder-names.ts';
import type { RaceProject } from '../race/context.ts';

/** Running the tests writes these among the packages. */
const CACHES = new Set([...TOOL_CACHES, '.cache', '.tmp', '.vite', '.vite-temp', '.vitest']);

const stampOf = (folder: string): string => `${folder}.state/set-up`;

/** Whatever is written to the folder's dependencies from now on is the lane's. */
export function markSetUp(folder: string): Promise<void> {
  return writeStamp(stampOf(folder));
}

async function dependenciesIn({ project, config }: RaceProject, folder: string, tree: string): Promise<string[]> {
  return findDependencies(project, folder, { files: await project.store.list(tree), copy: config.race.copy });
}

/** `tree` is the folder's result. */
export async function hasOwnPackages(context: RaceProject, folder: string, tree: string): Promise<boolean> {
  const since = statOf(stampOf(folder))?.mtimeMs ?? 0;
  for (const path of await dependenciesIn(context, folder, tree)) {
    const touched = await touchedSince(join(folder, path), since, (inner) => CACHES.has(basename(inner)));
    if ([...touched.values()].some((stats) => !stats.isDirectory())) return true;
  }
  return false;
}

/** Gives the folder `to` the dependencies of the folder `from`, whose result is `tree`. */
export async function copyPackages(context: RaceProject, from: string, to: string, tree: string): Promise<void> {
  const { root, store } = context.project;
  const places = { project: root, source: from, lane: to, outside: `${to}.state/outside` };
  const dependencies = await dependenciesIn(context, from, tree);
  await new Copier({ ...places, storageRoot: store.home.storageRoot }, dependencies).copy({ keepExisting: false });
}
