import type { FilePatch } from '../../events/loop-event.ts';
import { readPatch, SIGNS } from '../../events/patch.ts';

/**
 * The changes that the tools' own patches did not show: files that a command wrote, and files that it went on to
 * change after a tool had.
 */
export function notYetShown(changes: readonly FilePatch[], shown: readonly FilePatch[]): FilePatch[] {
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
