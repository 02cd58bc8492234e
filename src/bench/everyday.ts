import type { CohortSummary } from '../cohort/listing.ts';
import { addFigures, type Figure, NO_FIGURE } from '../events/figure.ts';
import { mean, median } from './statistics/average.ts';
import { type Cost, costOfOne, toCost } from './statistics/cost.ts';
import { type Interval, passInterval } from './statistics/interval.ts';
import { comparePairs, type LanePair } from './statistics/pairs.ts';

export interface LaneStats extends Cost {
  label: string;
  races: number;
  /** Races that had a check to go by. */
  judged: number;
  wins: number;
  /** Races in which it shared first place. */
  ties: number;
  landed: number;
  /** Wins over judged races. */
  win_rate: number | null;
  interval: Interval;
  cost_per_win: Figure;
  median_s: number | null;
}

export interface Stats {
  format: 1;
  races: number;
  /** The most wins first. */
  lanes: LaneStats[];
  pairs: LanePair[];
  /** The races that had an examiner, and what those cost. That is in no lane's cost. */
  examiner: Cost & { races: number };
}

/** Leaves out the races of a bench, the demo, and races in which only one lane ran. */
function countsInStats({ origin, scripted, lanes }: CohortSummary): boolean {
  return origin === null && !scripted && lanes.filter((lane) => lane.reason !== null).length > 1;
}

function laneIn(cohort: CohortSummary, label: string): CohortSummary['lanes'][number] | undefined {
  return cohort.lanes.find((lane) => lane.label === label && lane.reason !== null);
}

function summarizeLane(label: string, cohorts: readonly CohortSummary[]): LaneStats {
  const entries = cohorts.flatMap((cohort) => {
    const lane = laneIn(cohort, label);
    return lane ? [{ cohort, lane }] : [];
  });
  const judged = entries.filter(({ cohort }) => cohort.verdict !== 'unverified');
  const outcomes = judged.map(({ cohort, lane }) => Number(cohort.winner === lane.id));
  const wins = outcomes.filter(Boolean).length;
  const costOf = (some: typeof entries): Figure =>
    some.map(({ lane }) => lane.totals.costUsd).reduce(addFigures, NO_FIGURE);
  return {
    label,
    races: entries.length,
    judged: judged.length,
    wins,
    ties: judged.filter(({ cohort, lane }) => cohort.verdict === 'tie' && lane.rank === 1).length,
    landed: entries.filter(({ cohort, lane }) => cohort.landed.includes(lane.id)).length,
    win_rate: judged.length > 0 ? mean(outcomes) : null,
    interval: passInterval(outcomes),
    ...toCost(costOf(entries)),
    cost_per_win: costOfOne(costOf(judged), wins),
    median_s: median(entries.map(({ lane }) => lane.totals.elapsedS)),
  };
}

/** 1 for first place, else 0. When no lane passed, every lane gets 0. */
function score(cohort: CohortSummary, label: string): number | null {
  const lane = laneIn(cohort, label);
  if (!lane || cohort.verdict === 'unverified') return null;
  return Number(cohort.verdict !== 'none_passed' && lane.rank === 1);
}

/** Statistics over the user's ordinary races. */
export function everydayStats(all: readonly CohortSummary[]): Stats {
  const cohorts = all.filter(countsInStats);
  const labels = new Set(cohorts.flatMap(({ lanes }) => lanes.map((lane) => lane.label)));
  const lanes = [...labels]
    .map((label) => summarizeLane(label, cohorts))
    .filter((lane) => lane.races > 0)
    .sort((a, b) => b.wins - a.wins || b.landed - a.landed || a.label.localeCompare(b.label));
  const scores = lanes.map(({ label }) => ({ label, scores: cohorts.map((cohort) => score(cohort, label)) }));
  const examinations = cohorts.flatMap(({ examiner_cost: cost }) => cost ?? []);
  const examiner = { races: examinations.length, ...toCost(examinations.reduce(addFigures, NO_FIGURE)) };
  return { format: 1, races: cohorts.length, lanes, pairs: comparePairs(scores), examiner };
}
