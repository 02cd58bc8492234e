import * as z from 'zod';
import { laneSpecSchema } from '../profiles/specs/lane-spec-schema.ts';
import { baseSchema } from '../workspace/base.ts';
import { treeId } from './event-schema.ts';

/** The version of the whole cohort folder: the manifest, the journals and the files beside them. */
export const COHORT_FORMAT = 1;

const limit = z.number().optional();
const budget = z.object({ max_cost: limit, max_steps: limit, max_wall_clock: limit, max_tool_calls: limit });
const reported = z.number().nullable();
const figure = z.object({ value: reported, partial: z.boolean() });

/** A lane as the Python multiplexer stores it. Chimera keeps these fields, so that scripts which read them still work. */
const pythonLaneSchema = z.object({
  // It becomes part of file names, and an imported manifest may say anything.
  lane_id: z.string().regex(/^[A-Z]\d{0,4}$/),
  label: z.string(),
  model: z.string(),
  preset: z.string(),
  loop: z.string().nullish(),
  budget: budget.nullish(),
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
});

export const pythonManifestSchema = z.object({
  cohort_id: z.string(),
  task: z.string().nullable(),
  created_at: z.string(),
  source: z.string(),
  isolation: z.enum(['auto', 'worktree', 'copy', 'inplace']),
  routing: z.enum(['broadcast', 'targeted']),
  lanes: z.array(pythonLaneSchema).min(1),
  budget: budget.nullish(),
});

const laneEntrySchema = pythonLaneSchema.extend({
  spec: laneSpecSchema,
  /** It ran on a driver that a program supplied, so the config cannot rebuild it. */
  custom: z.boolean(),
  posture: z.string(),
  /** Its result. Null while that equals the base. */
  tree: treeId.nullable(),
  rank: reported,
  totals: z.object({
    costUsd: figure,
    steps: figure,
    tokensIn: figure,
    tokensCached: figure,
    tokensOut: figure,
    elapsedS: z.number(),
  }),
  /** The lane's folder was made whole, set-up included, so whatever differs in it is the lane's work. */
  ready: z.boolean(),
  /** The lane's files just before and after its set-up command, when that changed any. */
  setup: z.object({ before: treeId, after: treeId }).nullable(),
});

/** The flags that a race was started with. A resume keeps each until it is given again. */
const settingsSchema = z.object({
  check: z.union([z.string(), z.literal(false)]).optional(),
  checkTimeoutS: z.number().optional(),
  setup: z.string().optional(),
  hiddenTests: z.string().optional(),
  judge: z.string().optional(),
  laneCap: z.number().optional(),
  writeRegion: z.array(z.string()).optional(),
  sandbox: z.enum(['auto', 'required', 'off']).optional(),
  sealed: z.boolean().optional(),
});

export const manifestSchema = pythonManifestSchema.extend({
  format: z.literal(COHORT_FORMAT),
  lanes: z.array(laneEntrySchema).min(1),
  /** Where in `source` the race was started. */
  subdir: z.string().refine((path) => !path.split('/').includes('..'), 'must stay inside the project'),
  /** Null until the first turn, and in a Python cohort until it is resumed or landed. */
  base: baseSchema.nullable(),
  settings: settingsSchema,
  /** Seconds during which some lane was running. */
  active_s: z.number(),
  verdict: z.enum(['winner', 'tie', 'none_passed', 'unverified']),
  winner: z.string().nullable(),
  warnings: z.array(z.string()),
  origin: z.object({ bench: z.string(), task: z.string(), repeat: z.number() }).nullable(),
  /** It came from another machine or from a bench's checkout, so `source` is only a guess at the project that it belongs to. */
  imported: z.boolean(),
  /** The models' words came from a script. */
  scripted: z.boolean(),
});

export type Manifest = z.infer<typeof manifestSchema>;
export type LaneEntry = Manifest['lanes'][number];
export type Settings = Manifest['settings'];
export type PythonLane = z.infer<typeof pythonLaneSchema>;

/** Every git tree that the cohort needs, by the name that it is pinned under. */
export function treesOf({ base, lanes }: Manifest): Map<string, string> {
  const named = lanes.flatMap(({ lane_id: id, tree, setup }) => [
    [id, tree],
    [`${id}-before`, setup?.before],
    [`${id}-after`, setup?.after],
  ]);
  return new Map([['base', base?.tree], ...named].filter((pair): pair is [string, string] => Boolean(pair[1])));
}
