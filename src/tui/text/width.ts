import { cellsOf, fit } from '../../report/cells.ts';
import { type Line, sliceLine, span, textOf } from './line.ts';

export function widthOf(line: Line): number {
  return cellsOf(textOf(line));
}

/** The line, ended with an ellipsis if it is wider than `width`. */
export function clip(line: Line, width: number): Line {
  const text = textOf(line);
  if (fit(text, width) === text.length) return line;
  const kept = sliceLine(line, 0, fit(text, width - 1));
  return width < 1 ? [] : [...kept, span('…', kept.at(-1)?.style)];
}

/** The line in exactly `width` cells. */
export function pad(line: Line, width: number, align: 'left' | 'right' = 'left'): Line {
  const clipped = clip(line, width);
  const space = span(' '.repeat(Math.max(0, width - widthOf(clipped))));
  return align === 'left' ? [...clipped, space] : [space, ...clipped];
}
