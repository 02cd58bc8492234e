import { createReadStream, existsSync } from 'node:fs';
import { laneFiles } from '../../cohort/race-files.ts';
import { findLane } from '../../cohort/state/find-lane.ts';
import { type RaceState, SINCE_REVIEW, startOf } from '../../cohort/state/race-state.ts';
import { streamMasker } from '../../process/mask-stream.ts';
import type { Config } from '../../profiles/config/config.ts';
import { collectUpTo } from '../../workspace/git/run.ts';
import { shortenPatch } from '../../workspace/store/shorten-patch.ts';
import type { FileChange, Store } from '../../workspace/store.ts';
import { baseOf, type RaceProject, restoreLostTrees } from '../race/context.ts';

interface StoredRace {
  readonly state: RaceState;
  readonly dir: string;
  readonly config: Config;
}

/** How a lane differs from what it started from, from another lane, or from itself at the last review. */
export class Diffs {
  readonly #race: StoredRace;
  readonly #openProject: (needsBase: boolean) => Promise<RaceProject>;

  constructor(race: StoredRace, openProject: (needsBase: boolean) => Promise<RaceProject>) {
    this.#race = race;
    this.#openProject = openProject;
  }

  async changes(lane: string, against?: string): Promise<FileChange[]> {
    if (!this.#race.state.base) return [];
    return (await this.#store()).changes(...this.#treesOf(lane, against));
  }

  /** A patch in memory. Reading stops once it is longer than `maxBytes`. */
  patch(lane: string, against?: string, paths?: string[], maxBytes?: number): Promise<Buffer> {
    return collectUpTo(this.stream(lane, against, paths), maxBytes);
  }

  async *stream(lane: string, against?: string, paths?: string[]): AsyncGenerator<Buffer> {
    const { state, dir } = this.#race;
    if (state.base || against !== undefined) {
      return yield* (await this.#store()).streamPatch(...this.#treesOf(lane, against), paths);
    }
    const stored = laneFiles(dir, findLane(state.lanes, lane).id).diff;
    if (existsSync(stored)) yield* createReadStream(stored);
  }

  /** Every lane's patch as text, shortened and with secrets masked, for a report that will be shared. */
  async forReport(): Promise<Record<string, string>> {
    const { state, config } = this.#race;
    const mask = streamMasker(config.env, config.secretNames);
    const patches: Record<string, string> = {};
    for (const { id } of state.lanes) patches[id] = await shortenPatch(mask(this.stream(id)));
    return patches;
  }

  async #store(): Promise<Store> {
    const { project } = await this.#openProject(true);
    await restoreLostTrees(this.#race.state, this.#race.dir, project);
    return project.store;
  }

  #treesOf(name: string, against?: string): [from: string, to: string] {
    const { state } = this.#race;
    const [lane, base] = [findLane(state.lanes, name), baseOf(state)];
    const start = startOf(lane, base).tree;
    const to = lane.state.tree ?? base.tree;
    if (against === SINCE_REVIEW) return [lane.reviewed ?? start, to];
    return [against === undefined ? start : (findLane(state.lanes, against).state.tree ?? base.tree), to];
  }
}
