import { isAbsolute, join, relative } from 'node:path';
import { UsageError } from '../../events/errors.ts';
import { liesIn, liesInAny } from '../git/paths.ts';
import { namePaths } from '../name-paths.ts';
import type { Project } from '../project.ts';
import type { Edit } from '../store/tree-output.ts';
import type { FileChange, Store } from '../store.ts';

/** Each name is a file or a folder, from the start folder or else from the project's top. */
export interface PathChoice {
  only?: readonly string[];
  except?: readonly string[];
}

export type Selection = (path: string) => boolean;

const pathsIn = ({ path, oldPath }: FileChange): string[] => (oldPath ? [oldPath, path] : [path]);

/** Says which of a lane's changed paths are chosen. Either name of a renamed file stands for the whole rename. */
export async function selector(
  project: Project,
  { base, tree, only = [], except = [] }: PathChoice & { base: { tree: string }; tree: string },
): Promise<Selection> {
  if (only.length + except.length === 0) return () => true;
  const changes = await project.store.changes(base.tree, tree);
  const [isWanted, isLeftOut] = [namedBy(project, changes, only), namedBy(project, changes, except)];
  const isChosen: Selection = (path) => (only.length === 0 || isWanted(path)) && !isLeftOut(path);
  if (changes.some(({ path }) => isChosen(path))) return isChosen;
  throw new UsageError('every file is left out, so there is nothing to land');
}

function namedBy(project: Project, changes: FileChange[], names: readonly string[]): Selection {
  const changed = changes.flatMap(pathsIn);
  const resolveName = (name: string): string => {
    const readings = isAbsolute(name) ? [name] : [project.subdir, ''].map((from) => join(project.root, from, name));
    const place = readings
      .map((reading) => relative(project.root, reading))
      .find((candidate) => changed.some((path) => liesIn(path, candidate)));
    if (place !== undefined) return place;
    throw new UsageError(`the lane did not change ${name}`, [`it changed: ${namePaths(changed) || 'nothing'}`]);
  };
  const places = new Set(names.map(resolveName));
  const named = changes.filter((change) => pathsIn(change).some((path) => liesInAny(path, places)));
  for (const path of named.flatMap(pathsIn)) places.add(path);
  return (path) => places.has('') || liesInAny(path, places);
}

/** The chosen ones of the edits between two trees, and `from` with those made. */
export async function chosenChange(
  store: Store,
  from: string,
  tree: string,
  isChosen: Selection,
): Promise<{ edits: Edit[]; to: string }> {
  const edits = (await store.edits(from, tree)).filter((edit) => isChosen(edit.path));
  return { edits, to: await store.build(from, new Map(edits.map((edit) => [edit.path, edit.after]))) };
}
