import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SharedWork } from '../../process/shared-work.ts';
import type { Base } from '../base.ts';
import { findRepository } from '../git/repository.ts';
import type { Project } from '../project.ts';
import { findDependencies } from './dependencies.ts';
import { type Origin, readOrigin } from './origin.ts';

export interface Recipe {
  base: Base;
  /** Ignored files to copy in, as .gitignore patterns. */
  copy: readonly string[];
  /** No history: the lane's repository holds one commit, and borrows nothing. */
  sealed?: boolean;
  /** An agent will work there, so its ignored instructions and settings are copied in too. */
  forAgents?: boolean;
}

/** All that making a lane needs to know of the user's folder. */
export interface Blueprint {
  files: string[];
  dependencies: string[];
  origin: Origin | null;
  nested: { path: string; origin: Origin | null }[];
}

const readings = new SharedWork<Blueprint>();

/** Lanes that are made at the same time share one reading. */
export function readBlueprint(project: Project, recipe: Recipe): Promise<Blueprint> {
  const key = JSON.stringify([project.store.home.path(), recipe.base, recipe.copy, recipe.sealed, recipe.forAgents]);
  return readings.run(key, () => read(project, recipe));
}

async function read(project: Project, { base, copy, sealed, forAgents }: Recipe): Promise<Blueprint> {
  const { home } = project.store;
  const readNested = async ({ path, head }: { path: string; head: string | null }) => {
    const dir = join(project.root, path);
    const repository = existsSync(join(dir, '.git')) ? await findRepository(dir) : null;
    return { path, origin: await readOrigin(home, repository, { head, branch: null }) };
  };
  const [files, origin, nested] = await Promise.all([
    project.store.list(base.tree),
    sealed ? null : readOrigin(home, project.repository, base),
    sealed ? [] : Promise.all((base.nested ?? []).map(readNested)),
  ]);
  const dependencies = existsSync(project.root)
    ? await findDependencies(project, project.root, { files, copy, forAgents })
    : [];
  return { files, dependencies, origin, nested };
}
