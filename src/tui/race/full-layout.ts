import type { Composer } from '../composer/composer.ts';
import type { Block, Frame, Rect, Size } from '../terminal/frame.ts';
import { paint } from '../text/line.ts';
import { banner } from './banner.ts';
import { completionMenu, footer } from './footer.ts';
import { chooseGrid, tile } from './grid.ts';
import { laneTabs } from './lane-tabs.ts';
import type { Pane } from './pane.ts';
import { paneChrome, paneText } from './pane-blocks.ts';
import { scoreboard } from './scoreboard.ts';
import { hasSidebar, SIDEBAR_WIDTH, sidebar } from './sidebar.ts';
import type { RaceViewState } from './view-state.ts';

/** The banner, the composer and the status line at their smallest. */
const USUAL_ROWS = 3;
const MIN_FRAMED: Size = { width: 8, height: 3 };

/** Lays out all but the lanes' text, and returns a function that adds the text as it is by then. */
export type Layout = (view: RaceViewState, composer: Composer, size: Size) => () => Frame;

/** `usualHeight` picks the grid, so that a passing message does not move the panes about. */
function placePanes(view: RaceViewState, area: Rect, usualHeight: number): { tabs: Block[]; placed: [Pane, Rect][] } {
  const { panes, focus } = view;
  const shape = view.zoomed ? { columns: 1, panes: 1 } : chooseGrid(panes.length, { ...area, height: usualHeight });
  const squeezed = area.height / Math.ceil(shape.panes / shape.columns) < MIN_FRAMED.height;
  const count = squeezed ? shape.columns : shape.panes;
  const choose = (index: number): void => {
    view.focus = index;
  };
  const tabs = count < panes.length ? [laneTabs(view, { y: area.y, width: area.width, chosen: focus, choose })] : [];
  const start = focus - (focus % count);
  const shown = panes.slice(start, start + count);
  const rects = tile(
    { ...area, y: area.y + tabs.length, height: area.height - tabs.length },
    shown.length,
    shape.columns,
  );
  const placed = rects.map((rect, i): [Pane, Rect] => [shown[i] as Pane, rect]);
  return {
    tabs,
    placed: placed.filter(([, rect]) => rect.width >= MIN_FRAMED.width && rect.height >= MIN_FRAMED.height),
  };
}

export const fullLayout: Layout = (view, composer, size) => {
  const { width, height } = size;
  const board = scoreboard(view, width, Math.max(1, Math.floor(height / 4)));
  const verdict: Block = { x: 0, y: board.rows.length, width, rows: banner(view, width).map(paint) };
  const foot = footer(view, composer, size);
  const [top, bottom] = [verdict.y + verdict.rows.length, height - foot.rows.length];
  const sideWidth = hasSidebar(view, width) && bottom - top >= MIN_FRAMED.height ? SIDEBAR_WIDTH : 0;
  const area = { x: 0, y: top, width: width - sideWidth, height: bottom - top };
  const { tabs, placed } = placePanes(view, area, height - board.rows.length - USUAL_ROWS);
  const cursor = { x: foot.cursor.x, y: bottom + foot.cursor.y };
  const menu = completionMenu(view, composer, size);

  const under = [
    board,
    verdict,
    ...tabs,
    ...placed.flatMap(([pane, rect]) => paneChrome(view, pane, rect)),
    ...(sideWidth > 0 ? [sidebar(view, { ...area, x: area.width, width: sideWidth })] : []),
    { x: 0, y: bottom, width, rows: foot.rows },
  ];
  const over = { ...menu, x: 0, y: cursor.y - menu.rows.length };
  return () => ({ blocks: [...under, ...placed.map(([pane, rect]) => paneText(view, pane, rect)), over], cursor });
};
