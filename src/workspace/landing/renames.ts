import type { Project } from '../project.ts';
import { readCurrent } from '../rewrite/current.ts';
import { CONFLICT, mergeFile } from '../rewrite/merge.ts';
import type { Edit } from '../store/tree-output.ts';
import type { Store } from '../store.ts';

/** Restates the edits from `from` to `to` so that an edit on one side follows a rename on the other. */
export async function followRenames(project: Project, from: string, to: string, edits: Edit[]): Promise<Edit[]> {
  const { store } = project;
  const byPath = new Map(edits.map((edit) => [edit.path, edit]));
  const current = await readCurrent(
    project,
    edits.filter((edit) => edit.before).map((edit) => edit.path),
  );

  for (const [oldPath, path] of await renamesBetween(store, from, to)) {
    const [removal, addition, mine] = [byPath.get(oldPath), byPath.get(path), current(oldPath)];
    if (!removal || !addition || !mine) continue;
    const merged = await mergeFile(store, { before: removal.before, after: addition.after }, mine);
    if (merged === CONFLICT) continue;
    byPath.set(oldPath, { ...removal, before: mine }).set(path, { ...addition, after: merged });
  }

  const editsToMissing = edits.filter(({ path, before, after }) => before && after && !current(path));
  if (editsToMissing.length === 0) return [...byPath.values()];
  const usersRenames = await renamesBetween(store, from, await project.capture((await project.list()).files));
  for (const edit of editsToMissing) {
    const path = usersRenames.get(edit.path);
    if (path && !byPath.has(path)) byPath.set(path, { ...edit, path }).delete(edit.path);
  }
  return [...byPath.values()];
}

async function renamesBetween(store: Store, from: string, to: string): Promise<Map<string, string>> {
  return new Map((await store.changes(from, to)).flatMap(({ oldPath, path }) => (oldPath ? [[oldPath, path]] : [])));
}
