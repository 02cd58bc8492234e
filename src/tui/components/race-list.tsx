import type { ReactNode } from 'react';
import type { CohortSummary } from '../../cohort/listing.ts';
import { oneLine } from '../../events/plain-text.ts';
import type { Need } from '../list/order.ts';
import { type Line, span } from '../text/line.ts';
import { useTheme } from './context.ts';
import { Dialog } from './dialog.tsx';
import { RacePreview } from './race-picker.tsx';
import { List } from './table.tsx';
import { Paragraph, Row } from './text.tsx';

const RIGHT = { alignItems: 'flex-end' } as const;
const MARKS: Record<Need, string> = { answer: '?', review: '◆', running: '●', none: '·' };
const NO_RACES =
  'No race yet. In a race, each agent works on your task in a folder of its own, and tests pick the winner.';

type ListedRace = CohortSummary & { outcome: string; cost: string; age: string; need: Need };

interface RaceListProps {
  width: number;
  height: number;
  races: ListedRace[];
  chosen: number;
  /** Null when the races are those of every project. */
  project: string | null;
  hints: string;
}

export function RaceList({ width, height, races, chosen, project, hints }: RaceListProps): ReactNode {
  const theme = useTheme();
  const styles: Record<Need, string> = {
    answer: theme.warn,
    review: theme.good,
    running: theme.accent,
    none: theme.dim,
  };
  const cells = ({ need, outcome, title, source, lanes, cost, age }: ListedRace): Line[] => [
    [span(`${MARKS[need]} ${oneLine(outcome, 20)}`, styles[need])],
    [
      span(project === null ? `${oneLine(source.split('/').at(-1) ?? '', 20)}: ` : '', theme.dim),
      span(oneLine(title ?? '', 120)),
    ],
    [span(oneLine(lanes.map(({ label }) => label).join(', '), Math.floor(width / 4)), theme.dim)],
    [span(cost)],
    [span(age, theme.dim)],
  ];
  const race = races[chosen];
  return (
    <Dialog
      height={height}
      head={
        <Row line={[span('Races', theme.heading), span(`  ${oneLine(project ?? 'all projects', 80)}`, theme.dim)]} />
      }
      list={
        <List
          items={races}
          chosen={chosen}
          cells={cells}
          columns={[{}, { flexGrow: 1, flexBasis: 0 }, {}, RIGHT, RIGHT]}
        />
      }
      detail={race ? <RacePreview {...race} /> : <Paragraph line={[span(NO_RACES)]} />}
      hints={hints}
    />
  );
}
