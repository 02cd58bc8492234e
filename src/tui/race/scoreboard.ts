import { showCost, showCount, showSeconds } from '../../events/figure.ts';
import { type LaneState, totalsOf } from '../../events/lane-state.ts';
import type { Totals } from '../../events/totals.ts';
import type { CheckState } from '../../verdict/check.ts';
import type { Block } from '../terminal/frame.ts';
import { type Line, paint, span } from '../text/line.ts';
import { windowStart } from '../text/list.ts';
import { safeLine } from '../text/safe.ts';
import { clip, pad, widthOf } from '../text/width.ts';
import type { Theme } from '../theme/theme.ts';
import { busyMark, statusOf } from './lane-status.ts';
import type { RaceViewState } from './view-state.ts';

const MAX_NAME_WIDTH = 30;
const MIN_WHY_WIDTH = 16;

interface Standing {
  state: LaneState;
  totals: Totals;
  check: CheckState | null;
  busy: string;
}

interface Column {
  head: string;
  /** Fixed, so that the board holds still as the figures grow. */
  width: number;
  align?: 'right';
  /** The narrowest terminal that shows it. */
  from: number;
  cell(standing: Standing, theme: Theme): Line;
}

function figure(head: string, width: number, from: number, show: (totals: Totals) => string): Column {
  return { head, width, from, align: 'right', cell: ({ totals }) => [span(show(totals))] };
}

export function changeCounts(lines: LaneState['lines'], theme: Theme): Line {
  if (!lines) return [span('–')];
  return [span(`+${lines.added}`, theme.good), span(` -${lines.removed}`, theme.bad)];
}

function checkCell({ check }: Standing, theme: Theme): Line {
  if (!check || check === 'none') return [span('–')];
  return [span(check, { passed: theme.good, failed: theme.bad, abstained: theme.warn }[check])];
}

const COLUMNS: readonly Column[] = [
  { head: 'status', width: 13, from: 0, cell: ({ state, busy }, theme) => [statusOf(state, theme, busy)] },
  figure('cost', 8, 0, ({ costUsd }) => showCost(costUsd)),
  figure('tok in', 7, 70, ({ tokensIn }) => showCount(tokensIn)),
  figure('out', 7, 70, ({ tokensOut }) => showCount(tokensOut)),
  figure('steps', 6, 56, ({ steps }) => showCount(steps)),
  figure('time', 6, 0, ({ elapsedS }) => showSeconds(elapsedS)),
  { head: 'diff', width: 11, from: 110, align: 'right', cell: ({ state }, theme) => changeCounts(state.lines, theme) },
  { head: ' check', width: 9, from: 100, cell: (standing, theme) => [span(' '), ...checkCell(standing, theme)] },
];

/** A row a lane, up to `maxLanes` around the focused one. */
export function scoreboard(view: RaceViewState, width: number, maxLanes: number): Block {
  const { theme, config } = view.app;
  const { verdict } = view.race.results;
  const columns = COLUMNS.filter(({ from }) => width >= from);
  const figuresWidth = columns.reduce((sum, column) => sum + column.width + 1, 0);
  const names = view.panes.map((pane) => pane.name(theme));
  const nameWidth = Math.min(Math.max(12, ...names.map(widthOf)) + 1, MAX_NAME_WIDTH, width - figuresWidth - 3);
  const hasWhy = verdict !== null && width - figuresWidth - nameWidth - 3 >= MIN_WHY_WIDTH;
  const row = (marks: Line, name: Line, cells: Line[], why: Line): string => {
    const figures = columns.flatMap((column, i) => [span(' '), ...pad(cells[i] ?? [], column.width, column.align)]);
    return paint(clip([...marks, ...pad(name, nameWidth), ...figures, span(' '), ...(hasWhy ? why : [])], width));
  };

  const start = windowStart(view.panes.length, view.focus, maxLanes);
  const shown = view.panes.slice(start, start + maxLanes);
  const busy = busyMark(config.tui.animations);
  const rows = shown.map(({ lane }, i) => {
    const { id, state } = lane;
    const judged = verdict?.lanes.find((other) => other.id === id);
    const standing = { state, totals: totalsOf(state), check: view.race.checkOf(lane), busy };
    const won = verdict?.winner === id;
    const marks = [won ? span('★ ', theme.good) : span(start + i === view.focus ? '▸ ' : '  ', theme.accent)];
    const cells = columns.map((column) => column.cell(standing, theme));
    return row(marks, names[start + i] ?? [], cells, [span(safeLine(judged?.why ?? ''), won ? theme.good : '')]);
  });

  const dim = (text: string): Line => [span(text, theme.dim)];
  const title = shown.length < names.length ? `${start + 1}–${start + shown.length} of ${names.length}` : 'lane';
  const heads = columns.map(({ head }) => dim(head));
  return {
    x: 0,
    y: 0,
    width,
    rows: [row(dim('  '), dim(title), heads, dim('why')), ...rows],
    onMouse: ({ action, y }) => {
      if (action === 'press' && y > 0) view.focus = start + y - 1;
    },
  };
}
