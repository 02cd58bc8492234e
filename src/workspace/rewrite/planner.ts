import { lstatSync } from 'node:fs';
import { defaultFolderMode, statOf } from '../disk/files.ts';
import { FolderView } from '../disk/folder-view.ts';
import { ancestorsOf, foldersOf, onDisk } from '../git/paths.ts';
import type { Project } from '../project.ts';
import type { Edit } from '../store/tree-output.ts';
import { readCurrent } from './current.ts';
import { CONFLICT, mergeFile } from './merge.ts';
import { ConflictError, type Folder, isSameState, type Plan } from './plan.ts';

/** Works out how to bring `wanted` into the user's files as they are now, or throws a ConflictError. */
export async function planRewrite(project: Project, wanted: readonly Edit[]): Promise<Plan> {
  const current = await readCurrent(
    project,
    wanted.map((edit) => edit.path),
  );
  const edits: Edit[] = [];
  const conflicts: string[] = [];
  for (const edit of wanted) {
    const before = current(edit.path);
    const after = await mergeFile(project.store, edit, before);
    if (after === CONFLICT) conflicts.push(edit.path);
    else if (!isSameState(before, after)) edits.push({ path: edit.path, before, after });
  }
  const view = new FolderView(project.root);
  const removed = removedBy(edits);
  const added = edits.filter((edit) => !edit.before).map((edit) => edit.path);
  const oldFolders = emptiedFolders(added, removed, view);
  conflicts.push(...added.flatMap(obstacleFinder(view, removed, oldFolders)));
  if (conflicts.length > 0) throw new ConflictError(conflicts);
  return { edits, newFolders: missingFolders(added, view), oldFolders };
}

/** The edits that nothing stands in the way of. */
export function withoutObstructed(root: string, edits: readonly Edit[], oldFolders: Folder[]): Edit[] {
  const obstaclesTo = obstacleFinder(new FolderView(root), removedBy(edits), oldFolders);
  return edits.filter((edit) => edit.before || obstaclesTo(edit.path).length === 0);
}

function removedBy(edits: readonly Edit[]): Set<string> {
  return new Set(edits.filter((edit) => !edit.after).map((edit) => edit.path));
}

/** Finds what of the user's is where a new file, or a folder on the way to it, has to be. */
function obstacleFinder(view: FolderView, removed: Set<string>, oldFolders: Folder[]): (path: string) => string[] {
  const leaving = new Set([...removed, ...oldFolders.map(({ path }) => path)].map(caseless));
  return (path) => {
    const blocked = ancestorsOf(path).find((folder) => view.kindOf(folder) && view.kindOf(folder) !== 'folder');
    if (blocked) return removed.has(blocked) ? [] : [blocked];
    if (view.kindOf(path) === 'folder') {
      return everythingIn(path, view).filter((inner) => view.kindOf(inner) !== 'folder' && !removed.has(inner));
    }
    // Where the file system ignores case, `statOf` also finds another spelling. That is no obstacle if it is going.
    const isTaken = view.kindOf(path) || (statOf(onDisk(view.root, path)) && !leaving.has(caseless(path)));
    return isTaken ? [path] : [];
  };
}

function caseless(path: string): string {
  return path.normalize('NFC').toLowerCase();
}

function everythingIn(folder: string, view: FolderView): string[] {
  return view.pathsIn(folder).flatMap((child) => [child, ...everythingIn(child, view)]);
}

function missingFolders(added: string[], view: FolderView): Folder[] {
  const missing = [...foldersOf(added)].filter((path) => view.kindOf(path) !== 'folder');
  return missing.map((path) => ({ path, mode: defaultFolderMode() }));
}

/** The folders that a new file replaces and, as in git, those that lose their last file. */
function emptiedFolders(added: string[], removed: ReadonlySet<string>, view: FolderView): Folder[] {
  const replaced = added.flatMap((path) => [path, ...everythingIn(path, view)]);
  const gone = new Set(replaced.filter((path) => view.kindOf(path) === 'folder'));
  const filled = foldersOf(added);
  const innermostFirst = [...foldersOf(removed)].sort().reverse();
  for (const folder of innermostFirst) {
    if (!filled.has(folder) && view.pathsIn(folder).every((child) => removed.has(child) || gone.has(child)))
      gone.add(folder);
  }
  return [...gone].map((path) => ({ path, mode: lstatSync(onDisk(view.root, path)).mode & 0o7777 }));
}
