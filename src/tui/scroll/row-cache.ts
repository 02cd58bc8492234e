import { type Line, overlay, paint, textOf } from '../text/line.ts';
import type { DisplayOptions, Document } from './document.ts';

const MAX_ITEMS = 400;
const NO_ROWS: readonly string[] = [];

function markMatches(line: Line, query: string, display: DisplayOptions): Line {
  const text = textOf(line).toLowerCase();
  let marked = line;
  for (let at = text.indexOf(query); at >= 0; at = text.indexOf(query, at + query.length)) {
    marked = overlay(marked, display.theme.match, at, at + query.length);
  }
  return marked;
}

/** A document's painted rows for one width, one set of display options and one search. */
export class RowCache<Item extends object> {
  readonly document: Document<Item>;
  readonly width: number;
  readonly display: DisplayOptions;
  readonly query: string;
  readonly #painted = new Map<number, { item: Item; rows: readonly string[] }>();
  #first = 0;

  constructor(document: Document<Item>, width: number, display: DisplayOptions, query: string) {
    this.document = document;
    this.width = width;
    this.display = display;
    this.query = query;
  }

  /** An item's text may be a slice that keeps a whole flood of output in memory, so those that are gone are let go. */
  startAt(first: number): void {
    if (first === this.#first) return;
    this.#first = first;
    this.#painted.clear();
  }

  rowsAt(index: number): readonly string[] {
    const item = this.document.at(index);
    if (!item) return NO_ROWS;
    const known = this.#painted.get(index);
    if (known?.item === item) return known.rows;
    const lines = this.document.draw(item, this.width, this.display);
    if (lines.length === 0) return NO_ROWS;
    const rows = lines.map((line) => paint(this.query ? markMatches(line, this.query, this.display) : line));
    if (this.#painted.size >= MAX_ITEMS) this.#painted.clear();
    this.#painted.set(index, { item, rows });
    return rows;
  }
}
