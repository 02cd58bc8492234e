import { type RaceState, resultsOf } from '../../cohort/state/race-state.ts';
import type { FileChange } from '../../workspace/store.ts';

interface Tick {
  lane: string;
  /** The lane's result when the file was ticked. A tick does not hold for a later one. */
  result: string | null | undefined;
  change: FileChange;
}

/** The files that the user has chosen to land. A file is taken from one lane only. */
export class Ticks {
  readonly #byPath = new Map<string, Tick>();

  /** The ticked files of each lane that has any. */
  byLane(race: RaceState): Map<string, FileChange[]> {
    const [results, lanes] = [resultsOf(race), new Map<string, FileChange[]>()];
    for (const { lane, result, change } of this.#byPath.values()) {
      if (results[lane] === result) lanes.set(lane, [...(lanes.get(lane) ?? []), change]);
    }
    return lanes;
  }

  /** Ticks these files in the lane, or if all of them are ticked there, takes their ticks away. */
  toggle(race: RaceState, lane: string, changes: readonly FileChange[]): void {
    const ticked = new Set(
      this.byLane(race)
        .get(lane)
        ?.map(({ path }) => path),
    );
    const hasAll = changes.every(({ path }) => ticked.has(path));
    const result = resultsOf(race)[lane];
    for (const change of changes) {
      if (hasAll) this.#byPath.delete(change.path);
      else this.#byPath.set(change.path, { lane, result, change });
    }
  }
}
