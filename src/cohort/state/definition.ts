import * as z from 'zod';
import { EFFORTS } from '../../events/effort.ts';
import { laneSpecSchema } from '../../profiles/specs/lane-spec-schema.ts';
import { baseSchema, objectIdSchema } from '../../workspace/base.ts';
import { sessionSchema } from './lane-event-schema.ts';

const limit = z.number().optional();

export const budgetSchema = z.object({
  max_cost: limit,
  max_steps: limit,
  max_wall_clock: limit,
  max_tool_calls: limit,
});

/** It becomes part of file names, and an imported race may say anything. */
export const laneIdSchema = z.string().regex(/^[A-Z]\d{0,4}$/);

/** The flags that a race was started with. A resume keeps each until it is given again. */
export const settingsSchema = z.object({
  check: z.union([z.string(), z.literal(false)]).optional(),
  checkTimeoutS: z.number().optional(),
  junit: z.string().optional(),
  setup: z.string().optional(),
  /** An empty path takes them away again. */
  hiddenTests: z.string().optional(),
  judge: z.string().optional(),
  examiner: z.string().optional(),
  stopWhenProven: z.boolean().optional(),
  laneCap: z.number().optional(),
  writeRegion: z.array(z.string()).optional(),
  sandbox: z.enum(['auto', 'required', 'off']).optional(),
  effort: z.enum(EFFORTS).optional(),
  sealed: z.boolean().optional(),
});

export const laneSettingsSchema = z.object({
  id: laneIdSchema,
  label: z.string(),
  spec: laneSpecSchema,
  /** It ran on a driver that a program supplied, so the config cannot rebuild it. */
  custom: z.boolean(),
  budget: budgetSchema,
  posture: z.string(),
  tools: z.array(z.string()),
  /** The lane's folder was made whole, set-up included, so whatever differs in it is the lane's work. */
  ready: z.boolean(),
  /** The lane's files just before and after its set-up command, when that changed any. */
  setup: z.object({ before: objectIdSchema, after: objectIdSchema }).nullable(),
  /** The user's later files, if the lane has been brought up to them. Its change is then counted from these. */
  start: baseSchema.nullish(),
  /** Its result when the user last sent it comments. */
  reviewed: objectIdSchema.nullish(),
  /** Who takes the next turn. Only in a conversation does that change. */
  worker: z.string(),
  /** For each worker that has had a turn: its own name for the conversation, and the latest turn that it knows of. */
  workers: z.array(z.object({ key: z.string(), session: sessionSchema.nullable(), heard: z.number() })),
});

export const raceSettingsSchema = z.object({
  id: z.string(),
  /** A conversation is a race of one lane in the user's folder, with a check after each turn and no verdict. */
  kind: z.enum(['race', 'conversation']),
  createdAt: z.string(),
  /** The top of the project. */
  source: z.string(),
  /** Where in `source` the race was started. */
  subdir: z.string().refine((path) => !path.split('/').includes('..'), 'must stay inside the project'),
  isolation: z.enum(['auto', 'worktree', 'copy', 'inplace']),
  routing: z.enum(['broadcast', 'targeted']),
  settings: settingsSchema,
  /** For all lanes together. */
  budget: budgetSchema,
  /** Seconds during which some lane was running, up to the latest moment when none was. */
  activeS: z.number(),
  origin: z.object({ bench: z.string(), task: z.string(), repeat: z.number() }).nullable(),
  /** It came from another machine or a bench's checkout, so `source` is only a guess at its project. */
  imported: z.boolean(),
  /** The models' words came from a script. */
  scripted: z.boolean(),
  /** Set for a race whose results are only patches: the commit that they apply to, if that is known. */
  baseCommit: z.string().nullish(),
});

export const definitionSchema = raceSettingsSchema.extend({ lanes: z.array(laneSettingsSchema).min(1) });

export type Settings = z.infer<typeof settingsSchema>;
export type LaneSettings = z.infer<typeof laneSettingsSchema>;
export type RaceDefinition = z.infer<typeof definitionSchema>;
