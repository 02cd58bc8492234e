import { type Hunk, notesOn, type PatchedFile, readPatch } from '../../events/patch.ts';
import { FILE_ROLES, fileRole } from '../../report/race/file-role.ts';
import type { FileChange } from '../../workspace/store.ts';

/** A line of a file, on one side of a diff. */
export interface Side {
  number: number;
  text: string;
}

/** A line before and after. It is context when `changed` is false; a side is missing where there is no such line. */
export interface Pair {
  old?: Side;
  new?: Side;
  changed: boolean;
}

export type ReviewedChange = FileChange & { role: (typeof FILE_ROLES)[number] };

export type DiffRow =
  | { kind: 'file'; change: ReviewedChange; ticked?: boolean }
  /** `failure` names a check that failed, and `output` is a line of what it printed. */
  | { kind: 'note' | 'comment' | 'failure' | 'output'; text: string }
  /** The names of two lanes that are side by side. */
  | { kind: 'sides'; left: string; text: string }
  /** `shows` is `both` side by side; a unified diff has a row for each side. */
  | { kind: 'line'; pair: Pair; shows: 'old' | 'new' | 'both'; path: string };

export interface Diff {
  changes: readonly ReviewedChange[];
  /** In the same order as `changes`. They are missing when the patch is too large to show. */
  files: readonly (PatchedFile | undefined)[];
}

/** Source comes first, then tests, then scratch files. `subdir` is the folder in which the race was started. */
export function readDiff(changes: readonly FileChange[], patch: string, subdir = ''): Diff {
  const files = readPatch(patch);
  const inOrder = changes
    .map((change, at) => ({ change: { ...change, role: fileRole(change, subdir) }, file: files[at] }))
    .sort((a, b) => FILE_ROLES.indexOf(a.change.role) - FILE_ROLES.indexOf(b.change.role));
  return { changes: inOrder.map(({ change }) => change), files: inOrder.map(({ file }) => file) };
}

/** Removed lines and the added ones after them are paired in order, as a reader would compare them. */
function pushChange(rows: DiffRow[], removed: Side[], added: Side[], path: string, split: boolean): void {
  const pairs = Array.from({ length: Math.max(removed.length, added.length) }, (_, i) => ({
    old: removed[i],
    new: added[i],
    changed: true,
  }));
  for (const shows of split ? (['both'] as const) : (['old', 'new'] as const)) {
    for (const pair of pairs) if (shows === 'both' || pair[shows]) rows.push({ kind: 'line', pair, shows, path });
  }
  removed.length = added.length = 0;
}

function pushHunk(rows: DiffRow[], { lines }: Hunk, path: string, split: boolean): void {
  const [removed, added]: [Side[], Side[]] = [[], []];
  const unended: string[] = [];
  for (const [i, { kind, text, before, after }] of lines.entries()) {
    const side = (number: number | null): Side => ({ number: number ?? 0, text });
    if (kind === 'removed') removed.push(side(before));
    else if (kind === 'added') added.push(side(after));
    else if (kind === 'remark') unended.push(lines[i - 1]?.kind === 'removed' ? 'old' : 'new');
    else {
      pushChange(rows, removed, added, path, split);
      const pair = { old: side(before), new: side(after), changed: false };
      rows.push({ kind: 'line', pair, shows: split ? 'both' : 'new', path });
    }
  }
  pushChange(rows, removed, added, path, split);
  if (unended.length === 1) rows.push({ kind: 'note', text: `the ${unended[0]} file has no newline at its end` });
}

/** Nothing here is highlighted or wrapped: that waits until a row comes into view. */
export function diffRows({ changes, files }: Diff, split: boolean): DiffRow[] {
  const rows: DiffRow[] = [];
  for (const [at, change] of changes.entries()) {
    const file = files[at];
    const notes = file ? notesOn(file) : [];
    rows.push({ kind: 'file', change }, ...notes.map((text) => ({ kind: 'note', text }) as const));
    for (const [i, hunk] of (file?.hunks ?? []).entries()) {
      if (i > 0) rows.push({ kind: 'note', text: '⋯' });
      pushHunk(rows, hunk, change.path, split);
    }
    rows.push({ kind: 'note', text: '' });
  }
  return rows;
}

export function textOfRow(row: DiffRow): string {
  if (row.kind !== 'line') return row.kind === 'file' ? row.change.path : row.text;
  const { pair, shows } = row;
  if (!pair.changed) return ` ${pair.new?.text}`;
  const sides = [
    shows !== 'new' && pair.old && `-${pair.old.text}`,
    shows !== 'old' && pair.new && `+${pair.new.text}`,
  ];
  return sides.filter(Boolean).join('\n');
}
