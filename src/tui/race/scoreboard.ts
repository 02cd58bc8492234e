import { checkOf, type RaceLane } from '../../cohort/state/race-state.ts';
import { showCost, showCount, showSeconds } from '../../events/figure.ts';
import { totalsOf } from '../../events/lane-state.ts';
import type { LiveColumn } from '../components/scoreboard.tsx';
import type { Block } from '../terminal/frame.ts';
import { paint, type Span, span } from '../text/line.ts';
import { windowStart } from '../text/list.ts';
import { pad } from '../text/width.ts';
import { busyMark, statusOf } from './lane-status.ts';
import type { RaceViewState } from './view-state.ts';

function liveCells({ app, race }: RaceViewState, lane: RaceLane): Record<LiveColumn, Span> {
  const { costUsd, tokensIn, tokensOut, steps, elapsedS } = totalsOf(lane.state);
  return {
    status: statusOf(race.state, lane, app.theme, busyMark(app.config.tui.animations)),
    cost: span(showCost(costUsd)),
    'tok in': span(showCount(tokensIn)),
    out: span(showCount(tokensOut)),
    steps: span(showCount(steps)),
    time: span(showSeconds(elapsedS)),
  };
}

/** A row a lane, up to `maxLanes` around the focused one. */
export function scoreboard(view: RaceViewState, width: number, maxLanes: number): Block {
  const { app, race, panes } = view;
  const { verdict } = race.state;
  const start = windowStart(panes.length, view.focus, maxLanes);
  const shown = panes.slice(start, start + maxLanes);
  const board = app.render.Scoreboard({
    width,
    title: shown.length < panes.length ? `${start + 1}–${start + shown.length} of ${panes.length}` : 'lane',
    gates: verdict?.gates.map(({ name }) => name) ?? [],
    lanes: shown.map((pane) => ({
      name: pane.name(app.theme),
      focused: pane === view.focused,
      won: verdict?.winner === pane.lane.id,
      lines: pane.lane.state.lines,
      check: checkOf(race.state, pane.lane),
      checks: verdict?.lanes.find(({ id }) => id === pane.lane.id)?.checks ?? {},
      why: verdict?.lanes.find(({ id }) => id === pane.lane.id)?.why ?? null,
    })),
  });

  // The cells are added to the rows, each after a move to its column, because the inline view paints whole rows only.
  const rows = [...board.rows];
  const lanes = shown.map(({ lane }) => liveCells(view, lane));
  for (const [column, slot] of board.slots) {
    for (const [y, cells] of slot.x + slot.width <= width ? lanes.entries() : []) {
      const cell = pad([cells[column as LiveColumn]], slot.width, column === 'status' ? 'left' : 'right');
      rows[slot.y + y] += `\x1b[${slot.x + 1}G${paint(cell)}`;
    }
  }
  const onMouse: Block['onMouse'] = ({ action, y }) => {
    if (action === 'press' && y > 0) view.focus = start + y - 1;
  };
  return { x: 0, y: 0, width, rows, onMouse };
}
