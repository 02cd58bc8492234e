import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRenderers } from '../../src/tui/components/render.tsx';
import { chooseGrid } from '../../src/tui/race/grid.ts';
import { LOOK } from './look.ts';

test.each([
  [2, 80, 18, { columns: 2, panes: 2 }],
  [3, 200, 43, { columns: 3, panes: 3 }],
  [4, 200, 42, { columns: 2, panes: 4 }],
  [8, 200, 38, { columns: 4, panes: 8 }],
  [12, 80, 14, { columns: 2, panes: 2 }],
])('%i lanes in %i×%i', (lanes, width, height, shape) => {
  expect(chooseGrid(lanes, { width, height })).toEqual(shape);
});

test('panes are never too small to read, and fill the area exactly', () => {
  const between = (min: number, max: number) => fc.integer({ min, max });
  fc.assert(
    fc.property(between(1, 12), between(80, 300), between(14, 90), (lanes, width, height) => {
      const { panes, columns } = chooseGrid(lanes, { width, height });
      const all = Array.from({ length: panes }, (_, id) => ({ id: `${id}`, name: [], focus: null }));
      const rows = all.flatMap((_, at) => (at % columns === 0 ? [all.slice(at, at + columns)] : []));
      const { slots } = createRenderers(() => LOOK.theme).PaneGrid({ width, height, rows });
      const rects = [...slots].flatMap(([name, rect]) => (name.startsWith('pane') ? rect : []));

      expect(rects.every((rect) => rect.width >= 38 && rect.height >= 8)).toBe(true);
      expect(rects.reduce((cells, rect) => cells + rect.width * rect.height, 0)).toBe(width * height);
    }),
    { numRuns: 25 },
  );
});
