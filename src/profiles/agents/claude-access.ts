// Claude Code reads the same variables as Chimera's Anthropic route. So a setting made for one lane can quietly
// change which model another lane runs, or who pays for it.
import type { Env } from '../../process/environment.ts';
import { PROVIDERS } from '../models/providers.ts';
import { type Route, showEndpoint } from '../models/route.ts';
import { anthropicGateway, isClaudeModel } from '../models/routing.ts';
import { cloudOf, withSettings } from './claude-clouds.ts';
import { settingsEnv } from './claude-settings.ts';
import type { ExternalProfile } from './profile.ts';

const GATEWAY_VARIABLES = ['ANTHROPIC_BASE_URL', 'ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_CUSTOM_HEADERS'];
const MODEL_VARIABLE = /^(ANTHROPIC_(\w+_)?MODEL|CLAUDE_CODE_SUBAGENT_MODEL)$/;
/** In the order in which Claude Code prefers them. */
const KEY_VARIABLES = ['ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN'];
/** The route of a Chimera lane that reaches another vendor's model through ANTHROPIC_BASE_URL. */
export function otherVendorRoute(routes: Route[]): Route | undefined {
  return routes.find(({ provider, modelId }) => provider === 'anthropic' && !isClaudeModel(modelId));
}

/** The variables of `env` that are there for `route`, and would turn Claude Code into a client of the same model. */
export function meantForOtherVendor(route: Route, profile: ExternalProfile, env: Env): string[] {
  const chosen = profile.setEnv.ANTHROPIC_BASE_URL;
  // A profile that names this endpoint itself means to run the other vendor's model in Claude Code.
  if (chosen && showEndpoint(chosen) === showEndpoint(route.baseUrl)) return [];
  return Object.entries(env)
    .filter(
      ([name, value]) =>
        GATEWAY_VARIABLES.includes(name) ||
        (name === 'ANTHROPIC_API_KEY' && value.trim() === route.key) ||
        (MODEL_VARIABLE.test(name) && !isClaudeModel(value)),
    )
    .map(([name]) => name)
    .filter((name) => !(name in profile.setEnv))
    .sort();
}

export interface ClaudeAccess {
  endpoint: string;
  keyVariable: string | null;
  warnings: string[];
}

/** Where Claude Code will connect and how it will pay, when it starts with `env`. */
export function claudeAccess(label: string, env: Env, home: string, workdir?: string): ClaudeAccess {
  const settings = settingsEnv(env, home, workdir);
  const seen = withSettings(env, settings);
  const cloud = cloudOf(seen);
  if (cloud) return { endpoint: cloud.name, keyVariable: null, warnings: [] };

  const keyVariable = KEY_VARIABLES.find((name) => seen[name]) ?? null;
  const gateway = anthropicGateway(seen);
  const origin = (name: string): string => (settings.has(name) ? `${name} in ${settings.get(name)?.file}` : name);
  const warnings: string[] = [];
  if (gateway) {
    warnings.push(
      `${origin('ANTHROPIC_BASE_URL')} sends ${label} to ${showEndpoint(gateway)}, so that server decides which model answers.`,
    );
  } else if (keyVariable === 'ANTHROPIC_API_KEY') {
    const wayOut = settings.has(keyVariable) ? 'remove it there' : 'unset it, or move it to ~/.config/chimera/env';
    warnings.push(
      `${origin(keyVariable)} is set, so ${label} is billed by the token (metered), not to a Claude subscription. To use a subscription, ${wayOut}.`,
    );
  }
  return { endpoint: showEndpoint(gateway ?? PROVIDERS.anthropic.baseUrl), keyVariable, warnings };
}
