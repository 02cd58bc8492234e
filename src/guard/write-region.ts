import { statSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import { describeError } from '../events/errors.ts';
import { isWithin } from '../profiles/config/paths.ts';
import { realPath } from './real-path.ts';
import { RegionGlob } from './region-glob.ts';

/** Never writable at the top of the folder, whatever the globs say. */
export const PROTECTED_NAMES = ['.git', '.chimera', '.env'];

export type WriteCheck = { allowed: true; path: string } | { allowed: false; reason: string };

/** Where a worker may write: below `root`, and when there are globs, only where one of them matches. */
export class WriteRegion {
  readonly root: string;
  readonly globs: readonly RegionGlob[];
  readonly #typed: string;

  /** Throws a UsageError for a glob that leads out of `root`. */
  constructor(root: string, globs: readonly string[] = []) {
    this.root = realPath(root);
    this.globs = globs.map((glob) => new RegionGlob(glob));
    this.#typed = globs.join(', ');
  }

  /** Judges the place where a write to `path` would really land. Write to the path that is returned. */
  check(path: string): WriteCheck {
    try {
      const real = realPath(isAbsolute(path) ? path : `${this.root}/${path}`);
      const fault = this.#faultOf(real);
      return fault ? { allowed: false, reason: `${path} ${fault}` } : { allowed: true, path: real };
    } catch (error) {
      return { allowed: false, reason: `${path} cannot be resolved: ${describeError(error)}` };
    }
  }

  #faultOf(real: string): string | null {
    if (!isWithin(this.root, real)) return `is outside the working folder ${this.root}`;
    const inside = relative(this.root, real);
    const guarded = this.#protectedBy(real, inside);
    if (guarded) return `is protected: ${guarded} is never writable`;
    if (this.globs.length > 0 && !this.globs.some((glob) => glob.matches(inside))) {
      return `is outside the write region (${this.#typed})`;
    }
    const stat = statSync(real, { throwIfNoEntry: false });
    return stat?.isFile() && stat.nlink > 1 ? 'is a hard link, so a write would also change a file elsewhere' : null;
  }

  #protectedBy(real: string, inside: string): string | undefined {
    // On macOS `.GIT` is `.git`. A nested repository's config can name programs for git to run, like the top one's.
    const parts = inside.toLowerCase().split(sep);
    if (parts.includes('.git')) return '.git';
    return PROTECTED_NAMES.find((name) => name === parts[0] || isWithin(realPath(join(this.root, name)), real));
  }
}
