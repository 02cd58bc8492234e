import type { Store } from '../store.ts';

/** `tree` with the change from `from` to `to` made in every file that is still as in `from`. */
export async function carry(store: Store, tree: string, from: string, to: string): Promise<string> {
  const [paths, touched] = await Promise.all([store.changedPaths(from, to), store.changedPaths(from, tree)]);
  const [edited, present] = [new Set(touched), new Set(await store.list(to))];
  const edits = paths
    .filter((path) => !edited.has(path))
    .map((path) => ({ path, from: present.has(path) ? to : null }));
  return store.compose(tree, edits);
}
