import * as z from 'zod';
import { addFigures, type Figure, NO_FIGURE } from '../events/figure.ts';

export const figureSchema = z.object({ value: z.number().nonnegative().nullable(), partial: z.boolean() });

const runSchema = z.object({
  /** `error` means that the set-up or the provider failed, so the run does not count for or against the lane. */
  outcome: z.enum(['passed', 'failed', 'error']),
  why: z.string(),
  cost: figureSchema,
  elapsed_s: z.number().nonnegative(),
  agent_version: z.string().nullable(),
  model: z.string().nullable(),
});

export const finishedRaceSchema = z.object({
  task: z.string(),
  repeat: z.int().positive(),
  /** Null when the race failed before it had one. */
  cohort: z.string().nullable(),
  /** One for each lane, in the order of --models. */
  runs: z.array(runSchema),
  /** With an examiner: the places in `runs` of the lanes that lead without the hidden tests, and what it cost. */
  examined: z.object({ leaders: z.array(z.int().nonnegative()), cost: figureSchema.nullable() }).optional(),
});

/** One lane's attempt at one task. */
export type Run = z.infer<typeof runSchema>;
export type FinishedRace = z.infer<typeof finishedRaceSchema>;

export function costOf(runs: readonly Run[]): Figure {
  return runs.map((run) => run.cost).reduce(addFigures, NO_FIGURE);
}

/** The lanes' cost and the examiner's. */
export function costOfRace({ runs, examined }: Pick<FinishedRace, 'runs' | 'examined'>): Figure {
  return examined?.cost ? addFigures(costOf(runs), examined.cost) : costOf(runs);
}

export function isUngraded(race: FinishedRace): boolean {
  return race.runs.every((run) => run.outcome === 'error');
}
