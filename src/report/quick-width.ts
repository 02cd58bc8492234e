/** Latin, punctuation, arrows, box drawing and our own marks. */
const ONE_CELL = ' -~\xa0-\xac\xae-\u02ff\u2010-\u2027\u2190-\u22ff\u2500-\u25fc\u2800-\u28ff‹›✓✗★❯';
/** Kana, ideographs and Hangul syllables. */
const TWO_CELLS = '\u3041-\u3096\u30a1-\u30fa\u4e00-\u9fff\uac00-\ud7a3';
const NARROW = new RegExp(`^[${ONE_CELL}]*$`);
const SIMPLE = new RegExp(`^[${ONE_CELL}${TWO_CELLS}]*$`);
const WIDE = new RegExp(`[${TWO_CELLS}]`, 'g');

/** Whether each code unit takes one cell. */
export function isNarrow(text: string): boolean {
  return NARROW.test(text);
}

/** Whether each code unit is a character by itself, so that the text needs no segmenting. */
export function isSimple(text: string): boolean {
  return SIMPLE.test(text);
}

/** The cells that text takes in a terminal, or null if only Unicode's tables can tell. */
export function quickWidth(text: string): number | null {
  return isSimple(text) ? text.length + (text.match(WIDE)?.length ?? 0) : null;
}
