import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { lanesDir } from '../../cohort/race-files.ts';
import type { RaceState } from '../../cohort/state/race-state.ts';
import { SharedWork } from '../../process/shared-work.ts';
import { Slots } from '../../process/slots.ts';
import type { Config } from '../../profiles/config/config.ts';
import { copyDependencies, type DependencyCopy } from '../../workspace/dependency-copy.ts';
import { type Blueprint, type Recipe, readBlueprint } from '../../workspace/lane/blueprint.ts';
import { hasChangedSince } from '../../workspace/lane/walk.ts';
import { LaneFolder } from '../../workspace/lane-folder.ts';
import type { Project } from '../../workspace/project.ts';

/** Few enough to leave the screen a core, and to stop soon when it is closed. */
const AT_ONCE = 2;
/** Some file systems round a file's times down to two seconds. */
const FILE_TIME_SLACK_MS = 2000;
const DEPENDENCIES = 'dependencies';

/** A lane's folder, or the copy of the dependencies that a race's lanes and checks share. */
type Folder = LaneFolder | DependencyCopy;

/** The user's project as the folders were made from it. */
interface Source {
  recipe: Recipe;
  blueprint: Blueprint;
}

/**
 * The folders of a race's first round, made while the user types its task. No command of the user's runs in them. One
 * is handed out only if making it now would give the same; otherwise it becomes a spare, from which the new one is made.
 */
export class ReadyFolders {
  readonly #since = Date.now() - FILE_TIME_SLACK_MS;
  readonly #stop = new AbortController();
  readonly #slots = new Slots(AT_ONCE);
  readonly #source: Promise<Source>;
  /** Those that have not been taken. Null where one could not be made: the lane then meets the fault and reports it. */
  readonly #folders = new Map<string, Promise<Folder | null>>();
  readonly #changes = new SharedWork<boolean>();

  constructor(project: Project, { id, lanes, settings }: RaceState, { storageRoot, race: { copy } }: Config) {
    this.#source = (async () => {
      const recipe = { base: await project.snapshot(), copy, sealed: settings.sealed, forAgents: true };
      return { recipe, blueprint: await readBlueprint(project, recipe) };
    })();
    this.#make(DEPENDENCIES, (recipe) => copyDependencies(project, recipe));
    for (const lane of lanes.slice(0, settings.laneCap)) {
      const path = join(lanesDir(storageRoot, id), lane.id);
      this.#make(path, (recipe) => LaneFolder.create(project, { ...recipe, path }));
    }
  }

  /** Begins no further folder. */
  stop(): void {
    this.#stop.abort();
  }

  /** `tree` is the lane's saved work. After this, with either answer, the place is the caller's. */
  async takeLane(project: Project, wanted: Recipe & { path: string; tree: string }): Promise<LaneFolder | null> {
    const folder = await this.#take(wanted.path, project, wanted, wanted.tree);
    return folder && LaneFolder.open(project, wanted);
  }

  takeDependencies(project: Project, recipe: Recipe): Promise<DependencyCopy | null> {
    return this.#take(DEPENDENCIES, project, recipe, recipe.base.tree);
  }

  /** Gives up those that were not taken, and leaves as many spares as there were before. */
  async discard(): Promise<void> {
    this.stop();
    const folders = [...this.#folders.values()];
    this.#folders.clear();
    for (const folder of await Promise.all(folders)) await folder?.discard();
  }

  #make(key: string, create: (recipe: Recipe) => Promise<Folder>): void {
    const making = this.#source.then(({ recipe }) => this.#slots.use(this.#stop.signal, () => create(recipe)));
    this.#folders.set(
      key,
      making.catch(() => null),
    );
  }

  async #take(key: string, project: Project, recipe: Recipe, tree: string): Promise<Folder | null> {
    const making = this.#folders.get(key);
    this.#folders.delete(key);
    const folder = await making;
    if (!folder) return null;
    if (tree === recipe.base.tree && (await this.#isUpToDate(folder, project, recipe))) return folder;
    await folder.retire();
    return null;
  }

  async #isUpToDate({ copiedFrom }: Folder, project: Project, { base, copy, sealed }: Recipe): Promise<boolean> {
    const source = await this.#source;
    const recipe = { base, copy, sealed, forAgents: true };
    if (!isDeepStrictEqual(recipe, source.recipe)) return false;
    const [blueprint, ...changed] = await Promise.all([
      readBlueprint(project, recipe),
      ...copiedFrom.map((place) => this.#changes.run(place, () => hasChangedSince(place, this.#since))),
    ]);
    return isDeepStrictEqual(blueprint, source.blueprint) && !changed.includes(true);
  }
}
