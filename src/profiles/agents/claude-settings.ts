// Where Claude Code keeps its settings.
import { join } from 'node:path';
import * as z from 'zod';
import type { Env } from '../../process/environment.ts';
import { readJson } from './stored-settings.ts';

const settingsSchema = z.object({ env: z.record(z.string(), z.coerce.string()) });

const names = z.array(z.string()).catch([]);
const projectSchema = z.object({
  mcpServers: z.record(z.string(), z.unknown()).catch({}),
  disabledMcpServers: names,
  disabledMcpjsonServers: names,
});
const rulesSchema = z.object({
  permissions: z.object({ deny: names, ask: names }).optional(),
  hooks: z.unknown().optional(),
});
const stateSchema = z.object({ projects: z.record(z.string(), z.unknown()) });

export function claudeFolder(env: Env, home: string): string {
  return env.CLAUDE_CONFIG_DIR || join(home, '.claude');
}

/** The `env` of Claude Code's settings, which outranks the environment that it starts with, and the file of each. */
export function settingsEnv(env: Env, home: string, workdir?: string): Map<string, { value: string; file: string }> {
  const ofProject = workdir
    ? ['settings.json', 'settings.local.json'].map((name) => join(workdir, '.claude', name))
    : [];
  const entriesOf = (file: string): [string, { value: string; file: string }][] =>
    Object.entries(readJson(file, settingsSchema)?.env ?? {}).map(([name, value]) => [name, { value, file }]);
  return new Map([join(claudeFolder(env, home), 'settings.json'), ...ofProject].flatMap(entriesOf));
}

/** What `claude mcp add` and `/mcp` have stored for the first of these paths that has an entry. */
export function registeredFor(paths: readonly string[], env: Env, home: string): z.output<typeof projectSchema> {
  const projects = readJson(join(env.CLAUDE_CONFIG_DIR || home, '.claude.json'), stateSchema)?.projects ?? {};
  return paths.map((path) => projectSchema.safeParse(projects[path]).data).find(Boolean) ?? projectSchema.parse({});
}

/** The deny rules, ask rules and hooks of a settings file, as text to search. */
export function rulesIn(file: string): string {
  return JSON.stringify(readJson(file, rulesSchema) ?? {});
}
