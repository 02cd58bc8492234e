import { existsSync } from 'node:fs';
import type { Base } from './base.ts';
import { orNull } from './git/run.ts';
import type { Project } from './project.ts';

export interface SavedResult {
  /** The name that it is pinned under. */
  name: string;
  tree: string;
  /** Holds the patch that leads to it from the base. */
  patchFile: string;
}

/**
 * If the store has lost objects since `owner` pinned its trees, makes those trees again: the base from the user's
 * files and commit, and each result from its patch. An id is a hash of the content, so what comes back is exact.
 */
export async function restoreTrees(project: Project, owner: string, base: Base, results: SavedResult[]): Promise<void> {
  const { store } = project;
  if (await store.isPinSound(owner, 'base')) return;
  if (!(await store.has(base.tree))) {
    if (base.head) await orNull(store.copyTree(base.head));
    if (existsSync(project.root)) await project.snapshot();
    if (!(await store.has(base.tree))) return;
  }
  for (const { name, tree, patchFile } of results) {
    if (!(await store.has(tree)) && existsSync(patchFile)) await orNull(store.applyPatchFile(base.tree, patchFile));
    if (await store.has(tree)) await store.pin(owner, name, tree);
  }
  await store.pin(owner, 'base', base.tree);
}
