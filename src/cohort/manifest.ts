import { join } from 'node:path';
import * as z from 'zod';
import { evidenceSchema } from '../verdict/evidence.ts';
import { baseSchema, objectIdSchema } from '../workspace/base.ts';
import { budgetSchema, laneIdSchema, laneSettingsSchema, raceSettingsSchema } from './state/definition.ts';
import { answerSchema, opinionSchema, phaseSchema } from './state/race-event.ts';

/** The version of the manifest and the files beside it. The journal has its own. */
export const COHORT_FORMAT = 1;

const reported = z.number().nullable();
const figure = z.object({ value: reported, partial: z.boolean() });

export const laneEntrySchema = z.object({
  lane_id: laneIdSchema,
  model: z.string(),
  preset: z.string(),
  loop: z.string().nullish(),
  budget: budgetSchema.nullish(),
  telemetry: z.object({
    liveness: z.enum(['idle', 'queued', 'running', 'done', 'error']),
    terminal_reason: z.string().nullable(),
    finished_order: reported,
    cost: reported,
    tokens_in: reported,
    tokens_out: reported,
    steps: reported,
    turns: z.number(),
    elapsed: z.number(),
  }),
  workspace: z.object({
    path: z.string().nullable(),
    strategy: z.string().nullable(),
    base_commit: z.string().nullable(),
    branch: z.string().nullable(),
  }),
  ...laneSettingsSchema.pick({ label: true, spec: true, custom: true, posture: true, ready: true, setup: true }).shape,
  /** Its result. Null while that equals the base. */
  tree: objectIdSchema.nullable(),
  rank: reported,
  /** What it is waiting to be told. The first release did not write this. */
  question: z.string().nullish(),
  totals: z.object({
    costUsd: figure,
    steps: figure,
    tokensIn: figure,
    tokensCached: figure,
    tokensOut: figure,
    elapsedS: z.number(),
  }),
});

export const manifestSchema = z.object({
  format: z.literal(COHORT_FORMAT),
  cohort_id: z.string(),
  /** The latest. */
  task: z.string().nullable(),
  created_at: z.string(),
  ...raceSettingsSchema.omit({ id: true, kind: true, createdAt: true, activeS: true, baseCommit: true }).shape,
  budget: budgetSchema.nullish(),
  lanes: z.array(laneEntrySchema).min(1),
  base: baseSchema.nullable(),
  active_s: z.number(),
  /** Only for a race that has been examined. */
  examiner_cost: figure.optional(),
  verdict: z.enum(['winner', 'tie', 'none_passed', 'unverified']),
  winner: z.string().nullable(),
  warnings: z.array(z.string()),
  // The first release wrote none of the rest.
  title: z.string().nullish(),
  updated_at: z.string().optional(),
  phase: phaseSchema.optional(),
  revert_tokens: z.array(z.string()).optional(),
  /** The journal, and its event that the manifest was written after. Without this, the manifest is all there is. */
  journal: z.object({ format: z.number(), seq: z.number() }).optional(),
});

/** What the checks, the user and the judge have found out about a race's lanes. */
export const findingsSchema = z.object({
  format: z.literal(COHORT_FORMAT),
  evidence: evidenceSchema.nullable(),
  answers: z.record(z.string(), answerSchema),
  opinion: opinionSchema.nullable(),
});

export type Manifest = z.infer<typeof manifestSchema>;
export type LaneEntry = z.infer<typeof laneEntrySchema>;
export type Findings = z.infer<typeof findingsSchema>;

export const evidenceFile = (dir: string): string => join(dir, 'evidence.json');
