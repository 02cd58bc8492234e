// How a lane's folder becomes its result.
import { constants } from 'node:fs';
import { basename } from 'node:path';
import type { Base } from '../base.ts';
import { isPermitted, statIfPermitted } from '../disk/files.ts';
import { ancestorsOf, foldersOf, liesInAny, onDisk, parentOf } from '../git/paths.ts';
import { namePaths } from '../name-paths.ts';
import type { Project } from '../project.ts';
import type { FolderIndex } from '../snapshot/folder-index.ts';
import { DEPENDENCY_FOLDERS } from '../snapshot/folder-names.ts';
import { ignoreRules, listWorked } from '../snapshot/listing.ts';
import type { FileState } from '../store/tree-output.ts';
import type { Store } from '../store.ts';
import { withoutCopies } from './dependencies.ts';
import { originalLinks, type Redirect } from './redirects.ts';
import { MAX_RESULT_MIB, overLimit } from './result-limit.ts';

export interface Capture {
  tree: string;
  /** Whether `tree` has all of the lane's work. If not, the folder must be kept. */
  isWhole: boolean;
  /** What the user must know before they land it. */
  warnings: string[];
}

export interface Worked {
  folder: string;
  base: Base;
  index: FolderIndex;
  /** The ignored paths that were copied in. */
  copied: readonly string[];
  redirects: Redirect[];
}

const canEnter = (folder: string | Buffer): boolean => isPermitted(folder, constants.R_OK | constants.X_OK);

/** What cannot be read stays as the tree `saved` has it, and what is over the limit as the base has it. */
export async function captureResult(project: Project, worked: Worked, saved: string): Promise<Capture> {
  const { store, repository, root } = project;
  const { folder, base, index, copied, redirects } = worked;
  if (!canEnter(folder)) return { tree: saved, isWhole: false, warnings: [unreadableWarning([folder])] };

  const inBase = await store.list(base.tree);
  const nested = (base.nested ?? []).map(({ path }) => path);
  const [listing, touched] = await Promise.all([
    listWorked(store, folder, ignoreRules(repository), inBase, nested),
    index.mayDifferFrom(base.tree),
  ]);
  const packages = new Set(redirects.filter(({ target }) => target === null).map(({ path }) => path));
  const files = withoutCopies(listing.files, copied, root).filter((path) => !liesInAny(path, packages));
  const known = new Set(inBase);
  const changed = files.filter((path) => !known.has(path) || (touched?.has(path) ?? true));
  const tooLarge = new Set(await overLimit(store, base.tree, folder, changed));
  const stored = await index.captureReadable(files.filter((path) => !liesInAny(path, tooLarge)));
  const closed = [...listing.unreadable, ...closedFolders(folder, inBase, files)];
  const unreadable = new Set([...closed, ...stored.unreadable]);

  const kept = new Map([
    ...originalLinks(folder, redirects, changed),
    ...(await filesUnder(store, saved, unreadable)),
    ...(await filesUnder(store, base.tree, tooLarge)),
  ]);
  const installed = newPackageFolders(changed, inBase).filter((path) => !liesInAny(path, tooLarge));
  const warnings = [
    unreadable.size > 0 && unreadableWarning([...unreadable].sort()),
    tooLarge.size > 0 &&
      `its new and changed files are over the limit of ${MAX_RESULT_MIB} MiB, so its result leaves out ${namePaths([...tooLarge])}. They are still in ${folder}`,
    installed.length > 0 &&
      `its result holds installed packages that no .gitignore names, and they would be landed: ${namePaths(installed)}`,
  ];
  return {
    tree: kept.size > 0 ? await store.build(stored.tree, kept) : stored.tree,
    isWhole: unreadable.size + tooLarge.size === 0,
    warnings: warnings.filter((warning) => warning !== false),
  };
}

function unreadableWarning(paths: string[]): string {
  return `cannot read ${namePaths(paths)}, so its result leaves those as they were. To include them, run \`chmod -R u+rX .\` in its folder`;
}

/** The folders that cannot be entered and hide files of the base. Git reports no such folder if it is ignored. */
function closedFolders(folder: string, inBase: string[], found: string[]): string[] {
  const present = new Set(found);
  const isClosed = (path: string): boolean =>
    statIfPermitted(onDisk(folder, path))?.isDirectory() === true && !canEnter(onDisk(folder, path));
  return [...foldersOf(inBase.filter((path) => !present.has(path)))].filter(isClosed);
}

async function filesUnder(store: Store, tree: string, places: Set<string>): Promise<[string, FileState][]> {
  return places.size === 0 ? [] : [...(await store.files(tree))].filter(([path]) => liesInAny(path, places));
}

function newPackageFolders(changed: string[], inBase: string[]): string[] {
  const environments = changed.filter((path) => basename(path) === 'pyvenv.cfg').map(parentOf);
  const named = [...foldersOf(changed)].filter((path) => DEPENDENCY_FOLDERS.includes(basename(path)));
  const found = new Set([...environments.filter(Boolean), ...named]);
  const old = found.size > 0 ? foldersOf(inBase) : found;
  return [...found].filter((path) => !old.has(path) && !ancestorsOf(path).some((above) => found.has(above)));
}
