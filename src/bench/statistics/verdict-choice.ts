import { addFigures, NO_FIGURE } from '../../events/figure.ts';
import type { FinishedRace, Run } from '../finished-race.ts';
import { mean } from './average.ts';
import { type Cost, toCost } from './cost.ts';

/** How well the verdict chooses when it has an examiner and no hidden tests. The cost is the examiner's. */
export interface VerdictChoice extends Cost {
  examiner: string;
  /** The races that both rates are of, and how many of them the verdict left open to the examiner. */
  races: number;
  examined: number;
  /** The chance that a lane of rank 1 passed the hidden tests. Null while there is no race. */
  verdict_rate: number | null;
  /** The same for a lane drawn by lot. */
  lot_rate: number | null;
}

const isGraded = ({ outcome }: Run): boolean => outcome !== 'error';
const passRate = (runs: readonly Run[]): number => mean(runs.map(({ outcome }) => Number(outcome === 'passed')));

export function verdictChoice(examiner: string, all: readonly FinishedRace[]): VerdictChoice {
  const races = all.flatMap(({ runs, examined }) => {
    const leading = runs.filter((run, at) => isGraded(run) && examined?.leaders.includes(at));
    if (leading.length === 0) return [];
    return [{ verdict: passRate(leading), lot: passRate(runs.filter(isGraded)), cost: examined?.cost }];
  });
  return {
    examiner,
    races: races.length,
    examined: races.filter(({ cost }) => cost).length,
    verdict_rate: races.length > 0 ? mean(races.map(({ verdict }) => verdict)) : null,
    lot_rate: races.length > 0 ? mean(races.map(({ lot }) => lot)) : null,
    ...toCost(all.flatMap(({ examined }) => examined?.cost ?? []).reduce(addFigures, NO_FIGURE)),
  };
}
