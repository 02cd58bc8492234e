import { copyDependencies, type DependencyCopy } from '../../workspace/dependency-copy.ts';
import { baseOf, type RaceContext } from '../race/context.ts';

/** One copy of the user's dependencies, so that what they install during a race reaches no lane and no check. */
export class SharedDependencies {
  readonly #context: RaceContext;
  #copy: Promise<DependencyCopy> | null = null;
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
    await copy?.retire();
  }

  async #make(): Promise<DependencyCopy> {
    const { project, record, config, readyFolders } = this.#context;
    const recipe = { base: baseOf(record.state), copy: config.race.copy, sealed: record.state.settings.sealed };
    return (await readyFolders?.takeDependencies(project, recipe)) ?? copyDependencies(project, recipe);
  }
}
