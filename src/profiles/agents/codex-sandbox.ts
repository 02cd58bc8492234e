// codex-acp starts in a mode of its own that has no network, whatever the user's config.toml says. A command in it
// cannot even listen on loopback.
import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { join as shellLine } from 'shlex';
import { parse } from 'smol-toml';
import * as z from 'zod';
import type { Env } from '../../process/environment.ts';
import { findProgram } from '../../process/find-program.ts';
import { readTextFile } from '../config/text-file.ts';
import type { ExternalProfile } from './profile.ts';

const PROFILE = 'chimera';

const configSchema = z.object({
  sandbox_mode: z.string().optional(),
  default_permissions: z.string().optional(),
  sandbox_workspace_write: z.object({ network_access: z.boolean().optional() }).optional(),
});

/** Gives Codex the network that the user's own config gives it, and no more of the disk than that config does. */
export function withUsersSandbox(
  profile: ExternalProfile,
  env: Env,
  home: string,
): { profile: ExternalProfile; notices: string[] } {
  const config = readConfig(join(env.CODEX_HOME || join(home, '.codex'), 'config.toml'));
  const inMode = (mode: string): ExternalProfile => ({
    ...profile,
    setEnv: { ...profile.setEnv, INITIAL_AGENT_MODE: mode },
  });
  // The adapter follows a permission profile by itself.
  if (env.INITIAL_AGENT_MODE || config.default_permissions) return { profile, notices: [] };
  if (config.sandbox_mode === 'danger-full-access') return { profile: inMode('agent-full-access'), notices: [] };
  if (config.sandbox_mode === 'read-only' || !config.sandbox_workspace_write?.network_access)
    return { profile, notices: [] };

  const codex = env.CODEX_PATH ? [env.CODEX_PATH] : bundledCodex(profile, env);
  if (!codex) {
    const notice = `${profile.name} has no network and cannot listen on its PORT, though your config allows it: Chimera cannot find the adapter's codex. Set CODEX_PATH.`;
    return { profile, notices: [notice] };
  }
  // The adapter has no mode with the network alone, but it offers each permission profile of the codex that it starts.
  const settings = [
    `permissions.${PROFILE}={extends=":workspace",network={enabled=true}}`,
    `default_permissions="${PROFILE}"`,
  ];
  const content = `#!/bin/sh\nexec ${shellLine([...codex, ...settings.flatMap((setting) => ['-c', setting])])} "$@"\n`;
  const files = [{ name: 'codex', content, namedBy: 'CODEX_PATH' }];
  return { profile: { ...inMode(`permission-profile:${PROFILE}`), files }, notices: [] };
}

function readConfig(path: string): z.output<typeof configSchema> {
  try {
    return configSchema.parse(parse(readTextFile(path)));
  } catch {
    return {};
  }
}

function bundledCodex({ command: [adapter = ''] }: ExternalProfile, env: Env): string[] | null {
  try {
    const require = createRequire(realpathSync(findProgram(adapter, env) ?? adapter));
    return [process.execPath, require.resolve('@openai/codex/bin/codex.js')];
  } catch {
    const codex = findProgram('codex', env);
    return codex ? [codex] : null;
  }
}
