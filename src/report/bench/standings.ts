import type { BenchReport } from '../../bench/bench-report.ts';
import { costFigure } from '../../bench/statistics/cost.ts';
import type { Interval } from '../../bench/statistics/interval.ts';
import type { LanePair } from '../../bench/statistics/pairs.ts';
import { showCost, showSeconds } from '../../events/figure.ts';
import { oneLine } from '../../events/plain-text.ts';
import { counted, listed } from '../../verdict/ranking/phrases.ts';
import type { Grid } from '../grid.ts';
import { DASH } from '../words.ts';

const MAX_ERRORS = 5;

/** Never rounds to 100% or to 0%. */
export function percent(share: number): number {
  return Number.isInteger(share) ? share * 100 : Math.min(99, Math.max(1, Math.round(share * 100)));
}

/** A rate and its interval, as two cells. */
export function rateCells(rate: number | null, [low, high]: Interval): [string, string] {
  return rate === null ? [DASH, DASH] : [`${percent(rate)}%`, `${percent(low)}–${percent(high)}%`];
}

export function showMedian(seconds: number | null): string {
  return seconds === null ? DASH : showSeconds(seconds);
}

export function sizeLine(report: BenchReport): string {
  const { tasks, repeat, races, planned_races: planned } = report;
  const done = races.length < planned ? `${races.length} of ${counted(planned, 'race')}` : counted(planned, 'race');
  const spent = report.cost_usd === null ? 'no cost reported' : `${showCost(costFigure(report))} spent`;
  return `${counted(tasks.length, 'task')} × ${counted(repeat, 'repeat')}, ${done}, ${spent}`;
}

/** Who passed most often, and how surely that holds against each of the others. */
export function conclusion({ lanes, pairs }: BenchReport): string {
  const best = Math.max(...lanes.map((lane) => lane.pass_rate ?? -1));
  if (best <= 0) return best < 0 ? 'No run was graded.' : 'No lane passed a task.';
  const leaders = lanes.filter((lane) => lane.pass_rate === best).map(({ label }) => label);
  const [leader = ''] = leaders;
  if (leaders.length > 1) return `${listed(leaders)} are level, with a pass rate of ${percent(best)}%.`;
  const rivals = pairs.filter((pair) => pair.lanes.includes(leader));
  const isSure = ({ lanes: [first], could_be_chance: chance }: LanePair): boolean => !chance && first === leader;
  const lead = (over: LanePair[], how: string): string[] =>
    over.length > 0
      ? [`Its lead over ${listed(over.flatMap((pair) => pair.lanes.filter((label) => label !== leader)))} ${how}.`]
      : [];
  return [
    `${leader} has ${lanes.length > 1 ? 'the best pass rate,' : 'a pass rate of'} ${percent(best)}%.`,
    ...lead(rivals.filter(isSure), 'is beyond chance'),
    ...lead(
      rivals.filter((pair) => !isSure(pair)),
      'could be chance',
    ),
  ].join(' ');
}

/** The best pass rate first. */
export function standingsGrid({ lanes }: BenchReport): Grid {
  return {
    head: ['Lane', 'Passed', 'Rate', '95% range', 'Errors', 'Cost', 'Per pass', 'Time'],
    rows: lanes
      .toSorted((a, b) => (b.pass_rate ?? -1) - (a.pass_rate ?? -1))
      .map((lane) => [
        lane.label,
        `${lane.passed}/${lane.runs}`,
        ...rateCells(lane.pass_rate, lane.interval),
        String(lane.errors),
        showCost(costFigure(lane)),
        showCost(lane.cost_per_pass),
        showMedian(lane.median_s),
      ]),
    right: [1, 2, 3, 4, 5, 6, 7],
    flexible: 0,
  };
}

export const STANDINGS_NOTE =
  'The rate and its range count each task once, however often it ran, and leave errors out. Time is the median run.';

export function pairsGrid(pairs: readonly LanePair[]): Grid {
  return {
    head: ['Pair', 'Wins', 'Losses', 'Ties', 'p', 'Difference'],
    rows: pairs.map(({ lanes, wins, losses, ties, p_adjusted: p, could_be_chance: chance }) => [
      lanes.join(' vs '),
      ...[wins, losses, ties].map(String),
      p < 0.001 ? '<0.001' : p.toFixed(3),
      chance ? 'could be chance' : 'beyond chance',
    ]),
    right: [1, 2, 3, 4],
    flexible: 0,
  };
}

export function versionsGrid({ lanes }: BenchReport): Grid {
  const rows = lanes
    .filter((lane) => lane.models.length + lane.agent_versions.length > 0)
    .map((lane) => [lane.label, lane.models.join(', ') || DASH, lane.agent_versions.join(', ') || DASH]);
  return { head: ['Lane', 'Model reported', 'Agent version'], rows, right: [], flexible: 1 };
}

/** The commonest errors, each with a run to look at. */
export function errorLines({ races, lanes }: BenchReport): string[] {
  const causes = new Map<string, { count: number; example: string }>();
  for (const { task, cohort, runs } of races) {
    for (const [lane, run] of runs.entries()) {
      if (run.outcome !== 'error') continue;
      const why = oneLine(run.why, 200);
      const example = `${lanes[lane]?.label} on ${task}${cohort ? `, race ${cohort}` : ''}`;
      const cause = causes.get(why) ?? { count: 0, example };
      causes.set(why, { ...cause, count: cause.count + 1 });
    }
  }
  const lines = [...causes]
    .sort(([, a], [, b]) => b.count - a.count)
    .map(([why, { count, example }]) => `${counted(count, 'run')}: ${why} (${example})`);
  const more = lines.length - MAX_ERRORS;
  return more > 0 ? [...lines.slice(0, MAX_ERRORS), `and ${counted(more, 'other cause')}; --json has all`] : lines;
}
