import { Box, type BoxProps } from 'ink';
import { Fragment, type ReactNode } from 'react';
import type { LaneState } from '../../events/lane-state.ts';
import type { CheckState } from '../../verdict/check.ts';
import { type Line, span } from '../text/line.ts';
import { safeLine } from '../text/safe.ts';
import { clip, widthOf } from '../text/width.ts';
import { changeCounts } from '../theme/styles.ts';
import { useTheme } from './context.ts';
import { Remainder, Slot } from './slot.tsx';
import { Row } from './text.tsx';

const MAX_NAME_WIDTH = 29;
const MIN_WHY_WIDTH = 16;

/** The columns that change while a lane runs. Each is a slot, shown from the terminal width `from`. */
const LIVE_COLUMNS = [
  { head: 'status', width: 13, from: 0 },
  { head: 'cost', width: 8, from: 0 },
  { head: 'tok in', width: 7, from: 70 },
  { head: 'out', width: 7, from: 70 },
  { head: 'steps', width: 6, from: 56 },
  { head: 'time', width: 6, from: 0 },
] as const;
export type LiveColumn = (typeof LIVE_COLUMNS)[number]['head'];

/** The columns that make room for `why`, in this order, and the cells that each takes with its gap. */
const HIDEABLE_COLUMN_WIDTHS = { steps: 7, out: 8, 'tok in': 8, time: 7, diff: 12, check: 10, gates: 7 };
/** The mark, the status and the cost, with their gaps. */
const KEPT_WIDTH = 27;

interface ScoreboardLane {
  name: Line;
  focused: boolean;
  won: boolean;
  lines: LaneState['lines'];
  check: CheckState | null;
  /** Each of `gates`, by name. */
  checks: Readonly<Record<string, CheckState>>;
  /** Null until there is a verdict. */
  why: string | null;
}

/** As many as have room beside the other columns. The reason for a lane's rank names a gate that keeps it out. */
function gatesThatFit(gates: string[], width: number): string[] {
  let room = width < 100 ? 0 : width - (width >= 110 ? 92 : 80);
  return gates.filter((name) => {
    room -= Math.max(name.length, 'passed'.length) + 1;
    return room >= 0;
  });
}

/** The columns of `HIDEABLE_COLUMN_WIDTHS` that are not shown: those for which the terminal is too narrow, and then for `why`. */
function hiddenColumns(width: number, gates: string[], lanes: ScoreboardLane[]): Set<string> {
  const from = {
    ...Object.fromEntries(LIVE_COLUMNS.map(({ head, from }) => [head, from])),
    diff: 110,
    check: 100,
  };
  const hidden = new Set(Object.entries(from).flatMap(([head, least]) => (width < least ? head : [])));
  const gatesWidth = gates.reduce((sum, name) => sum + Math.max(name.length + 1, HIDEABLE_COLUMN_WIDTHS.gates), 0);
  const optional = Object.entries({ ...HIDEABLE_COLUMN_WIDTHS, gates: gatesWidth }).filter(
    ([head]) => !hidden.has(head),
  );
  const name = Math.max(12, ...lanes.map((lane) => Math.min(widthOf(lane.name), MAX_NAME_WIDTH)));
  const why = Math.max(...lanes.map((lane) => widthOf([span(safeLine(lane.why ?? ''))])));
  const bare = width - KEPT_WIDTH - name;
  let room = bare - optional.reduce((sum, [, cells]) => sum + cells, 0);
  for (const [head, cells] of why > 0 && bare >= MIN_WHY_WIDTH ? optional : []) {
    if (room >= Math.max(why, MIN_WHY_WIDTH)) break;
    hidden.add(head);
    room += cells;
  }
  return hidden;
}

export function Scoreboard({
  width,
  title,
  gates,
  lanes,
}: {
  width: number;
  title: string;
  gates: string[];
  lanes: ScoreboardLane[];
}): ReactNode {
  const theme = useTheme();
  const shownGates = gatesThatFit(gates, width);
  const hidden = hiddenColumns(width, shownGates, lanes);
  const column = (head: string, cell: (lane: ScoreboardLane) => Line, box: BoxProps = {}): ReactNode => (
    <Box flexDirection="column" flexShrink={0} {...box}>
      {[[span(head, theme.dim)], ...lanes.map(cell)].map((line, y) => (
        <Row key={y} line={line} />
      ))}
    </Box>
  );
  const mark = ({ won, focused }: ScoreboardLane): Line => [
    won ? span('★', theme.good) : span(focused ? '▸' : '', theme.accent),
  ];
  const checkStyles = { passed: theme.good, failed: theme.bad, abstained: theme.warn };
  const check = (state: CheckState | null = null): Line => [
    !state || state === 'none' ? span('–') : span(state, checkStyles[state]),
  ];
  const why = (lane: ScoreboardLane): Line => [span(safeLine(lane.why ?? ''), lane.won ? theme.good : '')];
  return (
    <Box columnGap={1}>
      {column('', mark, { width: 1 })}
      {column(title, ({ name }) => [...clip(name, MAX_NAME_WIDTH), span(' ')], {
        flexShrink: 1,
        minWidth: width < 56 ? 0 : 13,
      })}
      {LIVE_COLUMNS.filter(({ head }) => !hidden.has(head)).map(({ head, width: cells }) => (
        <Box key={head} width={cells} flexDirection="column" flexShrink={0}>
          <Box justifyContent={head === 'status' ? 'flex-start' : 'flex-end'}>
            <Row line={[span(head, theme.dim)]} />
          </Box>
          <Slot name={head} height={lanes.length} />
        </Box>
      ))}
      {!hidden.has('diff') &&
        column('diff', ({ lines }) => changeCounts(lines, theme), { minWidth: 11, alignItems: 'flex-end' })}
      {!hidden.has('check') && column('check', (lane) => check(lane.check), { minWidth: 8, marginLeft: 1 })}
      {!hidden.has('gates') &&
        shownGates.map((name) => <Fragment key={name}>{column(name, ({ checks }) => check(checks[name]))}</Fragment>)}
      {lanes.some((lane) => lane.why !== null) && (
        <Remainder>{(room) => room.width >= MIN_WHY_WIDTH && column('why', why)}</Remainder>
      )}
    </Box>
  );
}
