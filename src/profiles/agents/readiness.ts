import { UsageError } from '../../events/errors.ts';
import { isSecret } from '../../process/environment.ts';
import type { Config } from '../config/config.ts';
import { configuredProvider, PROVIDERS, type Provider } from '../models/providers.ts';
import { baseUrlOf, routeTo, showEndpoint } from '../models/route.ts';
import { nativeSpec } from '../specs/lane-spec.ts';
import { assertInstalled, inheritedEnv, planLanes } from '../specs/plan.ts';
import { type ExternalProfile, profileNames, resolveExternalProfile } from './external-profile.ts';

export interface Readiness {
  available: boolean;
  problem: string | null;
  /** The command or setting that fixes the problem. */
  install_hint: string;
}

export interface AgentReport extends Readiness {
  key: string;
  name: string;
  /** As `--models` takes it. */
  spec: string;
  profile: string;
  label: string;
  protocol: ExternalProfile['protocol'] | null;
  command: string;
  writes_directly: true;
  notes: string;
  /** The names of the user's secrets that it is not given. */
  withheld: string[];
}

export interface ProviderReport extends Readiness {
  name: string;
  endpoint: string | null;
  /** The variable whose key would be sent. */
  key_variable: string | null;
}

/** Runs a part of the pre-flight, and turns its fault into a report. */
function readiness(check: () => void): Readiness {
  try {
    check();
    return { available: true, problem: null, install_hint: '' };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { available: false, problem: error.message, install_hint: error.hints[0] ?? '' };
  }
}

export function agentReports(config: Config): AgentReport[] {
  return profileNames(config).map((name) => {
    let profile: ExternalProfile | undefined;
    const state = readiness(() => {
      profile = resolveExternalProfile(name, config);
      assertInstalled(profile, config);
    });
    return {
      key: name,
      name,
      spec: `ext:${name}`,
      profile: name,
      label: profile?.label ?? name,
      ...state,
      install_hint: profile?.installHint ?? state.install_hint,
      protocol: profile?.protocol ?? null,
      // A user's own arguments may hold a key.
      command: (config.agents.has(name) ? profile?.command[0] : profile?.command.join(' ')) ?? '',
      // Even an agent that routes its edits through Chimera has a shell of its own.
      writes_directly: true,
      notes: profile?.notes ?? '',
      withheld: profile ? withheldFrom(profile, config) : [],
    };
  });
}

function withheldFrom(profile: ExternalProfile, config: Config): string[] {
  const given = { ...inheritedEnv(profile, config), ...profile.setEnv };
  const isKey = (name: string): boolean => isSecret(name) || config.secretNames.includes(name);
  return Object.keys(config.env)
    .filter((name) => isKey(name) && !(name in given))
    .sort();
}

export function laneReports(config: Config): (Readiness & { name: string })[] {
  return [...config.lanes.keys()].map((name) => ({
    name,
    ...readiness(() => planLanes([nativeSpec(name, config)], config)),
  }));
}

export function providerReports(config: Config): ProviderReport[] {
  const builtIn = new Map<string, Provider>(Object.entries(PROVIDERS));
  return [...new Set([...builtIn.keys(), ...config.providers.keys()])].map((name) => {
    const access: Pick<ProviderReport, 'endpoint' | 'key_variable'> = { endpoint: null, key_variable: null };
    const state = readiness(() => {
      const provider = configuredProvider(name, config) ?? (builtIn.get(name) as Provider);
      access.endpoint = showEndpoint(baseUrlOf(provider, config.env));
      access.key_variable = routeTo(provider, name, config).keyVariable;
      // Nothing is contacted, so a server on its default port cannot be said to be there.
      const { urlVariable } = provider;
      if (!access.key_variable && urlVariable && !config.env[urlVariable]) {
        throw new UsageError(`${urlVariable} is not set`, [`${name}/<model> then goes to ${access.endpoint}`]);
      }
    });
    return { name, ...state, ...access };
  });
}
