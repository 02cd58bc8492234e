import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { cellsOf } from '../../src/report/cells.ts';
import { span, textOf } from '../../src/tui/text/line.ts';
import { markdownLine } from '../../src/tui/text/markdown.ts';
import { markdownTable } from '../../src/tui/text/markdown-table.ts';
import { safeCode, safeLine } from '../../src/tui/text/safe.ts';
import { clip, pad } from '../../src/tui/text/width.ts';
import { wrap } from '../../src/tui/text/wrap.ts';
import { NAMED } from './look.ts';

const mixed = fc.string({ unit: fc.constantFrom('a', 'word', ' ', '漢', '😀', '👩‍💻', 'e\u0301', '─'), maxLength: 60 });
const widths = fc.integer({ min: 2, max: 30 });

test('the quick measure agrees with string-width on every character below the surrogates', () => {
  const printable = Array.from({ length: 0xd800 }, (_, code) => String.fromCharCode(code)).filter(
    (c) => !/\p{Cc}/u.test(c),
  );
  expect(printable.filter((character) => cellsOf(character) !== stringWidth(character))).toEqual([]);
});

test('wrapping never overflows and loses nothing but the spaces that it breaks at', () => {
  fc.assert(
    fc.property(mixed, widths, fc.boolean(), (text, width, atWords) => {
      const rows = wrap([span(text)], width, { atWords }).map(textOf);
      expect(Math.max(...rows.map((row) => stringWidth(row)))).toBeLessThanOrEqual(width);
      expect(rows.join('').replaceAll(' ', '')).toBe(text.replaceAll(' ', ''));
    }),
  );
});

test('clipped text fits, and padded text fits exactly', () => {
  fc.assert(
    fc.property(mixed, widths, (text, width) => {
      expect(stringWidth(textOf(clip([span(text)], width)))).toBeLessThanOrEqual(width);
      expect(stringWidth(textOf(pad([span(text)], width)))).toBe(width);
    }),
  );
});

test('no control character survives in a line of output or of code', () => {
  const nasty = fc.string({ unit: fc.constantFrom(...'\x1b[]2J;\x07\r\n\t\b\x9b\u202ea0') });
  fc.assert(fc.property(nasty, (text) => !/[\p{Cc}\u202e]/u.test(safeLine(text) + safeCode(text))));
});

test('output shows as a terminal would leave it, and code shows all that it holds', () => {
  expect(safeLine('10%\r\x1b[32m100%\x1b[0m\r')).toBe('100%');
  expect(safeCode('admin\u202e\x1b[8m')).toBe('admin\ufffd␛[8m');
});

test('Markdown marks become styles', () => {
  expect(markdownLine('**bold** `a<b` __init__ [docs](http://x)', 80, NAMED)[0]).toEqual([
    span('bold', 'strong'),
    span(' '),
    span('a<b', 'code'),
    span(' '),
    span('__init__'),
    span(' '),
    span('docs', 'link'),
    span(' (http://x)', 'dim'),
  ]);
  expect(markdownLine('- one two three', 10, NAMED).map(textOf)).toEqual(['• one two', '  three']);
});

test('a table is drawn with its columns aligned, and wraps its long cells', () => {
  const lines = ['| name | n |', '|---|--:|', '| 漢字 `a\\|b` and some more | 12 |', '| - | - |'];
  const drawn = (width: number): string[] => markdownTable(lines, width, NAMED).map(textOf);

  expect(drawn(18)).toEqual([
    'name          │  n',
    '──────────────┼───',
    '漢字 a|b and  │ 12',
    'some more     │   ',
    '-             │  -',
  ]);
  expect(drawn(12)).toEqual(['• name: 漢字', '  a|b and', '  some more', '  n: 12', '• name: -', '  n: -']);
});
