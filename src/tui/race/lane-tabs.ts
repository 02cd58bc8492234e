import { type Block, indexAt } from '../terminal/frame.ts';
import { type Line, span } from '../text/line.ts';
import { statusOf } from './lane-status.ts';
import type { Pane } from './pane.ts';
import type { RaceViewState } from './view-state.ts';

interface TabsOptions {
  y: number;
  width: number;
  chosen: number;
  choose(index: number): void;
  /** Follows the lane's name. */
  extra?(pane: Pane): Line;
}

export function laneTabs({ app, race, panes }: RaceViewState, { y, width, chosen, choose, extra }: TabsOptions): Block {
  const tabs = panes.map((pane): Line => {
    const { text, style } = statusOf(race.state, pane.lane, app.theme);
    const won = race.state.verdict?.winner === pane.lane.id;
    return [span(` ${won ? '★' : text.charAt(0)} `, style), ...pane.name(app.theme), ...(extra?.(pane) ?? [])];
  });
  const rendered = app.render.Tabs({ width, tabs, chosen });
  const onMouse: Block['onMouse'] = (mouse) => {
    if (mouse.action === 'press') choose(indexAt(rendered, mouse) ?? chosen);
  };
  return { x: 0, y, width, rows: rendered.rows, onMouse };
}
