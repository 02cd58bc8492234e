import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { createRenderers } from '../../src/tui/components/render.tsx';
import { indexAt, slotOf } from '../../src/tui/terminal/frame.ts';
import { parseRow, span, textOf } from '../../src/tui/text/line.ts';
import type { FileChange } from '../../src/workspace/store.ts';
import { LOOK } from './look.ts';

const render = createRenderers(() => ({ ...LOOK.theme, dim: '38;5;246' }));
const plain = (rows: readonly string[]): string[] => rows.map((row) => textOf(parseRow(row)));

function added(path: string): FileChange {
  return { path, oldPath: null, status: 'added', binary: false, added: 1, removed: 0 };
}

test('a component is rendered again only when its props change', () => {
  const tabs = (chosen: number) => render.Tabs({ width: 40, tabs: [[span('one')], [span('two')]], chosen });
  const first = tabs(0);

  expect(tabs(1)).not.toBe(first);
  expect(tabs(0)).toBe(first);
});

test("a pane's slots are the inside of its frame and its bottom edge", () => {
  const pane = { id: 'A', name: [span('A a name that is too long')], focus: null };

  const grid = render.PaneGrid({ width: 20, height: 5, rows: [[pane]] });

  expect(plain(grid.rows)[0]).toBe('╭─ A a name that… ─╮');
  expect(slotOf(grid, 'text A')).toEqual({ x: 2, y: 1, width: 16, height: 3 });
  expect(slotOf(grid, 'activity A')).toEqual({ x: 2, y: 4, width: 16, height: 1 });
});

test('a long list shows the chosen item, keeps the ends of paths, and knows what a click hit', () => {
  const changes = Array.from({ length: 500 }, (_, index) => added(`a/very/deep/folder/file-${index}.js`));

  const list = render.FileList({ width: 28, height: 7, title: 'base → A', changes, chosen: 300 });

  expect(plain(list.rows).slice(3, 6)).toEqual([299, 300, 301].map((index) => `│ A …der/file-${index}.js +1 -0 │`));
  expect([1, 3, 5].map((y) => indexAt(list, { x: 5, y }))).toEqual([undefined, 299, 301]);
});

test('wrapped text keeps its colour on every row', () => {
  const props = { width: 20, height: 30, name: [], files: [], calls: [], callCount: 0 };

  const { rows } = render.Sidebar({ ...props, posture: 'word '.repeat(12) });

  expect(rows.filter((row) => row.includes('\x1b[38;5;246mword'))).toHaveLength(4);
});

test('wrapping loses no character, and no row is wider than the page', () => {
  const words = fc.array(fc.constantFrom('a', 'word', '日本語', 'é', '👍', 'x'.repeat(50), ''), { maxLength: 30 });
  fc.assert(
    fc.property(words, fc.integer({ min: 10, max: 60 }), (chosen, width) => {
      const rows = plain(render.Help({ width, sections: [{ title: chosen.join(' '), terms: [] }] }).rows);

      expect(rows.join('').replaceAll(' ', '')).toBe(chosen.join(''));
      expect(Math.max(...rows.map((row) => stringWidth(row)))).toBeLessThanOrEqual(width);
    }),
    { numRuns: 40 },
  );
});

test.for([80, 100, 120, 200])('on a scoreboard %i wide, figures make room for the reason', (width) => {
  const why = 'fails "rounds 1.2 down" (1, got 2)';
  const lane = { focused: false, won: false, lines: null, check: 'passed', checks: {}, why } as const;

  const [head, row] = plain(
    render.Scoreboard({ width, title: 'lane', gates: [], lanes: [{ ...lane, name: [span('B ext:hasty')] }] }).rows,
  );

  expect(row).toContain(why);
  expect(head).toMatch(width === 200 ? /status +cost +tok in +out +steps +time +diff +check +why/ : /status +cost/);
});
