// How much room text takes in a terminal.
import stringWidth from 'string-width';
import { isNarrow, isSimple, quickWidth } from './quick-width.ts';

/** No ordinary character has more code units than this. Segmenting is slower than linear, so its input is cut first. */
const UNITS_A_CELL = 8;
const MAX_REMEMBERED = 10_000;

const remembered = new Map<string, number>();
let segmenter: Intl.Segmenter | undefined;

/** What a reader sees as single characters. */
export function graphemes(text: string): Intl.Segments {
  segmenter ??= new Intl.Segmenter();
  return segmenter.segment(text);
}

function unitsOf(text: string): { segment: string; index: number }[] {
  return text.split('').map((segment, index) => ({ segment, index }));
}

function cellsOfGrapheme(grapheme: string): number {
  const cells = remembered.get(grapheme) ?? stringWidth(grapheme);
  if (remembered.size < MAX_REMEMBERED) remembered.set(grapheme, cells);
  return cells;
}

export function cellsOf(text: string): number {
  const quick = quickWidth(text);
  if (quick !== null) return quick;
  let cells = 0;
  for (const { segment } of graphemes(text)) cells += cellsOfGrapheme(segment);
  return cells;
}

/** How many code units from the start of `text` fit in `width` cells. */
export function fit(text: string, width: number): number {
  if (width < 1) return 0;
  if (isNarrow(text.slice(0, width + 1))) return Math.min(text.length, width);
  const head = text.slice(0, (width + 2) * UNITS_A_CELL);
  let cells = 0;
  for (const { segment, index } of isSimple(head) ? unitsOf(head) : graphemes(head)) {
    cells += cellsOfGrapheme(segment);
    if (cells > width) return index;
  }
  return head.length;
}
