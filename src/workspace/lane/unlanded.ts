import { orNull } from '../git/run.ts';
import { markOf } from '../landing/landed.ts';
import { isSameState } from '../rewrite/plan.ts';
import type { TreePair } from '../store/patches.ts';
import type { Edit } from '../store/tree-output.ts';
import type { Store } from '../store.ts';

/**
 * Whether `steps`, the edits of one lane from the oldest on, made a version of a file that is not among what has
 * been landed from `source` ("<cohort>/<lane>"). A version that a later step edited further does not count.
 */
export async function hasUnlanded(store: Store, source: string, base: string, steps: TreePair[]): Promise<boolean> {
  if (steps.length === 0) return false;
  let versions: Edit[] = [];
  for (const { from, to } of steps) {
    // A tree that is no lane's result any more may have been collected.
    const edits = (await orNull(store.edits(from, to))) ?? (await orNull(store.edits(base, to)));
    if (!edits) return true;
    const replaced = new Map(edits.map(({ path, before }) => [path, before]));
    versions = [
      ...versions.filter(({ path, after }) => !replaced.has(path) || !isSameState(replaced.get(path) ?? null, after)),
      ...edits,
    ];
  }
  const landed = await store.files(markOf(store, source) ?? base);
  return versions.some(({ path, after }) => !isSameState(landed.get(path) ?? null, after));
}
