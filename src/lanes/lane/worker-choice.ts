import * as z from 'zod';
import { OWN_LOOP } from '../../cohort/race-files.ts';
import { UsageError } from '../../events/errors.ts';
import { APPROVALS, permittedTools, REACHES } from '../../guard/posture.ts';
import { customProfile } from '../../profiles/agents/external-profile.ts';
import type { Config } from '../../profiles/config/config.ts';
import { defaultModelName } from '../../profiles/models/model-name.ts';
import { TOOL_NAMES } from '../../profiles/models/presets.ts';
import { fusionFor, ROLE_PROFILES, rolesFor } from '../../profiles/models/roles.ts';
import { type LaneSpec, nativeSpec } from '../../profiles/specs/lane-spec.ts';
import { assertInstalled, type LanePlan, planLanes, withheldFrom } from '../../profiles/specs/plan.ts';
import type { WorkerContext } from './worker.ts';

const name = z.string().trim().min(1).max(500);
const names = z.array(name).max(200);

export const postureSchema = z.strictObject({
  reach: z.enum(REACHES).nullish(),
  approval: z.enum(APPROVALS).nullish(),
});

export const chosenRolesSchema = z.strictObject({
  explore: name.nullish(),
  plan: name.nullish(),
  edit: name.nullish(),
  review: name.nullish(),
  fuse_plan: z.boolean().nullish(),
  fuse_review: z.boolean().nullish(),
});

const ownLoopSchema = z.strictObject({
  kind: z.literal('own'),
  model: name.nullish(),
  maxUsd: z.number().positive().nullish(),
  roles: z.strictObject({ profile: z.enum(ROLE_PROFILES).nullable(), chosen: chosenRolesSchema.optional() }).nullish(),
  fusion: z.strictObject({ panel: names.nullish(), judge: name.nullish(), synthesizer: name.nullish() }).nullish(),
  options: z
    .strictObject({
      maxSteps: z.int().positive(),
      contextBudget: z.number().positive().max(1),
      openFile: z.string().nullable(),
      explorer: z.boolean(),
      repoMap: z.boolean(),
      posture: postureSchema.nullable(),
      allowTools: names.nullable(),
      denyTools: names.nullable(),
      writeRegion: names,
    })
    .partial()
    .optional(),
});

const agentSchema = z.strictObject({
  kind: z.literal('agent'),
  name: name.describe('The name that the receipt gives it.'),
  source: z.union([z.strictObject({ profile: name }), z.strictObject({ command: z.string() })]),
  writeRegion: names.optional(),
});

/** Who is to take a conversation's turn, and under which settings. */
export const workerChoiceSchema = z.discriminatedUnion('kind', [ownLoopSchema, agentSchema]);

export type OwnLoopChoice = z.infer<typeof ownLoopSchema>;
export type AgentChoice = z.infer<typeof agentSchema>;
export type WorkerChoice = OwnLoopChoice | AgentChoice;

export interface PlannedWorker {
  /** The same for every turn that continues this worker's own memory of the conversation. */
  key: string;
  label: string;
  plan: LanePlan;
  options: Partial<WorkerContext>;
}

/** The pre-flight. Throws a UsageError for a worker that could not start here. */
export function planWorker(choice: WorkerChoice, config: Config): PlannedWorker {
  return choice.kind === 'own' ? planOwnLoop(choice, config) : planAgent(choice, config);
}

function planOwnLoop({ model: asked, roles, fusion, options = {} }: OwnLoopChoice, config: Config): PlannedWorker {
  const spec = nativeSpec(asked ?? defaultModelName(config), config);
  const cast = {
    roles: roles ? rolesFor(roles.profile, config, roles.chosen, spec.model) : spec.roles,
    fusion: fusion ? fusionFor(config, fusion, spec.model) : spec.fusion,
  };
  const plan = planOf({ ...spec, ...cast, memory: true }, config);
  return { key: OWN_LOOP, label: `Chimera · ${spec.label}`, plan, options };
}

function planAgent({ source, writeRegion }: AgentChoice, config: Config): PlannedWorker {
  if (permittedTools(TOOL_NAMES, { sandbox: 'none' }, config.env).length < TOOL_NAMES.length) {
    throw new UsageError('this server limits what a turn may do, and an external agent cannot be held to that', [
      'use the own loop, or start the server without CHIMERA_REACH, CHIMERA_TOOL_ALLOWLIST and CHIMERA_TOOL_DENYLIST',
    ]);
  }
  const name = 'profile' in source ? source.profile : 'custom';
  const model = `ext:${name}`;
  const spec = {
    kind: 'external',
    id: 'A',
    label: model,
    model,
    preset: 'external',
    profile: name,
    budget: {},
  } as const;
  if ('profile' in source) {
    const plan = planOf(spec, config);
    return { key: model, label: plan.kind === 'external' ? plan.profile.label : name, plan, options: { writeRegion } };
  }
  const profile = customProfile(source.command);
  assertInstalled(profile, config);
  const plan = {
    kind: 'external',
    spec,
    profile,
    withhold: withheldFrom(profile, config),
    endpoint: '',
    keyVariable: null,
  } as const;
  return { key: `command:${source.command}`, label: 'Custom agent', plan, options: { writeRegion } };
}

function planOf(spec: LaneSpec, config: Config): LanePlan {
  return planLanes([spec], config).plans[0] as LanePlan;
}
