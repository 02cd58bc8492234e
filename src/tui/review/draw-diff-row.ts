import { diffWordsWithSpace } from 'diff';
import type { DisplayOptions } from '../scroll/document.ts';
import { highlight, languageOf } from '../text/highlight.ts';
import { blend, type Line, overlay, span } from '../text/line.ts';
import { safeCode, safeLines } from '../text/safe.ts';
import { clip, pad, widthOf } from '../text/width.ts';
import { wrap } from '../text/wrap.ts';
import { changeCounts } from '../theme/styles.ts';
import type { DiffRow, Pair } from './diff-rows.ts';

const MAX_LINE_CHARS = 4000;
const MAX_WORD_EDITS = 40;
/** Lines that share less than this are different lines, and marking their words would only be noise. */
const MIN_SHARED = 0.4;
const NUMBER_WIDTH = 5;
const PROSE = /\.(md|mdx|markdown|txt|rst|adoc|org|tex)$|(^|\/)(README|LICEN[CS]E|CHANGELOG|NOTICE)$/i;

type Which = 'old' | 'new';

/** A carriage return is shown only when it is part of the change. */
function shownText(pair: Pair, which: Which): string {
  const text = pair[which]?.text ?? '';
  const endsDiffer = pair.old && pair.new && pair.old.text.endsWith('\r') !== pair.new.text.endsWith('\r');
  const shown = safeCode(text.slice(0, MAX_LINE_CHARS).replace(/\r$/, endsDiffer ? '\r' : ''));
  return text.length > MAX_LINE_CHARS ? `${shown}… ${text.length - MAX_LINE_CHARS} more characters` : shown;
}

/** The ranges of one side's text that the other side does not have. */
function changedWords(pair: Pair, which: Which): [from: number, to: number][] {
  if (!pair.changed || !pair.old || !pair.new) return [];
  const parts = diffWordsWithSpace(shownText(pair, 'old'), shownText(pair, 'new'), { maxEditLength: MAX_WORD_EDITS });
  const ranges: [number, number][] = [];
  let [offset, shared, totalChars] = [0, 0, 0];
  for (const { value, added, removed } of parts ?? []) {
    if (which === 'old' ? added : removed) continue;
    // Any two lines share their indentation and the spaces between their words.
    const nonSpaceChars = value.replace(/\s/g, '').length;
    if (added || removed) ranges.push([offset, offset + value.length]);
    else shared += nonSpaceChars;
    offset += value.length;
    totalChars += nonSpaceChars;
  }
  return shared >= totalChars * MIN_SHARED ? ranges : [];
}

function drawSide(pair: Pair, which: Which, path: string, width: number, { theme, plain }: DisplayOptions): Line[] {
  const side = pair[which];
  if (!side) return [];
  const [sign, signStyle, ground, wordGround] =
    which === 'old'
      ? ['-', theme.bad, theme.removed, theme.removed_word]
      : ['+', theme.good, theme.added, theme.added_word];
  const text = shownText(pair, which);
  let code = plain ? [span(text)] : highlight(text, languageOf(path), theme);
  for (const [from, to] of changedWords(pair, which)) code = overlay(code, wordGround, from, to);
  const number = span(`${String(side.number).padStart(NUMBER_WIDTH)} `, theme.dim);
  const rows = wrap(code, width, {
    lead: [number, span(pair.changed ? `${sign} ` : '  ', signStyle)],
    atWords: PROSE.test(path),
  });
  if (!pair.changed) return rows;
  return rows.map((row) => pad(row, width).map((part) => span(part.text, blend(ground, part.style))));
}

function drawRemark({ kind, text }: { kind: string; text: string }, width: number, { theme }: DisplayOptions): Line[] {
  if (kind === 'failure') return wrap([span(safeCode(text), theme.bad)], width, { lead: [span('✗ ', theme.bad)] });
  if (kind === 'output') return [clip([span('▏ ', theme.bad), span(safeCode(text))], width)];
  const bar = [span(`${' '.repeat(NUMBER_WIDTH + 1)}▎ `, theme.accent)];
  return safeLines(text).flatMap((line) => wrap([span(line, theme.accent)], width, { lead: bar, hang: bar }));
}

export function drawDiffRow(row: DiffRow, width: number, display: DisplayOptions): Line[] {
  const { theme } = display;
  if (row.kind === 'note')
    return [clip([span(`${' '.repeat(NUMBER_WIDTH + 3)}${safeCode(row.text)}`, theme.dim)], width)];
  const half = Math.floor((width - 1) / 2);
  if (row.kind === 'sides') {
    const name = (lane: string): Line => [span(`${' '.repeat(NUMBER_WIDTH + 3)}lane ${lane}`, theme.heading)];
    return [[...pad(name(row.left), half), span('│', theme.border), ...clip(name(row.text), half)]];
  }
  if (row.kind === 'file') {
    const { path, status, role } = row.change;
    const head = [
      span(row.ticked ? '[x] ' : '', theme.good),
      span(safeCode(path), theme.heading),
      span(` ${status} `, theme.dim),
      ...changeCounts(row.change, theme),
      span(role === 'scratch' ? ' likely a scratch file' : '', theme.warn),
    ];
    const rule = span(` ${'─'.repeat(Math.max(0, width - widthOf(head) - 1))}`, theme.border);
    return wrap([...head, rule], width, { atWords: false });
  }
  if (row.kind !== 'line') return drawRemark(row, width, display);
  if (row.shows !== 'both') return drawSide(row.pair, row.shows, row.path, width, display);
  const [left, right] = [
    drawSide(row.pair, 'old', row.path, half, display),
    drawSide(row.pair, 'new', row.path, half, display),
  ];
  return Array.from({ length: Math.max(left.length, right.length) }, (_, i) => [
    ...pad(left[i] ?? [], half),
    span('│', theme.border),
    ...(right[i] ?? []),
  ]);
}
