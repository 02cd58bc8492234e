import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readTextFile } from '../../profiles/config/text-file.ts';
import { statIfPermitted } from '../disk/files.ts';
import { FolderView } from '../disk/folder-view.ts';
import { ancestorsOf, foldersOf, liesIn, liesInAny, onDisk, parentOf } from '../git/paths.ts';
import type { Project } from '../project.ts';
import { DEPENDENCIES_IF_IGNORED, DEPENDENCY_FOLDERS } from '../snapshot/folder-names.ts';
import { lookThrough } from '../snapshot/listing.ts';
import { agentFilesAmong } from './agent-files.ts';

const NAMES = new Set([...DEPENDENCY_FOLDERS, ...DEPENDENCIES_IF_IGNORED]);

/** A virtual environment may have any name. */
export function isPackageFolder(folder: string): boolean {
  return NAMES.has(basename(folder)) || existsSync(join(folder, 'pyvenv.cfg'));
}

export interface Wanted {
  /** The snapshot's files. What it lacks is ignored, and only that is copied. */
  files: readonly string[];
  /** Patterns as in .gitignore. */
  copy: readonly string[];
  /** Also the agents' own instructions and settings. */
  forAgents?: boolean;
}

/** The ignored paths of `folder` that its tests need: installed packages, and what `copy` and .worktreeinclude name. */
export async function findDependencies(
  project: Project,
  folder: string,
  { files, copy, forAgents }: Wanted,
): Promise<string[]> {
  const known = new Set(files);
  const folders = foldersOf(files);
  const isOutside = (path: string): boolean => !known.has(path) && !folders.has(path);
  const view = new FolderView(folder);
  // Where a folder such as .yarn is partly tracked, its ignored parts count.
  const holdsPackages = (path: string): boolean =>
    NAMES.has(basename(parentOf(path))) || isPackageFolder(join(folder, path));
  const ignored = ['', ...folders].flatMap((parent) => view.pathsIn(parent)).filter(isOutside);
  const found = new Set([
    ...ignored.filter(holdsPackages),
    ...(forAgents ? agentFilesAmong(ignored, view) : []),
    ...(await namedPaths(project, folder, copy, known)).filter(isOutside),
  ]);
  const holdsStorage = (path: string): boolean => liesIn(project.store.home.storageRoot, join(folder, path));
  return [...found].filter((path) => !ancestorsOf(path).some((above) => found.has(above)) && !holdsStorage(path));
}

/**
 * What was copied in is never a lane's work, also when the agent takes it off .gitignore: it may be a secret. A file
 * that the agent adds to a copied folder is, unless that folder holds packages.
 */
export function withoutCopies(files: string[], copied: readonly string[], root: string): string[] {
  const all = new Set(copied);
  const packages = new Set(copied.filter((path) => DEPENDENCY_FOLDERS.includes(basename(path))));
  const isCopy = (file: string): boolean => liesInAny(file, packages) || statIfPermitted(onDisk(root, file)) !== null;
  return files.filter((file) => !(liesInAny(file, all) && isCopy(file)));
}

async function namedPaths(
  project: Project,
  folder: string,
  copy: readonly string[],
  known: Set<string>,
): Promise<string[]> {
  const include = join(project.root, '.worktreeinclude');
  // Git would take a list saved as UTF-16 for one that names nothing.
  const isListed = existsSync(include) && readTextFile(include) !== '';
  const patterns = [
    ...(isListed ? [`--exclude-from=${include}`] : []),
    ...copy.map((pattern) => `--exclude=${pattern.replace(/^\.\//, '/')}`),
  ];
  if (patterns.length === 0) return [];
  const matches = await lookThrough(project.store, folder, ['--ignored', ...patterns]);
  return matches.map((path) => path.replace(/\/$/, '')).filter((path) => !liesInAny(path, known));
}
