import type { Theme } from '../theme/theme.ts';
import { joinLines, type Line, overlay, span } from './line.ts';
import { inline } from './markdown.ts';
import { pad, widthOf } from './width.ts';
import { wrap } from './wrap.ts';

const GAP = 3;
/** In a narrower column, most words would be broken. */
const MIN_COLUMN = 8;

/** The line under a table's head, such as `| --- | --: |`. */
export function isTableRule(line: string): boolean {
  return /^[ |:-]+$/.test(line.trimEnd()) && line.includes('|') && line.includes('-');
}

function cellsOf(line: string): string[] {
  return line
    .trim()
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim().replaceAll('\\|', '|'));
}

/** The widest columns give way first. Null if that would make one too narrow. */
function columnWidths(rows: readonly Line[][], width: number): number[] | null {
  const widths: number[] = [];
  for (const row of rows) for (const [x, cell] of row.entries()) widths[x] = Math.max(widths[x] ?? 1, widthOf(cell));
  const room = width - GAP * (widths.length - 1);
  for (let limit = Math.max(room, MIN_COLUMN); limit >= MIN_COLUMN; limit--) {
    const limited = widths.map((cells) => Math.min(cells, limit));
    if (limited.reduce((sum, cells) => sum + cells, 0) <= room) return limited;
  }
  return null;
}

/** Long cells wrap within their columns. Where even that does not fit, each row becomes a list of `head: cell`. */
export function markdownTable(lines: readonly string[], width: number, theme: Theme): Line[] {
  const [first = '', second = '', ...rest] = lines;
  const rule = isTableRule(second) ? cellsOf(second) : null;
  const body = (rule ? rest : lines.slice(1)).map((line) => cellsOf(line).map((cell) => inline(cell, theme)));
  const head = cellsOf(first).map((cell) => overlay(inline(cell, theme), rule ? theme.heading : ''));
  const widths = columnWidths([head, ...body], width);
  if (!widths) {
    const titled = (cell: Line, x: number): Line => (rule && head[x] ? [...head[x], span(': '), ...cell] : cell);
    const records = rule && body.length > 0 ? body.map((row) => row.map(titled)) : [head, ...body];
    return records.flatMap((row) =>
      row.flatMap((cell, x) => wrap(cell, width, { lead: [span(x === 0 ? '• ' : '  ', theme.accent)] })),
    );
  }

  const draw = (row: Line[]): Line[] => {
    const cells = widths.map((cells, x) => wrap(row[x] ?? [], cells));
    return Array.from({ length: Math.max(...cells.map(({ length }) => length)) }, (_, y) => {
      const parts = widths.map((room, x) =>
        pad(cells[x]?.[y] ?? [], room, /^-+:$/.test(rule?.[x] ?? '') ? 'right' : 'left'),
      );
      return joinLines(parts, span(' │ ', theme.border));
    });
  };
  const under = [span(widths.map((cells) => '─'.repeat(cells)).join('─┼─'), theme.border)];
  return [...draw(head), ...(rule ? [under] : []), ...body.flatMap(draw)];
}
