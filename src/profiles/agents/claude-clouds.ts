import { basename } from 'node:path';
import type { Env } from '../../process/environment.ts';
import type { Config } from '../config/config.ts';
import { settingsEnv } from './claude-settings.ts';
import type { ExternalProfile } from './profile.ts';

/** The variable that sends Claude Code to each cloud, and the secrets of that cloud's logins. */
const CLOUDS = [
  {
    name: 'Amazon Bedrock',
    chosenBy: 'CLAUDE_CODE_USE_BEDROCK',
    keys: /^AWS_/,
  },
  {
    name: 'Google Vertex AI',
    chosenBy: 'CLAUDE_CODE_USE_VERTEX',
    keys: /^(GOOGLE_APPLICATION_CREDENTIALS|CLOUDSDK_AUTH_\w+)$/,
  },
  {
    name: 'Microsoft Foundry',
    chosenBy: 'CLAUDE_CODE_USE_FOUNDRY',
    keys: /^(ANTHROPIC_FOUNDRY_\w+|AZURE_(CLIENT_\w+|FEDERATED_TOKEN_FILE|TOKEN_CREDENTIALS|PASSWORD))$/,
  },
];

export function cloudOf(env: Env): (typeof CLOUDS)[number] | undefined {
  return CLOUDS.find(({ chosenBy }) => /^(1|true|yes|on)$/i.test(env[chosenBy]?.trim() ?? ''));
}

export function withSettings(env: Env, settings: ReturnType<typeof settingsEnv>): Env {
  return { ...env, ...Object.fromEntries([...settings].map(([name, { value }]) => [name, value])) };
}

/** Lets Claude Code keep the login of the cloud that it is set to use, and of no other. */
export function withCloudKeys(
  profile: ExternalProfile,
  { env: shell, home }: Config,
  workdir?: string,
): ExternalProfile {
  if (!profile.builtIn || !runsClaudeCode(profile)) return profile;
  const env = { ...shell, ...profile.setEnv };
  const cloud = cloudOf(withSettings(env, settingsEnv(env, home, workdir)));
  const keys = Object.keys(shell).filter((name) => cloud?.keys.test(name));
  return { ...profile, env: [...new Set([...(profile.env ?? []), ...keys])] };
}

export function runsClaudeCode({ name, command: [program = ''], env, builtIn }: ExternalProfile): boolean {
  const declaresClaude = builtIn && env?.includes('CLAUDE_CONFIG_DIR');
  return declaresClaude || [name, basename(program)].some((word) => /^claude(-agent)?(-acp)?$/.test(word));
}
