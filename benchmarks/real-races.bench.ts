// How often the verdict is right on patches that real agents wrote, and what its checks cost. Each race is judged by
// its tests alone, and then again with the probes that a model wrote for it as examiner. No model runs here.
import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from 'shlex';
import type { Report } from '../src/index.ts';
import { CHIMERA } from '../test/kit/user.ts';
import type { Measurement } from './measurement.ts';
import { type CheckCost, checkCost, prepareReplay, RACES, type RealRace, reportOf } from './real-races/replay.ts';

interface Outcome {
  race: RealRace;
  cost: CheckCost;
  byTests: Report;
  withProbes: Report;
}

async function replay(race: RealRace, sources: string, chimera: string): Promise<Outcome> {
  const probes = join(import.meta.dirname, '..', 'fixtures', 'real-race-probes', race.id);
  const prepared = await prepareReplay(race, sources, `cp -R ${quote(probes)}/. probes && echo copied`);
  try {
    const byTests = await reportOf(chimera, prepared, prepared.args);
    const cost = checkCost(prepared);
    // Not before, since a baseline does not know this setting.
    appendFileSync(join(prepared.home, '.chimera', 'config.toml'), '\n[race]\nprobe_timeout = 120\n');
    const examine = ['verdict', 'last', '--examine', 'ext:examiner'];
    const withProbes = chimera === CHIMERA && existsSync(probes) ? await reportOf(chimera, prepared, examine) : byTests;
    console.error(race.id, byTests.verdict, withProbes.verdict, cost);
    return { race, cost, byTests, withProbes };
  } finally {
    prepared.remove();
  }
}

const total = <T>(items: readonly T[], count: (item: T) => number): number =>
  items.reduce((sum, item) => sum + count(item), 0);

function accuracy(name: string, outcomes: Outcome[], report: 'byTests' | 'withProbes', target?: number): Measurement {
  const scores = outcomes.map((outcome) => {
    const { lanes, verdict } = outcome[report];
    const first = outcome.race.lanes.filter((_, index) => lanes[index]?.rank === 1);
    return { verdict, right: first.filter(({ right }) => right).length / first.length };
  });
  const percent = (100 * total(scores, ({ right }) => right)) / scores.length;
  const winners = (right: number): number =>
    scores.filter((score) => score.verdict === 'winner' && score.right === right).length;
  const nonePassed = scores.filter(({ verdict }) => verdict === 'none_passed').length;
  return {
    name,
    observed: `${percent.toFixed(1)}%; ${winners(1)} right and ${winners(0)} wrong winners, ${nonePassed} none_passed`,
    ...(target && { target: `≥ ${target}%, ≤ 1 wrong winner`, met: percent >= target && winners(0) <= 1 }),
  };
}

function costs(now: Outcome[], before: Outcome[]): Measurement[] {
  const sum = (outcomes: Outcome[], key: keyof CheckCost): number => total(outcomes, ({ cost }) => cost[key]);
  const errors = (outcomes: Outcome[]): string => `${sum(outcomes, 'usageErrors')} of ${sum(outcomes, 'runs')}`;
  const [seconds, secondsBefore] = [sum(now, 'cpuSeconds'), sum(before, 'cpuSeconds')];
  const hasBaseline = before.length > 0;
  const ratio = `; the baseline ${secondsBefore.toFixed(0)} s; ${(seconds / secondsBefore).toFixed(2)}×`;
  return [
    {
      name: 'Runs of the check that end in a usage error',
      observed: `${errors(now)}${hasBaseline ? `; the baseline ${errors(before)}` : ''}`,
      target: 'none',
      met: sum(now, 'usageErrors') === 0,
    },
    {
      name: 'CPU seconds of checking',
      observed: `${seconds.toFixed(0)} s${hasBaseline ? ratio : ''}`,
      target: '≤ 0.6×',
      ...(hasBaseline && { met: seconds <= 0.6 * secondsBefore }),
    },
  ];
}

export async function measure(): Promise<Measurement[]> {
  const { CHIMERA_REAL_RACES: sources, CHIMERA_BASELINE: baseline, CHIMERA_ONLY_RACES: only = '' } = process.env;
  if (!sources) return [{ name: 'Real races', observed: 'not measured: CHIMERA_REAL_RACES is not set' }];
  const races = RACES.filter(({ id }) => only.split(',').some((end) => id.endsWith(end)));
  const now: Outcome[] = [];
  const before: Outcome[] = [];
  for (const race of races) {
    now.push(await replay(race, sources, CHIMERA));
    if (baseline) before.push(await replay(race, sources, join(baseline, 'bin', 'chimera.js')));
  }
  const byLot = total(races, ({ lanes }) => lanes.filter(({ right }) => right).length / lanes.length) / races.length;
  return [
    { name: `A lane drawn by lot is right, in ${races.length} races`, observed: `${(100 * byLot).toFixed(1)}%` },
    ...(baseline ? [accuracy('Rank 1 is right, for the baseline', before, 'byTests')] : []),
    accuracy('Rank 1 is right, by tests alone', now, 'byTests', 65),
    accuracy('Rank 1 is right, with the model-written probes', now, 'withProbes', 80),
    ...costs(now, before),
  ];
}
