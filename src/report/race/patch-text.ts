import { notesOn, type PatchedFile, readPatch, SIGNS } from '../../events/patch.ts';
import { showControls } from '../../events/plain-text.ts';

/** One file of a patch, as a report prints it. */
export interface FileText {
  name: string;
  lines: string[];
  /** How many more lines there were before the patch was shortened. */
  omitted: number;
}

/** A patch file by file, without object ids and binary data. */
export function patchText(patch: string): FileText[] {
  const onOneLine = (text: string): string => showControls(text).replaceAll('\n', '\\n');
  return readPatch(patch).map((file) => {
    const lines = [
      ...[...statusOf(file), ...notesOn(file)].map(onOneLine),
      ...file.hunks.flatMap(({ header, lines }) => [
        header,
        ...lines.map(({ kind, text }) => SIGNS[kind] + text.replace(/\r$/, '')),
      ]),
    ];
    const omitted = Number(lines.at(-1)?.match(/^\\ (\d+) more lines$/)?.[1] ?? 0);
    return { name: onOneLine(file.path), lines: omitted > 0 ? lines.slice(0, -1) : lines, omitted };
  });
}

function statusOf({ oldMode, newMode }: PatchedFile): string[] {
  if (Boolean(oldMode) === Boolean(newMode)) return [];
  return [newMode ? 'new file' : 'deleted'];
}

/** As many whole lines of `lines` as fit into `room` characters. */
export function linesWithin(lines: readonly string[], room: number): string[] {
  let used = 0;
  const firstOut = lines.findIndex((line) => {
    used += line.length + 1;
    return used > room;
  });
  return lines.slice(0, firstOut < 0 ? undefined : firstOut);
}
