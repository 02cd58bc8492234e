import { UsageError } from '../../events/errors.ts';
import { permittedTools } from '../../guard/posture.ts';
import { customProfile } from '../../profiles/agents/external-profile.ts';
import type { Config } from '../../profiles/config/config.ts';
import { defaultModelName } from '../../profiles/models/model-name.ts';
import { TOOL_NAMES } from '../../profiles/models/presets.ts';
import { fusionFor, type RoleProfile, rolesFor } from '../../profiles/models/roles.ts';
import { type LaneSpec, nativeSpec } from '../../profiles/specs/lane-spec.ts';
import { assertInstalled, type LanePlan, planLanes } from '../../profiles/specs/plan.ts';
import type { WorkerContext } from '../worker.ts';

export const OWN_LOOP = 'own loop';

export interface OwnLoopChoice {
  kind: 'own';
  model: string | null;
  maxUsd: number | null;
  roles: { profile: RoleProfile | null; chosen?: Parameters<typeof rolesFor>[2] } | null;
  fusion: Parameters<typeof fusionFor>[1] | null;
  options: Partial<WorkerContext>;
}

export interface AgentChoice {
  kind: 'agent';
  /** The name that the receipt gives it. */
  name: string;
  source: { profile: string } | { command: string };
  writeRegion?: string[];
}

/** Who is to take a turn, and under which settings. */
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

function planOwnLoop({ model: asked, roles, fusion, options }: OwnLoopChoice, config: Config): PlannedWorker {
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
    withhold: config.secretNames,
    endpoint: '',
    keyVariable: null,
  } as const;
  return { key: `command:${source.command}`, label: 'Custom agent', plan, options: { writeRegion } };
}

function planOf(spec: LaneSpec, config: Config): LanePlan {
  return planLanes([spec], config).plans[0] as LanePlan;
}
