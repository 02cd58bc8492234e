import type { Block } from '../terminal/frame.ts';
import { type Line, span } from '../text/line.ts';
import { chosenLine, windowStart } from '../text/list.ts';
import { widthOf } from '../text/width.ts';
import { statusOf } from './lane-status.ts';
import type { Pane } from './pane.ts';
import type { RaceViewState } from './view-state.ts';

const MIN_TAB_WIDTH = 6;

interface TabsOptions {
  y: number;
  width: number;
  chosen: number;
  choose(index: number): void;
  /** Follows the lane's name. */
  extra?(pane: Pane): Line;
}

export function laneTabs(view: RaceViewState, { y, width, chosen, choose, extra }: TabsOptions): Block {
  const { chrome, theme } = view.app;
  const all = view.panes.map((pane): Line => {
    const { text, style } = statusOf(pane.lane.state, theme);
    const won = view.race.results.verdict?.winner === pane.lane.id;
    return [span(` ${won ? '★' : text.charAt(0)} `, style), ...pane.name(theme), ...(extra?.(pane) ?? [])];
  });
  const tabWidth = Math.max(MIN_TAB_WIDTH, Math.min(Math.max(...all.map(widthOf)) + 2, Math.floor(width / all.length)));
  const count = Math.floor(width / tabWidth);
  const start = windowStart(all.length, chosen, count);
  const tabs = all
    .map((tab, index) => (index === chosen ? chosenLine(tab, tabWidth - 1, theme) : tab))
    .slice(start, start + count);
  return {
    x: 0,
    y,
    width,
    rows: chrome?.tabs({ width, tabWidth, tabs }) ?? [],
    onMouse: ({ action, x }) => {
      if (action === 'press' && x < tabs.length * tabWidth) choose(start + Math.floor(x / tabWidth));
    },
  };
}
