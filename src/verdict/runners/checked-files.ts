import { readFileSync, statSync } from 'node:fs';
import { isAbsolute, join, posix, relative } from 'node:path';
import { covers } from '../test-result.ts';

/** A file's name without its last extension. */
export function stemOf(path: string): string {
  return posix.parse(path).name;
}

/** The files that a check ran on. Runners name a test's file each from a folder of their own choosing, or not at all. */
export class CheckedFiles {
  readonly #root: string;
  readonly #subdir: string;
  readonly #paths: readonly string[];
  readonly #byStem = new Map<string, string[]>();
  readonly #texts = new Map<string, string>();

  constructor(root: string, workdir: string, paths: readonly string[]) {
    this.#root = root;
    this.#subdir = relative(root, workdir);
    this.#paths = paths;
    for (const path of paths) {
      const same = this.#byStem.get(stemOf(path));
      if (same) same.push(path);
      else this.#byStem.set(stemOf(path), [path]);
    }
  }

  fromRoot(absolute: string): string {
    return relative(this.#root, absolute);
  }

  /** The paths that end in `tail`: those in the start folder first, then the shortest. */
  endingIn(tail: string): string[] {
    const outside = (path: string): number => Number(!covers(this.#subdir, path));
    return (this.#byStem.get(stemOf(tail)) ?? [])
      .filter((path) => path === tail || path.endsWith(`/${tail}`))
      .sort((a, b) => outside(a) - outside(b) || a.length - b.length);
  }

  /** The project's file that a runner means by `path`, which is absolute or starts from a folder of its choosing. */
  find(path: string): string | undefined {
    const tail = isAbsolute(path) ? this.fromRoot(path) : path.replace(/^(\.\.?\/)+/, '');
    const found = this.endingIn(tail);
    return isAbsolute(path) ? found.find((each) => each === tail) : found[0];
  }

  /**
   * `find` for the tests of one start of a runner. Packages of a workspace may hold test files of the same name, so it
   * takes the folder in which most of the titles are found.
   */
  findAll(tests: readonly { path: string; title: string }[]): (string | undefined)[] {
    const folderOf = (file: string, path: string): string => file.slice(0, -path.length);
    const votes = new Map<string, number>();
    for (const { path, title } of tests) {
      for (const file of this.endingIn(path).filter((each) => this.text(each).includes(title))) {
        votes.set(folderOf(file, path), (votes.get(folderOf(file, path)) ?? 0) + 1);
      }
    }
    return tests.map(({ path }) => {
      const votesFor = (file: string): number => votes.get(folderOf(file, path)) ?? 0;
      return this.endingIn(path).sort((a, b) => votesFor(b) - votesFor(a))[0] ?? this.find(path);
    });
  }

  withStem(stem: string): readonly string[] {
    return this.#byStem.get(stem) ?? [];
  }

  matching(pattern: RegExp): string[] {
    return this.#paths.filter((path) => pattern.test(path));
  }

  /** For each name that the group of `definition` captures, the files among `paths` that define it. */
  definitions(paths: readonly string[], definition: RegExp): Map<string, string[]> {
    const found = new Map<string, string[]>();
    for (const path of paths) {
      for (const [, name = ''] of this.text(path).matchAll(definition)) {
        found.set(name, [...(found.get(name) ?? []), path]);
      }
    }
    return found;
  }

  /** Empty when the check has removed the file. */
  text(path: string): string {
    try {
      const file = join(this.#root, path);
      // A lane can make the path a link to a device, which would never end.
      if (!this.#texts.has(path) && statSync(file).isFile()) this.#texts.set(path, readFileSync(file, 'utf8'));
    } catch {
      return '';
    }
    return this.#texts.get(path) ?? '';
  }
}
