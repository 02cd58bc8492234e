import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { removeFolder } from './disk/files.ts';
import type { Recipe } from './lane/blueprint.ts';
import { findDependencies } from './lane/dependencies.ts';
import { LaneFolder } from './lane-folder.ts';
import type { Project } from './project.ts';

/** A folder to run checks in, so that nothing they write reaches a lane or the user. One tree after another fits. */
export class Scratch {
  readonly path: string;
  readonly workdir: string;
  readonly gitDir: string;
  /** What to add to the environment of a command that runs here. */
  readonly env: Record<string, string>;
  readonly #project: Project;
  readonly #folder: LaneFolder;
  readonly #recipe: Recipe;

  private constructor(project: Project, folder: LaneFolder, recipe: Recipe) {
    this.path = folder.path;
    this.workdir = folder.workdir;
    this.gitDir = folder.gitDir;
    this.env = folder.env;
    this.#project = project;
    this.#folder = folder;
    this.#recipe = recipe;
  }

  static async create(project: Project, recipe: Recipe): Promise<Scratch> {
    const path = join(await project.store.home.temporaryPath(), 'check');
    return new Scratch(project, await LaneFolder.create(project, { ...recipe, path }), recipe);
  }

  /**
   * Leaves exactly the files of `tree`, and the dependencies of a lane's folder or, for null, the user's. Whatever an
   * earlier check built is gone, and each file that changes gets a new mtime.
   */
  async load(tree: string, dependenciesFrom: string | null): Promise<void> {
    const source = dependenciesFrom && existsSync(dependenciesFrom) ? dependenciesFrom : this.#project.root;
    const wanted = { files: await this.#project.store.list(tree), copy: this.#recipe.copy };
    const dependencies = existsSync(source) ? await findDependencies(this.#project, source, wanted) : [];
    await this.#folder.refill(tree, { source, dependencies, recipe: this.#recipe });
  }

  async remove(): Promise<void> {
    // Hidden tests must not wait in a spare folder, where an agent could read them.
    await this.#folder.removeTouched();
    await this.#folder.retire();
    await removeFolder(join(this.path, '..'));
  }
}
