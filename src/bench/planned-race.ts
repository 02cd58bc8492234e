import * as z from 'zod';
import { NO_FIGURE } from '../events/figure.ts';
import type { Run } from './finished-race.ts';
import type { Attempt } from './ledger.ts';
import { BENCH_FORMAT, type BenchPlan } from './plan.ts';
import { taskSchema } from './suite/task.ts';

/** All that is needed to run one race of a bench. It names lanes, but holds no profile and no key. */
export const plannedRaceSchema = z.object({
  format: z.literal(BENCH_FORMAT),
  /** It stays the same when the bench is resumed. */
  id: z.string(),
  bench: z.string(),
  task: taskSchema,
  repeat: z.int().positive(),
  models: z.string(),
  examiner: z.string().optional(),
  lanes: z.int().positive(),
  laneBudget: z.string().nullable(),
  /** What was left of the bench's budget when the race began. */
  maxCost: z.number().positive().nullable(),
});

export type PlannedRace = z.infer<typeof plannedRaceSchema>;

/** Every task once before any is repeated, so that a bench which stops early has covered as many tasks as it could. */
export function* plannedRaces(plan: BenchPlan): Generator<PlannedRace> {
  const { format, id: bench, models, examiner, labels, laneBudget } = plan;
  for (let repeat = 1; repeat <= plan.repeat; repeat++) {
    for (const [index, task] of plan.tasks.entries()) {
      const id = `${bench}-${index + 1}-${repeat}`;
      yield { format, id, bench, task, repeat, models, examiner, lanes: labels.length, laneBudget, maxCost: null };
    }
  }
}

/** A race in which no lane got to work. */
export function failedToStart({ task, repeat, lanes }: PlannedRace, why: string): Attempt {
  const run: Run = { outcome: 'error', why, cost: NO_FIGURE, elapsed_s: 0, agent_version: null, model: null };
  return { finished: { task: task.name, repeat, cohort: null, runs: Array.from({ length: lanes }, () => run) } };
}
