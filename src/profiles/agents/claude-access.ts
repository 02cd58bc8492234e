// Claude Code reads the same variables as Chimera's Anthropic route. So a setting made for one lane can quietly
// change which model another lane runs, or who pays for it.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod';
import type { Env } from '../../process/environment.ts';
import { PROVIDERS } from '../models/providers.ts';
import { type Route, showEndpoint } from '../models/route.ts';
import { anthropicGateway, isClaudeModel } from '../models/routing.ts';
import type { ExternalProfile } from './external-profile.ts';

const GATEWAY_VARIABLES = ['ANTHROPIC_BASE_URL', 'ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_CUSTOM_HEADERS'];
const MODEL_VARIABLE = /^(ANTHROPIC_(\w+_)?MODEL|CLAUDE_CODE_SUBAGENT_MODEL)$/;
/** In the order in which Claude Code prefers them. */
const KEY_VARIABLES = ['ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN'];
const CLOUDS = { CLAUDE_CODE_USE_BEDROCK: 'Amazon Bedrock', CLAUDE_CODE_USE_VERTEX: 'Google Vertex AI' };

const settingsSchema = z.object({ env: z.record(z.string(), z.coerce.string()) });

export function runsClaudeCode({ name, command: [program = ''], env, builtIn }: ExternalProfile): boolean {
  const declaresClaude = builtIn && env?.includes('CLAUDE_CONFIG_DIR');
  return declaresClaude || [name, basename(program)].some((word) => /^claude(-agent)?(-acp)?$/.test(word));
}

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
export function claudeAccess(label: string, env: Env, home: string): ClaudeAccess {
  const settingsFile = join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'settings.json');
  const settings = readSettingsEnv(settingsFile);
  const seen = { ...env, ...settings };
  const cloud = Object.entries(CLOUDS).find(([name]) => /^(1|true)$/i.test(seen[name] ?? ''));
  if (cloud) return { endpoint: cloud[1], keyVariable: null, warnings: [] };

  const keyVariable = KEY_VARIABLES.find((name) => seen[name]) ?? null;
  const gateway = anthropicGateway(seen);
  const origin = (name: string): string => (name in settings ? `${name} in ${settingsFile}` : name);
  const warnings: string[] = [];
  if (gateway) {
    warnings.push(
      `${origin('ANTHROPIC_BASE_URL')} sends ${label} to ${showEndpoint(gateway)}, so that server decides which model answers.`,
    );
  } else if (keyVariable === 'ANTHROPIC_API_KEY') {
    const wayOut = keyVariable in settings ? 'remove it there' : 'unset it, or move it to ~/.config/chimera/env';
    warnings.push(
      `${origin(keyVariable)} is set, so ${label} is billed by the token (metered), not to a Claude subscription. To use a subscription, ${wayOut}.`,
    );
  }
  return { endpoint: showEndpoint(gateway ?? PROVIDERS.anthropic.baseUrl), keyVariable, warnings };
}

/** The `env` of Claude Code's own settings, which outranks the environment that it starts with. */
function readSettingsEnv(path: string): Env {
  try {
    return settingsSchema.parse(JSON.parse(readFileSync(path, 'utf8'))).env;
  } catch {
    return {};
  }
}
