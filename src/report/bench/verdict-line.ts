import type { BenchReport } from '../../bench/bench-report.ts';
import { costFigure } from '../../bench/statistics/cost.ts';
import { showCost } from '../../events/figure.ts';
import { counted } from '../../verdict/ranking/phrases.ts';
import { percent } from './standings.ts';

/** Empty for a bench with no examiner. */
export function verdictLine({ verdict }: BenchReport): string {
  if (!verdict) return '';
  const { examiner, races, examined, verdict_rate: chosen, lot_rate: lot } = verdict;
  if (chosen === null || lot === null) return 'No race with hidden tests has a verdict yet.';
  return [
    `Made without the hidden tests, the verdict chose a lane that passed them in ${percent(chosen)}% of ${counted(races, 'race')}, against ${percent(lot)}% for a lane drawn by lot.`,
    'A tie counts as a draw by lot among the tied.',
    `The examiner (${examiner}) had ${examined} of those races${verdict.cost_usd === null ? '' : `, and cost ${showCost(costFigure(verdict))}`}.`,
  ].join(' ');
}
