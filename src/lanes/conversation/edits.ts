import type { Change } from '../../cohort/conversation/turn-record.ts';
import type { LaneEvent } from '../../events/lane-event.ts';
import type { FilePatch } from '../../events/loop-event.ts';
import { BINARY_DATA, readPatch, SIGNS, splitPatch } from '../../events/patch.ts';
import type { FinishedTurn } from '../../workspace/in-place-turn.ts';
import type { Store } from '../../workspace/store.ts';

const MAX_PATCH_BYTES = 512 * 1024;

/** The patches that a worker's own tools reported with this event. */
export function editsIn(event: LaneEvent): FilePatch[] {
  return (event.type === 'tool_result' && event.data[1].patches) || [];
}

/** How a turn's two snapshots differ, file by file. */
export async function changesOf(store: Store, { before, after, changes }: FinishedTurn): Promise<Change[]> {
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

/**
 * The changes that the tools' own patches did not show: files that a command wrote, and files that it went on to
 * change after a tool had.
 */
export function notYetShown(changes: readonly Change[], shown: readonly FilePatch[]): FilePatch[] {
  const linesShown = new Map<string, Set<string>>();
  for (const { path, patch } of shown) {
    const lines = linesShown.get(path) ?? new Set();
    for (const line of changedLines(patch)) lines.add(line);
    linesShown.set(path, lines);
  }
  return changes
    .filter(({ path, patch }) => {
      const lines = linesShown.get(path);
      return !lines || changedLines(patch).some((line) => !lines.has(line));
    })
    .map(({ path, patch }) => ({ path, patch }));
}

function changedLines(patch: string): string[] {
  return readPatch(patch)
    .flatMap(({ hunks }) => hunks.flatMap(({ lines }) => lines))
    .filter(({ kind }) => kind === 'added' || kind === 'removed')
    .map(({ kind, text }) => SIGNS[kind] + text.replace(/\r$/, ''));
}
