// A link in a tree may lead out of the lane, and so to the user's files. The folder gets another link in its place,
// or a copy if it stands for a folder of packages. A snapshot of the folder has the original again.
import { mkdirSync, readlinkSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { removeFolder, statIfPermitted } from '../disk/files.ts';
import { FolderView } from '../disk/folder-view.ts';
import { decodePath, encodePath, liesIn, onDisk, parentOf } from '../git/paths.ts';
import { git, orNull } from '../git/run.ts';
import type { Project } from '../project.ts';
import { type FileState, LINK_MODE } from '../store/tree-output.ts';
import type { Link } from '../store.ts';
import { isPackageFolder } from './dependencies.ts';
import { isFolder, leavesFolder, realLocation } from './link-target.ts';

export const redirectSchema = z.object({
  path: z.string(),
  /** The link as the tree has it. */
  blob: z.string(),
  /** Where it leads in the folder. Null where a copy of a folder of packages has taken its place. */
  target: z.string().nullable(),
});

export type Redirect = z.infer<typeof redirectSchema>;

/** The links of `tree` that lead out of the folder. `packages` are those that stand for packages outside the project. */
export async function linksOut({ store, root }: Project, tree: string): Promise<{ links: Link[]; packages: string[] }> {
  const links = (await store.links(tree)).filter(({ path, target }) => leavesFolder(path, target));
  const standsForPackages = (path: string): boolean =>
    isFolder(join(root, path)) && isPackageFolder(join(root, path)) && !liesIn(realLocation(join(root, path)), root);
  return { links, packages: links.map(({ path }) => path).filter(standsForPackages) };
}

export async function writeRedirects(folder: string, redirects: readonly Redirect[]): Promise<void> {
  for (const { path, target } of redirects) {
    if (target === null) continue;
    await removeFolder(onDisk(folder, path));
    mkdirSync(onDisk(folder, parentOf(path)), { recursive: true });
    symlinkSync(encodePath(target), onDisk(folder, path));
  }
}

/** The lane's own git then shows no change there, and `git reset --hard` does not bring the original back. */
export async function hideFromGit(folder: string, redirects: readonly Redirect[]): Promise<void> {
  const view = new FolderView(folder);
  // One at a time and from its own folder, since it may be untracked or belong to a nested repository.
  for (const { path } of redirects.filter((redirect) => view.kindOf(parentOf(redirect.path)) === 'folder')) {
    const place = { cwd: join(folder, parentOf(path)), env: { GIT_CEILING_DIRECTORIES: join(folder, '..') } };
    await orNull(git(['update-index', '--skip-worktree', '--', basename(path)], place));
  }
}

/** What a snapshot holds in place of the redirected links, also of one that has been moved to a path in `changed`. */
export function originalLinks(folder: string, redirects: Redirect[], changed: string[]): Map<string, FileState> {
  const originals = new Map<string, FileState>();
  if (redirects.length === 0) return originals;
  const view = new FolderView(folder);
  const original = ({ blob }: Redirect): FileState => ({ blob, mode: LINK_MODE });
  for (const path of new Set([...changed, ...redirects.map((redirect) => redirect.path)])) {
    if (view.kindOf(path) !== 'link' || !statIfPermitted(onDisk(folder, path))) continue;
    const target = decodePath(readlinkSync(onDisk(folder, path), 'buffer'));
    const alike = redirects.filter((redirect) => redirect.target === target);
    const redirect = alike.find((each) => each.path === path) ?? alike[0];
    if (redirect) originals.set(path, original(redirect));
  }
  for (const redirect of redirects) if (redirect.target === null) originals.set(redirect.path, original(redirect));
  return originals;
}
