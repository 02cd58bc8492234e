import { type Block, contains, type Rect, slotOf } from '../terminal/frame.ts';
import type { Mouse } from '../terminal/input.ts';
import { paint, span } from '../text/line.ts';
import { clip, widthOf } from '../text/width.ts';
import { activityLine } from './lane-status.ts';
import type { Pane } from './pane.ts';
import type { RaceViewState } from './view-state.ts';

function focusOnPress(view: RaceViewState, pane: Pane | undefined, { action }: Mouse): void {
  if (pane && pane !== view.examiner && action === 'press') view.focus = pane.index;
}

/** What the lane is doing, set into the bottom edge of its frame. */
function activityBlocks({ app: { theme, keys } }: RaceViewState, pane: Pane, { x, y, width }: Rect): Block[] {
  const line = pane.viewport.following
    ? activityLine(pane, width - 2, theme)
    : clip([span(`scrolled back · ${keys.hints({ dismiss: 'to the end' })}`, theme.warn)], width - 2);
  const cells = widthOf(line);
  return cells > 0 ? [{ x, y, width: cells + 2, rows: [` ${paint(line)} `] }] : [];
}

function textBlock(view: RaceViewState, pane: Pane, rect: Rect): Block {
  const onMouse = (mouse: Mouse): void => {
    focusOnPress(view, pane, mouse);
    pane.onMouse(mouse);
  };
  return { ...rect, rows: pane.viewport.draw(rect, view.app.appearance.display), onMouse };
}

/** The panes' frames, and a function that gives the lanes' text as it is by then. */
export function paneBlocks(view: RaceViewState, rows: Pane[][], area: Rect): { frames: Block[]; texts(): Block[] } {
  const { render, theme } = view.app;
  const propsOf = (pane: Pane) => ({
    id: pane.lane.id,
    name: pane.name(theme),
    focus: pane === view.focused && view.panes.length > 1 ? pane.style(theme) : null,
  });
  const grid = render.PaneGrid({ width: area.width, height: area.height, rows: rows.map((row) => row.map(propsOf)) });
  const panes = rows.flat();
  const slot = (name: string, { lane }: Pane): Rect => slotOf(grid, `${name} ${lane.id}`, area);
  const onMouse = (mouse: Mouse): void => {
    const under = panes.find(({ lane }) => contains(slotOf(grid, `pane ${lane.id}`), mouse));
    focusOnPress(view, under, mouse);
  };
  const activities = panes.flatMap((pane) => activityBlocks(view, pane, slot('activity', pane)));
  return {
    frames: [{ ...area, rows: grid.rows, onMouse }, ...activities],
    texts: () => panes.map((pane) => textBlock(view, pane, slot('text', pane))),
  };
}
