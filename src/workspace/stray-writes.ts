// Chimera cannot stop an external agent or a check from writing to the user's files by absolute path, so it compares
// them before and after, and says what changed.
import { basename, relative } from 'node:path';
import type { Base } from './base.ts';
import { statIfPermitted } from './disk/files.ts';
import { FolderView } from './disk/folder-view.ts';
import { foldersOf, onDisk } from './git/paths.ts';
import { namePaths } from './name-paths.ts';
import type { Project } from './project.ts';
import { TOOL_CACHES } from './snapshot/folder-names.ts';

/** Of each ignored folder this many entries are watched, the shallowest first. */
const MAX_ENTRIES_A_FOLDER = 2000;
const MAX_ENTRIES = 20_000;

/** Gives a warning that names the user's files that have changed since the watch began, or null when none has. */
export type StrayWrites = () => Promise<string | null>;

/** `start` is a snapshot that has just been taken. Ignored files are compared by size, time and mode, and never read. */
export async function watchUserFiles(project: Project, start: Base): Promise<StrayWrites> {
  const files = new Set(await project.store.list(start.tree));
  const folders = foldersOf(files).add('');
  const storage = relative(project.root, project.store.home.storageRoot);
  const isWatched = (path: string): boolean =>
    !files.has(path) && !folders.has(path) && path !== storage && !['.git', ...TOOL_CACHES].includes(basename(path));
  const describe = (view: FolderView, parents: string[]): Map<string, string> =>
    new Map(
      parents
        .flatMap((parent) => view.pathsIn(parent))
        .filter(isWatched)
        .concat('.git/config')
        .map((path) => [path, describeEntry(view, path)]),
    );

  const view = new FolderView(project.root);
  const parents = [
    ...folders,
    '.git/hooks',
    ...foldersToWatch(view, [...describe(view, [...folders]).keys()], isWatched),
  ];
  const before = describe(view, parents);

  return async () => {
    const visible = await project.changedSince(start);
    const named = new Set([...visible, ...foldersOf(visible)]);
    const after = describe(new FolderView(project.root), parents);
    const ignored = [...new Set([...before.keys(), ...after.keys()])].filter(
      (path) => before.get(path) !== after.get(path) && !named.has(path),
    );
    const paths = [...visible, ...ignored];
    if (paths.length === 0) return null;
    return `your own files changed during the race: ${namePaths(paths)}. If that was not you, an agent or a check wrote outside its folder`;
  };
}

function foldersToWatch(view: FolderView, ignored: string[], isWatched: (path: string) => boolean): string[] {
  const isFolder = (path: string): boolean => view.kindOf(path) === 'folder' && isWatched(path);
  const tops = ignored.filter(isFolder);
  const allowance = Math.min(MAX_ENTRIES_A_FOLDER, MAX_ENTRIES / tops.length);
  return tops.flatMap((top) => {
    const [queue, watched] = [[top], [] as string[]];
    let entries = 0;
    for (const folder of queue) {
      if (entries >= allowance) break;
      const inside = view.pathsIn(folder);
      entries += inside.length;
      watched.push(folder);
      for (const path of inside) if (isFolder(path)) queue.push(path);
    }
    return watched;
  });
}

function describeEntry(view: FolderView, path: string): string {
  if (view.kindOf(path) === 'folder') return 'folder';
  const stats = statIfPermitted(onDisk(view.root, path));
  return `${stats?.mode} ${stats?.size} ${stats?.mtimeMs}`;
}
