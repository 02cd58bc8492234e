import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { configSchema, type Settings } from './config-schema.ts';
import { TomlFile } from './toml-file.ts';
import { isTable, valueAt } from './toml-line.ts';

/** What a cloned repository could use to run a program of its choice, redirect a key, loosen a guard or delete work. */
const USER_ONLY = [
  'external_agents',
  'lanes',
  'models',
  'providers',
  'tiers',
  'storage',
  'web',
  'race.pass_env',
  'race.sandbox_check',
  'race.examiner',
  'race.on_hangup',
  'tui.keybinds',
  'tui.cohorts',
];

/** The nearest `.chimera/config.toml` from `dir` up to the top of its repository. Outside git, only `dir` counts. */
export function findProjectConfig(dir: string): string | undefined {
  const folders = [resolve(dir)];
  for (let folder = resolve(dir); folder !== dirname(folder); folder = dirname(folder)) folders.push(dirname(folder));
  const top = folders.findIndex((folder) => existsSync(join(folder, '.git')));
  return folders
    .slice(0, Math.max(top, 0) + 1)
    .map((folder) => join(folder, '.chimera', 'config.toml'))
    .find(existsSync);
}

/** A project's settings, less those that only the user may make. Each that is dropped gets a warning. */
export function readProjectConfig(path: string, userFile: string): { settings: Settings; warnings: string[] } {
  const file = new TomlFile(path);
  const warnings: string[] = [];
  for (const name of USER_ONLY) {
    const keys = name.split('.');
    const table = valueAt(file.data, keys.slice(0, -1));
    const key = keys.at(-1) ?? '';
    if (!isTable(table) || !(key in table)) continue;
    delete table[key];
    warnings.push(`${file.where(keys)}: ${name} is ignored in a project's config; only ${userFile} can set it`);
  }
  return { settings: file.read(configSchema), warnings };
}
