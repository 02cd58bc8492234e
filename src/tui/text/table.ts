import { joinLines, type Line, span } from './line.ts';
import { clip, pad, widthOf } from './width.ts';

const GAP = 2;

/** Lines up cells in columns. Where they do not fit, the widest column gives way. */
export function table(rows: readonly Line[][], width: number): Line[] {
  const widths: number[] = [];
  for (const row of rows) for (const [i, cell] of row.entries()) widths[i] = Math.max(widths[i] ?? 1, widthOf(cell));
  const room = Math.max(widths.length, width - GAP * (widths.length - 1));
  let limit = room;
  while (widths.reduce((sum, cells) => sum + Math.min(cells, limit), 0) > room) limit--;
  return rows.map((row) => {
    const cells = row.map((cell, i) => pad(cell, Math.min(widths[i] ?? 1, limit)));
    return clip(joinLines(cells, span(' '.repeat(GAP))), width);
  });
}
