import type { ChangeWithPatch } from '../../cohort/state/race-event.ts';
import { BINARY_DATA, splitPatch } from '../../events/patch.ts';
import type { FinishedTurn } from '../../workspace/in-place-turn.ts';
import type { Store } from '../../workspace/store.ts';

const MAX_PATCH_BYTES = 512 * 1024;

/** How a turn's two snapshots differ, file by file. */
export async function patchedFiles(store: Store, { before, after, changes }: FinishedTurn): Promise<ChangeWithPatch[]> {
  const patches = changes.length > 0 ? splitPatch(await store.patch(before, after)).map(readablePatch) : [];
  return changes.map((change, at) => ({ ...change, patch: patches[at] ?? '' }));
}

/** One file's patch for a reader: without binary data, and cut short if it is huge. */
export function readablePatch(patch: Buffer): string {
  const binaryAt = patch.indexOf(`\n${BINARY_DATA}\n`);
  if (binaryAt >= 0) return `${patch.subarray(0, binaryAt)}\nBinary files differ\n`;
  if (patch.length <= MAX_PATCH_BYTES) return patch.toString();
  const kept = patch.toString('utf8', 0, MAX_PATCH_BYTES).replace(/\n$/, '');
  return `${kept}\n\\ The patch is cut short: it has ${patch.length} bytes in all\n`;
}
