// What a review adds to the rows of a diff: failed checks above it, and ticks and comments within it.
import type { LineComment } from '../../cohort/state/race-event.ts';
import { SINCE_REVIEW } from '../../cohort/state/race-state.ts';
import type { ShownFailure } from '../../report/race/failed-checks.ts';
import type { FileChange } from '../../workspace/store.ts';
import type { DiffRow } from './diff-rows.ts';

export type LinePlace = Pick<LineComment, 'lane' | 'path' | 'line' | 'side'>;

export interface Marks {
  lane: string;
  /** Another lane, SINCE_REVIEW, or undefined for the base. */
  against: string | undefined;
  failures: ShownFailure[];
  comments: readonly LineComment[];
  ticked: readonly string[];
}

export interface MarkedRows {
  rows: DiffRow[];
  /** For each row, the index that it has without marks, or that of the row which it follows. */
  origins: number[];
  /** Each line that can take a comment, in order, and its row. */
  places: { place: LinePlace; index: number }[];
}

export function isSamePlace(one: LinePlace, other: LinePlace): boolean {
  return one.line === other.line && one.path === other.path && one.lane === other.lane && one.side === other.side;
}

/** A line that has gone since the last review is in no result any more, so it takes no comment. */
function placesOn(
  { pair, shows }: DiffRow & { kind: 'line' },
  change: FileChange,
  { lane, against }: Marks,
): LinePlace[] {
  const places: LinePlace[] = [];
  if (pair.old && pair.changed && shows !== 'new' && against !== SINCE_REVIEW) {
    const path = change.oldPath ?? change.path;
    places.push({ lane: against ?? lane, path, line: pair.old.number, side: against ? 'new' : 'old' });
  }
  if (pair.new && shows !== 'old') places.push({ lane, path: change.path, line: pair.new.number, side: 'new' });
  return places;
}

export function withMarks(plain: readonly DiffRow[], marks: Marks, split: boolean): MarkedRows {
  const { lane, against, failures, comments, ticked } = marks;
  const rows = failures.flatMap(({ who, command, lines }): DiffRow[] => [
    { kind: 'failure', text: `${who} ${command}` },
    ...lines.map((text) => ({ kind: 'output', text }) as const),
  ]);
  const marked: MarkedRows = { rows, origins: rows.map(() => 0), places: [] };
  let change: FileChange | undefined;
  for (const [origin, row] of plain.entries()) {
    if (row.kind === 'file') {
      change = row.change;
      rows.push({ ...row, ticked: ticked.includes(change.path) });
      if (split && against && against !== SINCE_REVIEW) rows.push({ kind: 'sides', text: lane, left: against });
    } else rows.push(row);
    const index = rows.length - 1;
    for (const place of row.kind === 'line' && change ? placesOn(row, change, marks) : []) {
      marked.places.push({ place, index });
      for (const { text } of comments.filter((comment) => isSamePlace(comment, place))) {
        rows.push({ kind: 'comment', text: `to ${place.lane}: ${text}` });
      }
    }
    while (marked.origins.length < rows.length) marked.origins.push(origin);
  }
  return marked;
}
