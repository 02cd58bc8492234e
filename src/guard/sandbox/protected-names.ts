import { cpSync, lstatSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { statOf } from '../../workspace/disk/files.ts';
import { linkTarget } from '../real-path.ts';

const isThere = (path: string): boolean => statOf(path) !== null;

/**
 * A mount protects a file or folder that exists. It cannot stop a command from making `.env` where there was none, or
 * from replacing a link. Call this before a command; the function that it returns takes such changes back and names
 * them. What it takes away is kept in `quarantine`, since the user may have made it in that same moment.
 */
export function watchProtectedNames(root: string, names: readonly string[], quarantine: string): () => string[] {
  const unmounted = names
    .map((name) => ({ name, path: join(root, name) }))
    .map((entry) => ({ ...entry, target: linkTarget(entry.path) }))
    .filter(({ path, target }) => target !== null || !isThere(path));

  return () => {
    const changed = unmounted.filter(({ path, target }) =>
      target === null ? isThere(path) : linkTarget(path) !== target,
    );
    for (const { name, path, target } of changed) {
      if (isThere(path)) setAside(path, name, quarantine);
      if (target !== null) symlinkSync(target, path);
    }
    return changed.map(({ name }) => name);
  };
}

function setAside(path: string, name: string, quarantine: string): void {
  mkdirSync(quarantine, { recursive: true });
  const isCopyable = (source: string): boolean => !lstatSync(source).isFIFO() && !lstatSync(source).isSocket();
  const copy = join(mkdtempSync(join(quarantine, `${new Date().toISOString().slice(0, 10)}-`)), name);
  cpSync(path, copy, { recursive: true, verbatimSymlinks: true, filter: isCopyable });
  rmSync(path, { recursive: true, force: true });
}
