import { UsageError } from '../../events/errors.ts';
import { BUILT_IN_AGENTS } from '../agents/built-in-agents.ts';
import { profileNames } from '../agents/external-profile.ts';
import type { Config } from '../config/config.ts';
import { CURRENT_MODELS } from '../models/known-models.ts';
import { defaultModelName } from '../models/model-name.ts';
import { routeModel } from '../models/routing.ts';
import { parseLaneSpecs } from './lane-spec.ts';
import { planLanes } from './plan.ts';

const AGENTS_ON_MODELS = Object.entries(BUILT_IN_AGENTS).flatMap(([name, { models = [] }]) =>
  models.map((model) => `ext:${name}/${model}`),
);

export interface Choice {
  /** As `--models` spells it. */
  spec: string;
  description: string;
}

function unlessUsageError<Value>(attempt: () => Value): Value | null {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof UsageError) return null;
    throw error;
  }
}

/** The default model, or null when there is no key for it. */
export function defaultModel(config: Config): string | null {
  const model = defaultModelName(config);
  return unlessUsageError(() => routeModel(model, config)) && model;
}

/** The lanes that pass the pre-flight on this machine: agents, named lanes, a model for each key, then agents' other models. */
export function runnableLanes(config: Config): Choice[] {
  const named = [config.env.ANTHROPIC_MODEL, ...Object.values(config.tiers)].filter((model) => model !== undefined);
  // A gateway takes any name, but nothing says which models it has. So it is offered only for one that fits its host.
  const suggested = Object.values(CURRENT_MODELS).filter((model) => {
    const route = unlessUsageError(() => routeModel(model, config));
    if (route?.provider !== 'anthropic') return route?.provider !== 'openai' || route.protocol === 'openai';
    return model.startsWith(/z\.ai|bigmodel/.test(route.baseUrl) ? 'glm' : 'claude');
  });
  const agents = profileNames(config).map((name) => `ext:${name}`);
  const specs = [...agents, ...config.lanes.keys(), ...named, ...suggested, ...AGENTS_ON_MODELS];

  return [...new Set(specs)].flatMap((spec) => {
    const plan = unlessUsageError(() => planLanes(parseLaneSpecs(spec, config), config))?.plans[0];
    if (!plan) return [];
    const worker = plan.kind === 'native' ? `Chimera's own loop on ${plan.endpoint}` : plan.profile.label;
    return { spec, description: plan.keyVariable ? `${worker}, key ${plan.keyVariable}` : worker };
  });
}
