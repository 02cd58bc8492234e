import { join } from 'node:path';
import type { BenchReport } from '../../bench/bench-report.ts';
import { Repositories } from '../../bench/checkout/repository.ts';
import { isUngraded } from '../../bench/finished-race.ts';
import { BenchLedger } from '../../bench/ledger.ts';
import { type BenchContext, LocalHost } from '../../bench/local-host.ts';
import { pinned } from '../../bench/new-plan.ts';
import type { BenchPlan } from '../../bench/plan.ts';
import { loadQueue } from '../../bench/queue/load.ts';
import { type RaceHost, remainingRaces, runRaces } from '../../bench/schedule.ts';
import { strayNameNotes } from '../../bench/suite/named-tests.ts';
import { unknownCostNotes } from '../../drivers/unknown-cost.ts';
import { UsageError } from '../../events/errors.ts';
import { useLessMemoryAndCpu } from '../../process/heap.ts';
import { parseBudget, showBudget } from '../../profiles/config/budget.ts';
import { type Config, loadConfig } from '../../profiles/config/config.ts';
import { examinerNotices } from '../../profiles/specs/examiner-spec.ts';
import { parseLaneSpecs } from '../../profiles/specs/lane-spec.ts';
import { planLanes } from '../../profiles/specs/plan.ts';
import { EXIT } from '../exit-status.ts';
import { say } from '../print.ts';
import { interruptible } from '../signals.ts';
import { type ChoiceFlags, chooseBench } from './choose.ts';
import { assertWritable, type OutputFlags, printBench } from './output.ts';
import { ProgressBar } from './progress-bar.ts';
import { describeSize, printDryRun } from './size.ts';

const JOBS_ON_A_QUEUE = 16;
const MAX_JOBS = 1000;

export interface BenchFlags extends ChoiceFlags, OutputFlags {
  jobs?: number;
  budget?: string;
  queue?: string;
  dryRun?: boolean;
}

function maxCostOf(budget: string | undefined): number | undefined {
  const { max_cost: cost, ...others } = budget === undefined ? {} : parseBudget(budget);
  if (Object.values(others).every((limit) => limit === undefined)) return cost;
  throw new UsageError(`a bench's --budget limits only cost, not ${showBudget(others)}`, [
    'use --lane-budget for that',
  ]);
}

async function openHost(context: BenchContext, url: string | undefined, bar: ProgressBar): Promise<RaceHost> {
  if (url === undefined) return new LocalHost(context);
  const { connect, QueueHost } = await loadQueue();
  return new QueueHost(context, await connect(url, bar.say), bar.say);
}

/** Throws for a lane that cannot run here. On a queue that is for the workers to say, who have the profiles and keys. */
async function launchNotices(
  { models, examiner, tasks, laneBudget }: BenchPlan,
  flags: BenchFlags,
  config: Config,
): Promise<string[]> {
  const notices = [...config.warnings, ...strayNameNotes(tasks)];
  if (flags.queue !== undefined) return notices;
  const planned = planLanes(parseLaneSpecs(models, config), config);
  const allLimited = maxCostOf(flags.budget) || (laneBudget && parseBudget(laneBudget).max_cost);
  const limited = planned.plans.filter(({ spec }) => allLimited || spec.budget.max_cost);
  const ofExaminer = examiner === undefined ? [] : examinerNotices(examiner, config);
  return [...notices, ...planned.notices, ...ofExaminer, ...(await unknownCostNotes(limited, config))];
}

function exitStatusOf({ races, planned_races: planned }: BenchReport): number {
  if (races.length < planned) say('The budget is spent. To continue, run this again with a higher --budget.');
  return races.length < planned || races.every(isUngraded) ? EXIT.failed : EXIT.ok;
}

export async function runBench(suite: string | undefined, flags: BenchFlags): Promise<void> {
  useLessMemoryAndCpu();
  const { queue, jobs = queue === undefined ? 1 : JOBS_ON_A_QUEUE, retryErrors = false } = flags;
  const maxCost = maxCostOf(flags.budget);
  if (jobs > MAX_JOBS) throw new UsageError(`--jobs is at most ${MAX_JOBS}`);
  assertWritable(flags);

  const config = loadConfig();
  const chosen = await chooseBench(suite, flags, config);
  const notices = await launchNotices(chosen.plan, flags, config);
  const bar = new ProgressBar(chosen.plan.labels, maxCost);
  const repositories = new Repositories(config.storageRoot, bar.say);
  const plan = chosen.ledger?.plan ?? (await pinned(chosen.plan, repositories, { offline: flags.dryRun }));
  const done = chosen.ledger ? (await remainingRaces(chosen.ledger, retryErrors))[0].done : 0;
  if (flags.dryRun) return printDryRun(plan, done, flags.json);

  const ledger = chosen.ledger ?? BenchLedger.create(config.storageRoot, plan);
  const context = { config, repositories, dir: join(ledger.dir, 'stage'), withheld: plan.withheld };
  const lock = await ledger.lock();
  await interruptible(async (signal) => {
    const host = await openHost(context, queue, bar);
    for (const notice of [...notices, describeSize(plan, done)]) say(notice);
    await runRaces(ledger, host, { jobs, maxCost, retryErrors, signal, onProgress: bar.update }).finally(() =>
      host.close(),
    );
  }).finally(() => {
    bar.close();
    return lock.release();
  });

  const report = await printBench(ledger, flags);
  process.exitCode ??= exitStatusOf(report);
}
