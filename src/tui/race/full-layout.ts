import type { Composer } from '../composer/composer.ts';
import type { Block, Frame, Rect, Size } from '../terminal/frame.ts';
import { paint } from '../text/line.ts';
import { banner } from './banner.ts';
import { completionMenu, footer } from './footer.ts';
import { chooseGrid } from './grid.ts';
import { laneTabs } from './lane-tabs.ts';
import { paneBlocks } from './pane-blocks.ts';
import { scoreboard } from './scoreboard.ts';
import { hasSidebar, SIDEBAR_WIDTH, sidebar } from './sidebar.ts';
import type { RaceViewState } from './view-state.ts';

/** The banner, the composer and the status line at their smallest. */
const USUAL_ROWS = 3;
const MIN_FRAMED: Size = { width: 8, height: 3 };

/** Lays out all but the lanes' text, and returns a function that adds the text as it is by then. */
export type Layout = (view: RaceViewState, composer: Composer, size: Size) => () => Frame;

/** `usualHeight` picks the grid, so that a passing message does not move the panes about. */
function tabsAndPanes(view: RaceViewState, area: Rect, usualHeight: number): ReturnType<typeof paneBlocks> {
  const { panes, focus, watched } = view;
  const hasRoom = area.width >= MIN_FRAMED.width && area.height >= MIN_FRAMED.height;
  if (watched === view.examiner && hasRoom) return paneBlocks(view, [[watched]], area);
  const grid = view.zoomed ? { columns: 1, panes: 1 } : chooseGrid(panes.length, { ...area, height: usualHeight });
  const { columns } = grid;
  const squeezed = (area.height - 1) / Math.ceil(grid.panes / columns) < MIN_FRAMED.height;
  const count = squeezed ? columns : grid.panes;
  const choose = (index: number): void => {
    view.focus = index;
  };
  const tabs = count < panes.length ? [laneTabs(view, { y: area.y, width: area.width, chosen: focus, choose })] : [];
  const below = { ...area, y: area.y + tabs.length, height: area.height - tabs.length };
  if (below.width < MIN_FRAMED.width || below.height < MIN_FRAMED.height) return { frames: tabs, texts: () => [] };
  const shown = panes.slice(focus - (focus % count)).slice(0, count);
  const rows = Array.from({ length: Math.ceil(shown.length / columns) }, (_, y) =>
    shown.slice(y * columns, (y + 1) * columns),
  );
  const { frames, texts } = paneBlocks(view, rows, below);
  return { frames: [...tabs, ...frames], texts };
}

export const fullLayout: Layout = (view, composer, size) => {
  const { width, height } = size;
  const board = scoreboard(view, width, Math.max(1, Math.floor(height / 4)));
  const verdict: Block = { x: 0, y: board.rows.length, width, rows: banner(view, width).map(paint) };
  const foot = footer(view, composer, size);
  const [top, bottom] = [verdict.y + verdict.rows.length, height - foot.rows.length];
  const sideWidth = hasSidebar(view, width) && bottom - top >= MIN_FRAMED.height ? SIDEBAR_WIDTH : 0;
  const area = { x: 0, y: top, width: width - sideWidth, height: bottom - top };
  const { frames, texts } = tabsAndPanes(view, area, height - board.rows.length - USUAL_ROWS);
  const cursor = { x: foot.cursor.x, y: bottom + foot.cursor.y };
  const menu = completionMenu(view, composer, size);

  const side = sideWidth > 0 ? [sidebar(view, { ...area, x: area.width, width: sideWidth })] : [];
  const under = [board, verdict, ...frames, ...side, { x: 0, y: bottom, width, rows: foot.rows }];
  const over = { ...menu, x: 0, y: cursor.y - menu.rows.length };
  return () => ({ blocks: [...under, ...texts(), over], cursor });
};
