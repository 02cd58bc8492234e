const SIGNIFICANCE = 0.05;

/** A lane's score on each task, in the same order for every lane. Null where it has none. */
export interface Scores {
  label: string;
  scores: readonly (number | null)[];
}

export interface LanePair {
  /** The lane with more wins comes first. */
  lanes: [string, string];
  wins: number;
  losses: number;
  ties: number;
  p_value: number;
  /** Corrected for the number of pairs. */
  p_adjusted: number;
  could_be_chance: boolean;
}

type PairCounts = Pick<LanePair, 'lanes' | 'wins' | 'losses' | 'ties'>;

function tally(a: Scores, b: Scores): PairCounts {
  const signs = a.scores.flatMap((score, task) => {
    const rival = b.scores[task] ?? null;
    return score === null || rival === null ? [] : [Math.sign(score - rival)];
  });
  const count = (sign: number): number => signs.filter((each) => each === sign).length;
  if (count(-1) > count(1)) return tally(b, a);
  return { lanes: [a.label, b.label], wins: count(1), losses: count(-1), ties: count(0) };
}

/** Every two lanes that met, compared on the tasks where both have a score. The surest difference comes first. */
export function comparePairs(lanes: readonly Scores[]): LanePair[] {
  const tallies = lanes
    .flatMap((lane, index) => lanes.slice(index + 1).map((rival) => tally(lane, rival)))
    .filter(({ wins, losses, ties }) => wins + losses + ties > 0)
    .map((each) => ({ ...each, p_value: signTest(each.wins, each.losses) }));
  const adjusted = holm(tallies.map((each) => each.p_value));
  const pairs = tallies.map((each, index): LanePair => {
    const p = adjusted[index] ?? 1;
    return { ...each, p_adjusted: p, could_be_chance: p > SIGNIFICANCE };
  });
  return pairs.sort((a, b) => a.p_value - b.p_value);
}

/**
 * The exact two-sided sign test: how often equally good lanes would split their unequal tasks at least this unevenly.
 */
export function signTest(wins: number, losses: number): number {
  const n = wins + losses;
  // In logarithms, because 2 ** -n is 0 from 1,075 tasks on.
  let logChance = -n * Math.LN2;
  let tail = 0;
  for (let k = 0; k <= Math.min(wins, losses); k++) {
    tail += Math.exp(logChance);
    logChance += Math.log((n - k) / (k + 1));
  }
  return Math.min(1, 2 * tail);
}

/** Holm's correction, without which comparing many pairs would turn up a difference by luck alone. */
export function holm(pValues: readonly number[]): number[] {
  const ascending = [...pValues.entries()].sort(([, a], [, b]) => a - b);
  const corrected: number[] = [];
  let highest = 0;
  for (const [rank, [index, p]] of ascending.entries()) {
    highest = Math.max(highest, Math.min(1, p * (pValues.length - rank)));
    corrected[index] = highest;
  }
  return corrected;
}
