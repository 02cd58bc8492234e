import { statIfPermitted } from '../disk/files.ts';
import { ancestorsOf, foldersOf, onDisk } from '../git/paths.ts';
import type { Store } from '../store.ts';

export const MAX_RESULT_MIB = 256;
const MAX_RESULT_BYTES = MAX_RESULT_MIB * 1024 * 1024;

/**
 * What to leave out of a result so that its new and changed files fit the limit, the largest first. A new folder
 * goes or stays whole. Nothing is read but sizes.
 */
export async function overLimit(store: Store, base: string, folder: string, changed: string[]): Promise<string[]> {
  const sizes = changed.map((path) => ({ path, size: statIfPermitted(onDisk(folder, path))?.size ?? 0 }));
  const sum = (values: number[]): number => values.reduce((total, size) => total + size, 0);
  if (sum(sizes.map(({ size }) => size)) <= MAX_RESULT_BYTES) return [];

  const baseSizes = await store.sizes(base);
  const baseFolders = foldersOf(baseSizes.keys());
  const parts = new Map<string, number>();
  // `changed` also has files that were only touched, so one of the same size as in the base is not counted.
  for (const { path, size } of sizes.filter((file) => file.size !== baseSizes.get(file.path))) {
    const part = ancestorsOf(path).findLast((above) => !baseFolders.has(above)) ?? path;
    parts.set(part, (parts.get(part) ?? 0) + size);
  }
  const leftOut: string[] = [];
  let total = sum([...parts.values()]);
  for (const [part, size] of [...parts].sort(([, one], [, other]) => other - one)) {
    if (total <= MAX_RESULT_BYTES) break;
    leftOut.push(part);
    total -= size;
  }
  return leftOut;
}
