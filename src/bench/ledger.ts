import { appendFileSync, createReadStream, existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import * as z from 'zod';
import { COHORT_ID } from '../cohort/id.ts';
import { parseStored, readJson, writeJson } from '../cohort/stored-file.ts';
import { UsageError } from '../events/errors.ts';
import { addFigures, type Figure, NO_FIGURE } from '../events/figure.ts';
import { type Lock, tryLock } from '../workspace/lock.ts';
import { costOfRace, type FinishedRace, figureSchema, finishedRaceSchema } from './finished-race.ts';
import { BENCH_FORMAT, type BenchPlan, planSchema } from './plan.ts';

export const attemptSchema = z.union([
  z.object({ finished: finishedRaceSchema }),
  z.object({ stoppedAfter: figureSchema }),
]);

/** A finished race, or only the cost of one that was stopped by the user or the bench's budget. */
export type Attempt = z.infer<typeof attemptSchema>;

export interface LedgerContents {
  races: FinishedRace[];
  /** Spent on races that were stopped, or that have been run again. */
  discarded: Figure;
}

export const raceKey = (task: string, repeat: number): string => `${repeat} ${task}`;

export function spentOn({ races, discarded }: LedgerContents): Figure {
  return races.map(costOfRace).reduce(addFigures, discarded);
}

/** Null for the half line that a power cut may leave. Its race then runs again. */
function parseAttempt(line: string): Attempt | null {
  try {
    return attemptSchema.parse(JSON.parse(line));
  } catch {
    return null;
  }
}

/** A bench on disk: its plan, and a line for each attempt at a race. */
export class BenchLedger {
  readonly plan: BenchPlan;
  readonly dir: string;
  readonly #file: string;

  private constructor(storageRoot: string, plan: BenchPlan) {
    this.plan = plan;
    this.dir = join(storageRoot, 'bench', plan.id);
    this.#file = join(this.dir, 'races.jsonl');
  }

  static create(storageRoot: string, plan: BenchPlan): BenchLedger {
    const ledger = new BenchLedger(storageRoot, plan);
    mkdirSync(ledger.dir, { recursive: true, mode: 0o700 });
    writeJson(join(ledger.dir, 'plan.json'), plan);
    return ledger;
  }

  /** Newest first. */
  static ids(storageRoot: string): string[] {
    const parent = join(storageRoot, 'bench');
    const names = existsSync(parent) ? readdirSync(parent) : [];
    return names
      .filter((id) => COHORT_ID.test(id) && existsSync(join(parent, id, 'plan.json')))
      .sort()
      .reverse();
  }

  /** `name` is an id, a unique prefix of one, or `last`. */
  static open(storageRoot: string, name: string): BenchLedger {
    const ids = BenchLedger.ids(storageRoot);
    const [id, other] = name === 'last' ? ids.slice(0, 1) : ids.filter((each) => each.startsWith(name));
    if (!id || other) {
      const known = ids.length > 0 ? `the latest: ${ids.slice(0, 3).join(', ')}` : 'none has run yet';
      throw new UsageError(id ? `"${name}" matches more than one bench id` : `no bench "${name}"`, [known]);
    }
    const path = join(storageRoot, 'bench', id, 'plan.json');
    return new BenchLedger(storageRoot, { ...parseStored(path, readJson(path), planSchema, BENCH_FORMAT), id });
  }

  /** Two processes on one bench would pay for its races twice. */
  async lock(): Promise<Lock> {
    const lock = await tryLock(join(this.dir, 'lock'));
    if (lock) return lock;
    throw new UsageError(`bench ${this.plan.id} is running in another Chimera`, ['wait for it, or pass --fresh']);
  }

  append(attempt: Attempt): void {
    // The newline comes first, so that a line which was cut short does not spoil the next.
    appendFileSync(this.#file, `\n${JSON.stringify(attempt)}`, { flush: true });
  }

  async read(): Promise<LedgerContents> {
    const races = new Map<string, FinishedRace>();
    let discarded: Figure = NO_FIGURE;
    for await (const line of existsSync(this.#file) ? createInterface(createReadStream(this.#file)) : []) {
      const attempt = parseAttempt(line);
      if (!attempt) continue;
      if ('stoppedAfter' in attempt) {
        discarded = addFigures(discarded, attempt.stoppedAfter);
        continue;
      }
      const key = raceKey(attempt.finished.task, attempt.finished.repeat);
      discarded = addFigures(discarded, costOfRace(races.get(key) ?? { runs: [] }));
      races.set(key, attempt.finished);
    }
    return { races: [...races.values()], discarded };
  }
}
