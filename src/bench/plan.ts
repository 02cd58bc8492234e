import * as z from 'zod';
import { taskSchema } from './suite/task.ts';

export const BENCH_FORMAT = 1;

/** What a bench is to run. It is fixed at the start, so that every race of it is comparable, resumed or not. */
export const planSchema = z.object({
  format: z.literal(BENCH_FORMAT),
  id: z.string(),
  created_at: z.string(),
  suite: z.string(),
  /** Equal for two runs of the same command on the same suite. */
  fingerprint: z.string(),
  models: z.string(),
  examiner: z.string().optional(),
  labels: z.array(z.string()),
  laneBudget: z.string().nullable(),
  repeat: z.int().positive(),
  /** Absolute paths that hold answers. They are cut from any repository that has them. */
  withheld: z.array(z.string()),
  tasks: z.array(taskSchema),
});

export type BenchPlan = z.infer<typeof planSchema>;

export function raceCount({ tasks, repeat }: Pick<BenchPlan, 'tasks' | 'repeat'>): number {
  return tasks.length * repeat;
}
