import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { liesIn } from '../git/paths.ts';
import { isNotUsers, isSmallEnoughToCopy, leavesFolder, realLocation } from './link-target.ts';
import { mirror } from './mirror.ts';
import { type Move, movesOf } from './relocate.ts';

export interface CopierPlaces {
  /** The user's folder. */
  project: string;
  /** Where the dependencies come from: the user's folder, or a lane's. */
  source: string;
  lane: string;
  /** Takes the copies of what links lead to outside the project, each under its whole path. */
  outside: string;
  storageRoot: string;
}

/** Copies dependencies into a lane, and gives every link a target through which no file of the user's is reached. */
export class Copier {
  /** The places that links lead to and that were too large to copy. In the lane those links lead nowhere. */
  readonly notCopied: string[] = [];
  readonly #places: CopierPlaces;
  readonly #dependencies: readonly string[];
  readonly #moves: Move[];
  readonly #linkedPlaces = new Set<string>();

  constructor(places: CopierPlaces, dependencies: readonly string[]) {
    const { project, source, lane } = places;
    this.#places = places;
    this.#dependencies = dependencies;
    this.#moves = [...new Set([source, project])].flatMap((from) => movesOf({ from, to: lane }, dependencies));
  }

  /** Where the lane's copy of a link in the project must lead, as an absolute path. */
  redirect(path: string, target: string): string {
    return this.#placeFor(resolve(realLocation(join(this.#places.project, dirname(path))), target));
  }

  /** All that it copies: the dependencies, and the places outside the project that links lead to. */
  get sources(): string[] {
    const linked = [...this.#linkedPlaces].filter((place) => !this.notCopied.includes(place));
    return [...this.#dependencies.map((path) => join(this.#places.source, path)), ...linked];
  }

  /** Copies the dependencies, and then what their links and those given to `redirect` lead to. */
  async copy({ keepExisting }: { keepExisting: boolean }): Promise<void> {
    const { source, lane, outside, project, storageRoot } = this.#places;
    for (const path of keepExisting ? [] : this.#dependencies)
      await this.#mirror(join(source, path), join(lane, path), lane);
    const copied: string[] = [];
    // The set grows while it is read, since a copy may hold more links.
    for (const place of this.#linkedPlaces) {
      if (copied.some((folder) => liesIn(place, folder))) continue;
      if (keepExisting && existsSync(join(outside, place))) continue;
      const holdsLane = place === '/' || [project, lane, storageRoot].some((own) => liesIn(realLocation(own), place));
      if (holdsLane || !isSmallEnoughToCopy(place)) this.notCopied.push(place);
      else {
        mkdirSync(dirname(join(outside, place)), { recursive: true });
        await this.#mirror(place, join(outside, place), join(outside, place));
        copied.push(place);
      }
    }
  }

  /** A relative link that stays within `top`, the folder that the copy is part of, is right as it is. */
  #mirror(from: string, to: string, top: string): Promise<void> {
    const { lane } = this.#places;
    const retarget = (link: Move, target: string): string => {
      if (!leavesFolder(relative(top, link.to), target)) return target;
      const place = this.#placeFor(resolve(realLocation(dirname(link.from)), target));
      return top === lane && liesIn(place, lane) ? relative(dirname(link.to), place) || '.' : place;
    };
    return mirror({ from, to }, { moves: this.#moves, retarget });
  }

  #placeFor(named: string): string {
    // The project may have been reached by another name, as /tmp is /private/tmp on macOS.
    const real = realLocation(named);
    for (const place of [named, real]) {
      const move = this.#moves.find(({ from }) => liesIn(place, from));
      if (move) return join(move.to, relative(move.from, place));
    }
    if (isNotUsers(real)) return named;
    this.#linkedPlaces.add(real);
    return join(this.#places.outside, real);
  }
}
