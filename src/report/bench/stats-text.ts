import type { Stats } from '../../bench/everyday.ts';
import { costFigure } from '../../bench/statistics/cost.ts';
import { showCost } from '../../events/figure.ts';
import { counted } from '../../verdict/ranking/phrases.ts';
import { gridText } from '../grid.ts';
import { sections } from '../sections.ts';
import { paragraph } from '../words.ts';
import { pairsGrid, rateCells, showMedian } from './standings.ts';

const NOTHING =
  'No races to count yet. A race counts when it has two lanes or more, and is neither the demo nor part of a bench.';
const NOTE =
  'Won is out of the races that had a check. Lanes met different rivals on different tasks, so trust the pairs over the totals, and `chimera bench` over both.';

function examinerLine({ races, ...cost }: Stats['examiner']): string {
  if (races === 0) return '';
  const spent = cost.cost_usd === null ? 'reported no cost' : `cost ${showCost(costFigure(cost))} on top of the lanes`;
  return `An examiner worked in ${counted(races, 'race')}, and ${spent}.`;
}

export function statsText({ races, lanes, pairs, examiner }: Stats): string {
  if (races === 0) return paragraph(NOTHING);
  const standings = gridText({
    head: ['Lane', 'Won', '95% range', 'Tied', 'Landed', 'Cost', 'Per win', 'Time'],
    rows: lanes.map((lane) => [
      lane.label,
      `${lane.wins}/${lane.judged}`,
      rateCells(lane.win_rate, lane.interval)[1],
      String(lane.ties),
      `${lane.landed}/${lane.races}`,
      showCost(costFigure(lane)),
      showCost(lane.cost_per_win),
      showMedian(lane.median_s),
    ]),
    right: [1, 2, 3, 4, 5, 6, 7],
    flexible: 0,
  });
  return sections(
    counted(races, 'race'),
    standings,
    examinerLine(examiner),
    gridText(pairsGrid(pairs)),
    paragraph(NOTE),
  );
}
