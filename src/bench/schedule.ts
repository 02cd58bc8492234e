import { setMaxListeners } from 'node:events';
import { addFigures, type Figure } from '../events/figure.ts';
import { costOfRace, type FinishedRace, isUngraded } from './finished-race.ts';
import { type Attempt, type BenchLedger, raceKey, spentOn } from './ledger.ts';
import { raceCount } from './plan.ts';
import { type PlannedRace, plannedRaces } from './planned-race.ts';

/** In floating point, ten races at $0.10 add up to just under $1. That must not allow an eleventh. */
const ROUNDING_USD = 1e-9;

/** Where races run: in this process, or on the workers of a queue. */
export interface RaceHost {
  /** `slot` is below the number of races at once, and is no other running race's. */
  run(planned: PlannedRace, slot: number, signal: AbortSignal): Promise<Attempt>;
  /** Called when an attempt is safe in the ledger. */
  recorded?(planned: PlannedRace, signal: AbortSignal): Promise<void>;
  close(): Promise<void>;
}

export interface BenchProgress {
  done: number;
  total: number;
  spent: Figure;
  /** The race that has just finished, if one has. */
  latest: FinishedRace | null;
}

export interface ScheduleOptions {
  jobs: number;
  /** In dollars, over the whole bench, before any resume too. */
  maxCost: number | undefined;
  /** Run again the races in which no lane got a grade. */
  retryErrors: boolean;
  signal: AbortSignal;
  onProgress(progress: BenchProgress): void;
}

/** The progress so far, and the races that are still to run. */
export async function remainingRaces(
  ledger: BenchLedger,
  retryErrors: boolean,
): Promise<[BenchProgress, Iterable<PlannedRace>]> {
  const entries = await ledger.read();
  const kept = entries.races.filter((race) => !(retryErrors && isUngraded(race)));
  const done = new Set(kept.map((race) => raceKey(race.task, race.repeat)));
  function* remaining(): Generator<PlannedRace> {
    for (const planned of plannedRaces(ledger.plan))
      if (!done.has(raceKey(planned.task.name, planned.repeat))) yield planned;
  }
  return [{ done: done.size, total: raceCount(ledger.plan), spent: spentOn(entries), latest: null }, remaining()];
}

function advance({ done, total, spent }: BenchProgress, attempt: Attempt): BenchProgress {
  if ('stoppedAfter' in attempt) return { done, total, spent: addFigures(spent, attempt.stoppedAfter), latest: null };
  return { done: done + 1, total, spent: addFigures(spent, costOfRace(attempt.finished)), latest: attempt.finished };
}

/** Whether some budget is likely to be left after the running races. Until one has finished, their cost is unknown. */
function budgetAllowsAnother({ done, spent }: BenchProgress, running: number, maxCost: number): boolean {
  if (maxCost === Infinity || running === 0) return true;
  return done > 0 && ((spent.value ?? 0) * (done + running)) / done < maxCost;
}

/** Runs every race that the ledger lacks, until the budget is spent or `signal` aborts. */
export async function runRaces(ledger: BenchLedger, host: RaceHost, options: ScheduleOptions): Promise<void> {
  const { jobs, maxCost = Infinity, onProgress } = options;
  const fault = new AbortController();
  const signal = AbortSignal.any([options.signal, fault.signal]);
  setMaxListeners(0, signal);
  const running = new Map<number, Promise<void>>();
  let [progress, remaining] = await remainingRaces(ledger, options.retryErrors);
  onProgress(progress);

  async function runAndRecord(planned: PlannedRace, slot: number): Promise<void> {
    const attempt = await host.run(planned, slot, signal);
    ledger.append(attempt);
    progress = advance(progress, attempt);
    onProgress(progress);
    await host.recorded?.(planned, signal);
  }

  for (const planned of remaining) {
    while (running.size >= jobs || !budgetAllowsAnother(progress, running.size, maxCost))
      await Promise.race(running.values());
    const left = maxCost - (progress.spent.value ?? 0);
    if (signal.aborted || left < ROUNDING_USD) break;
    let slot = 0;
    while (running.has(slot)) slot++;
    // An error in one race stops the others, and they are waited for, so that none outlives the bench.
    const race = runAndRecord({ ...planned, maxCost: left < Infinity ? left : null }, slot)
      .catch((error) => fault.abort(error))
      .finally(() => running.delete(slot));
    running.set(slot, race);
  }
  await Promise.all(running.values());
  if (fault.signal.aborted) throw fault.signal.reason;
}
