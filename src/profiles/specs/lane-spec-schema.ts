import * as z from 'zod';
import { LOOPS, PRESETS, type PresetName } from '../models/presets.ts';
import type { LaneSpec } from './lane-spec.ts';

const limit = z.number().positive().optional();
const role = z.string().nullable();

const identity = z.object({
  // Ids name files and folders, so one from an imported cohort must be nothing but an id.
  id: z.string().regex(/^([A-Z]|L\d{2,4})$/),
  label: z.string(),
  model: z.string(),
  budget: z.object({ max_cost: limit, max_steps: limit, max_wall_clock: limit, max_tool_calls: limit }),
});

/** A lane spec that was stored. */
export const laneSpecSchema: z.ZodType<LaneSpec> = z.discriminatedUnion('kind', [
  identity.extend({ kind: z.literal('external'), preset: z.literal('external'), profile: z.string() }),
  identity.extend({
    kind: z.literal('native'),
    preset: z.enum(Object.keys(PRESETS) as PresetName[]),
    loop: z.enum(LOOPS).nullable(),
    contextWindow: z.int().positive().nullable(),
    maxSteps: z.int().positive().nullable(),
    repoMap: z.boolean(),
    memory: z.boolean(),
    roles: z
      .object({ explore: role, plan: role, edit: role, review: role, fuse_plan: z.boolean(), fuse_review: z.boolean() })
      .nullable(),
    fusion: z.object({ panel: z.array(z.string()), judge: z.string(), synthesizer: z.string() }).nullable(),
  }),
]);
