import { isAbsolute, join, relative } from 'node:path';
import { UsageError } from '../../events/errors.ts';
import { liesIn, liesInAny } from '../git/paths.ts';
import type { Project } from '../project.ts';
import { nameFiles } from '../rewrite/plan.ts';
import type { FileChange } from '../store.ts';

export type Selection = (path: string) => boolean;

const pathsIn = ({ path, oldPath }: FileChange): string[] => (oldPath ? [oldPath, path] : [path]);

/**
 * Says which paths `--only` chooses. A name is a file or a folder, from the start folder or else from the project's
 * top. Either name of a renamed file chooses the whole rename.
 */
export function selector(project: Project, changes: FileChange[], only: readonly string[] = []): Selection {
  const changed = changes.flatMap(pathsIn);
  const resolveName = (name: string): string => {
    const readings = isAbsolute(name) ? [name] : [project.subdir, ''].map((from) => join(project.root, from, name));
    const place = readings
      .map((reading) => relative(project.root, reading))
      .find((candidate) => changed.some((path) => liesIn(path, candidate)));
    if (place !== undefined) return place;
    throw new UsageError(`the lane did not change ${name}`, [`it changed: ${nameFiles(changed) || 'nothing'}`]);
  };
  const places = new Set(only.map(resolveName));
  const chosen = changes.filter((change) => pathsIn(change).some((path) => liesInAny(path, places)));
  for (const path of chosen.flatMap(pathsIn)) places.add(path);
  return (path) => only.length === 0 || places.has('') || liesInAny(path, places);
}
