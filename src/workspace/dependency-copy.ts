import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { removeFolder } from './disk/files.ts';
import { type Recipe, readBlueprint } from './lane/blueprint.ts';
import { linksOut } from './lane/redirects.ts';
import { LaneFolder } from './lane-folder.ts';
import type { Project } from './project.ts';

/** A folder in which nothing runs, and from which lanes and checks take their dependencies. */
export type DependencyCopy = Pick<LaneFolder, 'path' | 'copiedFrom' | 'retire' | 'discard'>;

/** The user's dependencies as they are now. For a project that has none, the folder is empty. */
export async function copyDependencies(project: Project, { base, copy, sealed }: Recipe): Promise<DependencyCopy> {
  const recipe = { base, copy, sealed };
  const [{ dependencies }, { packages }, parent] = await Promise.all([
    readBlueprint(project, recipe),
    linksOut(project, base.tree),
    project.store.home.temporaryPath(),
  ]);
  const path = join(parent, 'dependencies');
  mkdirSync(path, { recursive: true });
  const folder =
    dependencies.length + packages.length > 0 ? await LaneFolder.create(project, { ...recipe, path }) : null;
  const giveUp = (how: 'retire' | 'discard') => async (): Promise<void> => {
    await folder?.[how]();
    await removeFolder(parent);
  };
  return { path, copiedFrom: folder?.copiedFrom ?? [], retire: giveUp('retire'), discard: giveUp('discard') };
}
