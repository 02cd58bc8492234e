import { mkdirSync } from 'node:fs';
import { removeFolder } from '../../workspace/disk/files.ts';
import { readBlueprint } from '../../workspace/lane/blueprint.ts';
import { linksOut } from '../../workspace/lane/redirects.ts';
import { Scratch } from '../../workspace/scratch.ts';
import { baseOf, type RaceContext } from '../race/context.ts';

type Copy = Pick<Scratch, 'path' | 'remove'>;

/** One copy of the user's dependencies, so that what they install during a race reaches no lane and no check. */
export class SharedDependencies {
  readonly #context: RaceContext;
  #copy: Promise<Copy> | null = null;
  #finished: string | undefined;

  constructor(context: RaceContext) {
    this.#context = context;
  }

  /** The copy's folder. The first call makes it. */
  async folder(): Promise<string> {
    this.#copy ??= this.#make().catch((error) => {
      this.#copy = null;
      throw error;
    });
    this.#finished = (await this.#copy).path;
    return this.#finished;
  }

  /** The folder, if it is there already. The first lanes do not wait for it, and copy from the user's at the same time. */
  get finished(): string | undefined {
    return this.#finished;
  }

  /** The next copy is of the user's dependencies as they are then. */
  async remove(): Promise<void> {
    const copy = await this.#copy?.catch(() => null);
    [this.#copy, this.#finished] = [null, undefined];
    await copy?.remove();
  }

  async #make(): Promise<Copy> {
    const { project, record, config } = this.#context;
    const recipe = { base: baseOf(record.state), copy: config.race.copy, sealed: record.state.settings.sealed };
    const [{ dependencies }, { packages }] = await Promise.all([
      readBlueprint(project, recipe),
      linksOut(project, recipe.base.tree),
    ]);
    if (dependencies.length + packages.length > 0) return Scratch.create(project, recipe);
    const path = await project.store.home.temporaryPath();
    mkdirSync(path, { recursive: true });
    return { path, remove: () => removeFolder(path) };
  }
}
