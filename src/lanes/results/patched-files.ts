import type { ChangeWithPatch } from '../../cohort/state/race-event.ts';
import { BINARY_DATA, splitPatch } from '../../events/patch.ts';
import type { Chunks } from '../../process/mask-stream.ts';
import type { FinishedTurn } from '../../workspace/in-place-turn.ts';
import { shortenPatch } from '../../workspace/store/shorten-patch.ts';
import type { Store } from '../../workspace/store.ts';

/** How a turn's two snapshots differ, file by file. */
export async function patchedFiles(store: Store, { before, after, changes }: FinishedTurn): Promise<ChangeWithPatch[]> {
  const patches = changes.length > 0 ? splitPatch(await readablePatch(store.streamPatch(before, after))) : [];
  return changes.map((change, at) => ({ ...change, patch: patches[at] ?? '' }));
}

/** A patch of any size for a reader: without binary data, and cut short where it is huge. */
export async function readablePatch(patch: Chunks): Promise<string> {
  return (await shortenPatch(patch)).replaceAll(`\n${BINARY_DATA}\n`, '\nBinary files differ\n');
}
