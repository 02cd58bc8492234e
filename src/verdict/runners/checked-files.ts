import { readFileSync } from 'node:fs';
import { basename, isAbsolute, join, relative } from 'node:path';
import { covers } from '../test-result.ts';

/** The files that a check ran on. Runners name a test's file each from a folder of their own choosing, or not at all. */
export class CheckedFiles {
  readonly #root: string;
  readonly #subdir: string;
  readonly #paths: readonly string[];
  readonly #byName = new Map<string, string[]>();
  readonly #texts = new Map<string, string>();

  constructor(root: string, workdir: string, paths: readonly string[]) {
    this.#root = root;
    this.#subdir = relative(root, workdir);
    this.#paths = paths;
    for (const path of paths) {
      const same = this.#byName.get(basename(path));
      if (same) same.push(path);
      else this.#byName.set(basename(path), [path]);
    }
  }

  fromRoot(absolute: string): string {
    return relative(this.#root, absolute);
  }

  /** The paths that end in `tail`: those in the start folder first, then the shortest. */
  endingIn(tail: string): string[] {
    const outside = (path: string): number => Number(!covers(this.#subdir, path));
    return (this.#byName.get(basename(tail)) ?? [])
      .filter((path) => path === tail || path.endsWith(`/${tail}`))
      .sort((a, b) => outside(a) - outside(b) || a.length - b.length);
  }

  /** The project's file that a runner means by `path`, which is absolute or starts from a folder of its choosing. */
  find(path: string): string | undefined {
    const tail = isAbsolute(path) ? this.fromRoot(path) : path.replace(/^(\.\.?\/)+/, '');
    const found = this.endingIn(tail);
    return isAbsolute(path) ? found.find((each) => each === tail) : found[0];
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
      if (!this.#texts.has(path)) this.#texts.set(path, readFileSync(join(this.#root, path), 'utf8'));
    } catch {
      return '';
    }
    return this.#texts.get(path) ?? '';
  }
}
