import { plainText } from '../../events/plain-text.ts';
import type { Size } from '../terminal/frame.ts';
import type { Mouse } from '../terminal/input.ts';
import { styled } from '../text/line.ts';
import { type DisplayOptions, type Document, textsOf } from './document.ts';
import { RowCache } from './row-cache.ts';

const WHEEL_ROWS = 3;
const MATCH_MARGIN = 2;

interface Position {
  index: number;
  row: number;
}

/** A window on a document. Its cost follows the rows on screen, never the document's length. */
export class Viewport<Item extends object> {
  readonly document: Document<Item>;
  /** Marked wherever it shows. In lower case. */
  query = '';
  /** Null while the window follows the document's end. */
  #top: Position | null;
  #cache: RowCache<Item> | undefined;
  #height = 1;
  /** The item on each row of the last drawing. */
  #shown: number[] = [];
  #pressed: number | null = null;
  #selection: [from: number, to: number] | null = null;

  constructor(document: Document<Item>, start: 'top' | 'end') {
    this.document = document;
    this.#top = start === 'top' ? { index: document.first, row: 0 } : null;
  }

  get following(): boolean {
    return this.#top === null;
  }

  get topIndex(): number {
    return this.#top?.index ?? this.#shown[0] ?? this.document.first;
  }

  /** How much of the document lies above the window's last row, from 0 to 1. */
  get progress(): number {
    const { first, end } = this.document;
    return end > first ? ((this.#shown.at(-1) ?? end - 1) + 1 - first) / (end - first) : 1;
  }

  get selectedText(): string | null {
    return this.#selection && textsOf(this.document, this.#selection[0], this.#selection[1] + 1).join('\n');
  }

  get text(): string {
    return textsOf(this.document).join('\n');
  }

  /** The items that hold the query. */
  matches(): number[] {
    const { first } = this.document;
    return textsOf(this.document).flatMap((text, i) => (text.toLowerCase().includes(this.query) ? first + i : []));
  }

  /** Exactly `height` rows. */
  draw({ width, height }: Size, display: DisplayOptions): string[] {
    this.document.layOut?.(width);
    const known = this.#cache;
    const fits = known?.width === width && known.display === display && known.query === this.query;
    if (!fits) this.#cache = new RowCache(this.document, width, display, this.query);
    this.#cache?.startAt(this.document.first);
    this.#height = height;
    const top = this.#top ?? this.#lastPage();
    const rows: string[] = [];
    this.#shown = [];
    const { first, end } = this.document;
    for (let index = Math.max(first, top.index); index < end && rows.length < height; index++) {
      const own = this.#rowsAt(index);
      const selected = this.#selection && index >= this.#selection[0] && index <= this.#selection[1];
      for (let row = index === top.index ? top.row : 0; row < own.length && rows.length < height; row++) {
        const text = own[row] ?? '';
        rows.push(selected ? styled(plainText(text) || ' ', display.theme.selected) : text);
        this.#shown.push(index);
      }
    }
    while (rows.length < height) rows.push('');
    return rows;
  }

  scrollBy(rows: number): void {
    const last = this.#lastPage();
    const top = this.#moved(this.#top ?? last, rows);
    const atEnd = top.index > last.index || (top.index === last.index && top.row >= last.row);
    this.#top = atEnd ? null : top;
  }

  scrollPages(pages: number): void {
    this.scrollBy(pages * Math.max(1, this.#height - 2));
  }

  /** Puts an item on the first row. */
  show(index: number): void {
    this.#top = { index, row: 0 };
  }

  /** Brings the row of an item that holds the query into view, with a little above it. */
  showMatch(index: number): void {
    const row = this.#rowsAt(index).findIndex((text) => plainText(text).toLowerCase().includes(this.query));
    this.#top = this.#moved({ index, row: Math.max(0, row) }, -MATCH_MARGIN);
  }

  follow(): void {
    this.#top = null;
    this.#selection = null;
  }

  get pressed(): number | null {
    return this.#pressed;
  }

  shows(index: number): boolean {
    return index >= (this.#shown[0] ?? 0) && index <= (this.#shown.at(-1) ?? -1);
  }

  /** Selects one item, or none. If it is newly selected and not well within the window, it is brought to the middle. */
  select(index: number | null): void {
    const isNew = index !== this.#selection?.[0];
    this.#selection = index === null ? null : [index, index];
    if (index === null || !isNew || (this.shows(index) && index < (this.#shown.at(-4) ?? 0))) return;
    this.#top = this.#moved({ index, row: 0 }, -Math.floor((this.#height - 3) / 2));
  }

  indexOnRow(y: number): number | undefined {
    return this.#shown[y];
  }

  /** The wheel scrolls, and a drag selects whole items. */
  onMouse({ action, y }: Mouse): void {
    const index = this.#shown[y] ?? this.#shown.at(-1) ?? 0;
    const from = this.#pressed ?? index;
    if (action === 'press') [this.#pressed, this.#selection] = [index, null];
    else if (action === 'drag') this.#selection = [Math.min(from, index), Math.max(from, index)];
    else this.scrollBy(action === 'wheel-up' ? -WHEEL_ROWS : WHEEL_ROWS);
  }

  #rowsAt(index: number): readonly string[] {
    return this.#cache?.rowsAt(index) ?? [];
  }

  #lastPage(): Position {
    return this.#moved({ index: this.document.end, row: 0 }, -this.#height);
  }

  #moved(from: Position, rows: number): Position {
    const { first, end } = this.document;
    let index = Math.max(first, from.index);
    let row = from.row + rows;
    while (row < 0 && index > first) row += this.#rowsAt(--index).length;
    while (index < end && row >= this.#rowsAt(index).length) row -= this.#rowsAt(index++).length;
    return { index, row: Math.max(0, row) };
  }
}
