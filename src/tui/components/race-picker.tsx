import { Box } from 'ink';
import type { ReactNode } from 'react';
import type { CohortSummary } from '../../cohort/listing.ts';
import { showCost, showSeconds } from '../../events/figure.ts';
import { oneLine } from '../../events/plain-text.ts';
import { showReason } from '../../events/reason.ts';
import { type Line, span } from '../text/line.ts';
import { useTheme } from './context.ts';
import { Dialog } from './dialog.tsx';
import { Slot } from './slot.tsx';
import { List, Table } from './table.tsx';
import { Paragraph, Row } from './text.tsx';

const RIGHT = { alignItems: 'flex-end' } as const;

type ListedRace = CohortSummary & { outcome: string };

/** A lane's time is stored only when something happens to it, so that of a running one is left out. */
export function RacePreview({ id, state, title, source, lanes, landed }: CohortSummary): ReactNode {
  const theme = useTheme();
  const rows = lanes.map(({ id, label, reason, totals }) =>
    [
      `${id} ${label}`,
      showReason(reason ?? (state === 'running' ? state : '–')),
      showCost(totals.costUsd),
      reason ? showSeconds(totals.elapsedS) : '',
    ]
      .concat(landed.includes(id) ? 'landed' : [])
      .map((text) => [span(oneLine(text, 80))]),
  );
  return (
    <>
      <Paragraph line={[span(oneLine(title ?? '', 200), theme.strong)]} />
      <Row line={[span(oneLine(`${id} in ${source}`, 200), theme.dim)]} />
      <Table rows={rows} columns={[{ flexShrink: 1 }, {}, RIGHT, RIGHT, {}]} />
    </>
  );
}

/** The list of races. What the user types goes into the slot `filter`. */
export function RacePicker({
  height,
  races,
  chosen,
}: {
  height: number;
  races: ListedRace[];
  chosen: number;
}): ReactNode {
  const theme = useTheme();
  const race = races[chosen];
  const cells = ({ id, outcome, winner, title }: ListedRace): Line[] => [
    [span(id, theme.dim)],
    [span(oneLine(outcome, 20), winner ? theme.good : '')],
    [span(oneLine(title ?? '', 120))],
  ];
  const head = (
    <Box flexShrink={0}>
      <Row line={[span('Races  filter: ', theme.heading)]} />
      <Slot name="filter" flexGrow={1} />
    </Box>
  );
  return (
    <Dialog
      height={height}
      head={head}
      list={<List items={races} chosen={chosen} cells={cells} />}
      detail={race ? <RacePreview {...race} /> : <Row line={[span('No race matches.', theme.dim)]} />}
      hints="type to filter · enter resume · esc back"
    />
  );
}
