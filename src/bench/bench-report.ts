import type { Figure } from '../events/figure.ts';
import { costOf, type FinishedRace, type Run } from './finished-race.ts';
import { type LedgerContents, spentOn } from './ledger.ts';
import { BENCH_FORMAT, type BenchPlan, raceCount } from './plan.ts';
import { mean, median } from './statistics/average.ts';
import { type Cost, costOfOne, toCost } from './statistics/cost.ts';
import { type Interval, passInterval } from './statistics/interval.ts';
import { comparePairs, type LanePair } from './statistics/pairs.ts';
import { type VerdictChoice, verdictChoice } from './statistics/verdict-choice.ts';

export interface Tally {
  passed: number;
  /** Runs that passed or failed. Errors are not among them. */
  runs: number;
  errors: number;
}

export interface BenchLane extends Tally, Cost {
  label: string;
  /** The mean over tasks of the share of their runs that passed. */
  pass_rate: number | null;
  interval: Interval;
  /** These three leave errors out. */
  cost_per_run: Figure;
  cost_per_pass: Figure;
  median_s: number | null;
  agent_versions: string[];
  models: string[];
}

export interface BenchReport extends Cost {
  format: typeof BENCH_FORMAT;
  id: string;
  created_at: string;
  suite: string;
  repeat: number;
  /** More than there are `races`, until the bench is finished. */
  planned_races: number;
  lanes: BenchLane[];
  pairs: LanePair[];
  /** Only with `--examiner`. */
  verdict?: VerdictChoice;
  tasks: { name: string; commit: string; lanes: Tally[] }[];
  races: FinishedRace[];
}

const isGraded = (run: Run): boolean => run.outcome !== 'error';
const share = ({ passed, runs }: Tally): number | null => (runs === 0 ? null : passed / runs);
const distinct = (names: (string | null)[]): string[] => [...new Set(names.filter((name) => name !== null))].sort();

function tally(runs: readonly Run[]): Tally {
  const graded = runs.filter(isGraded);
  const passed = graded.filter((run) => run.outcome === 'passed').length;
  return { passed, runs: graded.length, errors: runs.length - graded.length };
}

function summarizeLane(label: string, runsByTask: readonly Run[][]): BenchLane {
  const runs = runsByTask.flat();
  const graded = runs.filter(isGraded);
  const total = tally(runs);
  const shares = runsByTask.flatMap((each) => share(tally(each)) ?? []);
  return {
    label,
    ...total,
    pass_rate: shares.length > 0 ? mean(shares) : null,
    interval: passInterval(shares),
    ...toCost(costOf(runs)),
    cost_per_run: costOfOne(costOf(graded), total.runs),
    cost_per_pass: costOfOne(costOf(graded), total.passed),
    median_s: median(graded.map((run) => run.elapsed_s)),
    agent_versions: distinct(runs.map((run) => run.agent_version)),
    models: distinct(runs.map((run) => run.model)),
  };
}

/** The table. It is the same in whatever order the races finished. */
export function benchReport(plan: BenchPlan, contents: LedgerContents): BenchReport {
  const byTask = new Map(plan.tasks.map((task): [string, FinishedRace[]] => [task.name, []]));
  for (const race of contents.races.toSorted((a, b) => a.repeat - b.repeat)) byTask.get(race.task)?.push(race);
  const races = [...byTask.values()].flat();
  const runsOf = (lane: number, task: string): Run[] => byTask.get(task)?.flatMap(({ runs }) => runs[lane] ?? []) ?? [];
  const lanes = plan.labels.map((label, lane) => ({ label, runs: plan.tasks.map(({ name }) => runsOf(lane, name)) }));

  return {
    format: BENCH_FORMAT,
    id: plan.id,
    created_at: plan.created_at,
    suite: plan.suite,
    repeat: plan.repeat,
    planned_races: raceCount(plan),
    ...toCost(spentOn(contents)),
    lanes: lanes.map(({ label, runs }) => summarizeLane(label, runs)),
    pairs: comparePairs(lanes.map(({ label, runs }) => ({ label, scores: runs.map(tally).map(share) }))),
    ...(plan.examiner !== undefined && { verdict: verdictChoice(plan.examiner, races) }),
    tasks: plan.tasks.map(({ name, ref }) => ({
      name,
      commit: ref,
      lanes: plan.labels.map((_, lane) => tally(runsOf(lane, name))),
    })),
    races,
  };
}
