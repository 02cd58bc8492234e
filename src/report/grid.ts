import { textTable } from './table.ts';

/** A table's text, ready to be drawn as text, Markdown or HTML. */
export interface Grid {
  head: string[];
  rows: string[][];
  /** The columns, counted from 0, that hold numbers. */
  right: number[];
  /** The column that is cut short on a narrow page. */
  flexible: number;
}

export function gridText({ head, rows, right, flexible }: Grid): string {
  return rows.length === 0 ? '' : textTable([head, ...rows], { right, flexible });
}
