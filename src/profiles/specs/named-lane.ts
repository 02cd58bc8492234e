import * as z from 'zod';
import type { Config } from '../config/config.ts';
import { oneOf, words } from '../config/schema-parts.ts';
import { LOOPS, type LoopName, PRESET_NAMES } from '../models/presets.ts';
import { type Fusion, fusionFor, ROLE_PROFILES, type Roles, rolesFor } from '../models/roles.ts';

const rolesTable = z
  .strictObject({
    profile: oneOf(ROLE_PROFILES),
    explore: words,
    plan: words,
    edit: words,
    review: words,
    fuse_plan: z.boolean(),
    fuse_review: z.boolean(),
  })
  .partial();

const fusionTable = z.strictObject({ panel: z.array(words).max(8), judge: words, synthesizer: words }).partial();

const laneTable = z.strictObject({
  model: words,
  preset: oneOf(PRESET_NAMES).optional(),
  loop: oneOf(LOOPS).optional(),
  repo_map: z.boolean().default(false),
  memory: z.boolean().default(false),
  roles: z.union([oneOf(ROLE_PROFILES), rolesTable]).optional(),
  fusion: z.union([z.boolean(), fusionTable]).default(false),
});

/** What `[lanes.<name>]` sets. */
export interface NamedLane {
  model: string;
  preset?: string;
  loop?: LoopName;
  repoMap: boolean;
  memory: boolean;
  roles: Roles | null;
  fusion: Fusion | null;
}

export function namedLane(name: string, config: Config): NamedLane | null {
  const table = config.lanes.get(name)?.read(laneTable, ['lanes', name]);
  if (!table) return null;
  const { model, preset, loop, memory, roles, fusion } = table;
  const { profile = null, ...chosen } = typeof roles === 'string' ? { profile: roles } : (roles ?? {});
  return {
    model,
    preset,
    loop,
    memory,
    repoMap: table.repo_map,
    roles: roles ? rolesFor(profile, config, chosen, model) : null,
    fusion: fusion ? fusionFor(config, fusion === true ? {} : fusion, model) : null,
  };
}
