import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { parse as parseEnv } from 'dotenv';
import type { Budget } from '../../events/budget.ts';
import { type Env, userEnvironment } from '../../process/environment.ts';
import { tighter } from './budget.ts';
import { configSchema, type DeclaredModel, type Settings, type STATUS_ITEMS } from './config-schema.ts';
import { expandHome, shortenHome } from './paths.ts';
import { findProjectConfig, readProjectConfig } from './project-config.ts';
import { readTextFile } from './text-file.ts';
import { TomlFile } from './toml-file.ts';
import { isTable, type Table, valueAt } from './toml-line.ts';

export type StatusItem = (typeof STATUS_ITEMS)[number];

export interface TuiSettings {
  theme: string;
  themeMode: 'auto' | 'dark' | 'light' | 'lock';
  /** The folders that may hold `<theme>.toml`, the strongest first. */
  themeFolders: string[];
  animations: boolean;
  inline: boolean;
  title: ('activity' | 'project')[] | 'off';
  /** Null leaves the choice to the screen, which has one default for a race and one for a single lane. */
  statusLine: StatusItem[] | null;
  keybinds: Record<string, string | string[] | false>;
}

/** The file that defines each name of a section. */
export type Definitions = ReadonlyMap<string, TomlFile>;

export interface Config {
  /** The user's config file, which need not exist. */
  file: string;
  /** Every config file that was read, the weakest first. */
  files: string[];
  /** The user's home folder. */
  home: string;
  storageRoot: string;
  /** The shell's variables, over those of `~/.config/chimera/env`. */
  env: Env;
  /** The part of `env` that only the file gave. */
  savedEnv: Env;
  /** Variables that the config says are keys, whatever they are called. */
  secretNames: string[];
  warnings: string[];
  race: {
    check?: string;
    checks?: Record<string, string>;
    checkJobs?: number;
    junit?: string;
    setup?: string;
    models?: string;
    examiner?: string;
    probeTimeoutS: number;
    copy: string[];
    passEnv: string[];
    sandboxCheck: boolean;
    /** What becomes of a running race when its terminal is lost. By default it stops. */
    onHangup?: 'stop' | 'detach';
  };
  laneBudget: Budget;
  cohortBudget: Budget;
  retention: { retain?: number; maxAgeDays?: number };
  tiers: { weak?: string; mid?: string; top?: string };
  tui: TuiSettings;
  web: { allowHosts: string[] };
  agents: Definitions;
  lanes: Definitions;
  providers: Definitions;
  /** By the model's name in lower case. */
  models: ReadonlyMap<string, DeclaredModel>;
}

export interface ConfigOptions {
  /** Where to look for a project's `.chimera/config.toml`. Without it, only the user's files are read. */
  projectDir?: string;
  env?: Env;
}

export function loadConfig({ projectDir, env: shell = userEnvironment() }: ConfigOptions = {}): Config {
  const home = shell.HOME || homedir();
  const sharedFolder = join(home, '.config', 'chimera');
  const savedEnv = readSavedEnv(join(sharedFolder, 'env'), shell);
  const env = { ...savedEnv, ...shell };
  const folder = resolve(expandHome(env.CHIMERA_CONFIG_HOME || '~/.chimera', home));
  const file = join(folder, 'config.toml');

  const userFiles = [join(sharedFolder, 'config.toml'), file].filter(existsSync).map((path) => new TomlFile(path));
  const user = userFiles.map((toml) => toml.read(configSchema)).reduce<Settings>(merge, {});
  const projectFile = projectDir === undefined ? undefined : findProjectConfig(projectDir);
  const isOwnFile = projectFile && userFiles.some(({ path }) => realpathSync(path) === realpathSync(projectFile));
  const project = projectFile && !isOwnFile ? readProjectConfig(projectFile, shortenHome(file, home)) : null;

  const settings = merge(user, project?.settings);
  const {
    check_jobs: checkJobs,
    pass_env: passEnv = [],
    sandbox_check: sandboxCheck = true,
    probe_timeout: probeTimeoutS = 30,
    on_hangup: onHangup,
    copy = [],
    ...race
  } = settings.race ?? {};
  const files = [...userFiles.map(({ path }) => path), ...(projectFile && project ? [projectFile] : [])];
  const providers = definitions(userFiles, 'providers');
  return {
    file,
    files,
    home,
    storageRoot: env.CHIMERA_HOME
      ? resolve(expandHome(env.CHIMERA_HOME, home))
      : resolve(folder, expandHome(settings.storage?.root ?? '~/.chimera', home)),
    env,
    savedEnv,
    secretNames: [...new Set([...keyVariables(providers), ...passEnv])],
    warnings: [...unreadFormats([sharedFolder, folder]), ...(project?.warnings ?? [])],
    race: { ...race, probeTimeoutS, checkJobs, copy, passEnv, onHangup, sandboxCheck },
    laneBudget: tighter(user.tui?.budget, project?.settings.tui?.budget),
    cohortBudget: tighter(user.tui?.budget?.cohort, project?.settings.tui?.budget?.cohort),
    retention: retentionOf(settings),
    tiers: settings.tiers ?? {},
    tui: tuiSettings(settings, [sharedFolder, folder, ...files.map(dirname)]),
    web: { allowHosts: settings.web?.allow_hosts ?? [] },
    agents: definitions(userFiles, 'external_agents'),
    lanes: definitions(userFiles, 'lanes'),
    providers,
    models: new Map(Object.entries(settings.models ?? {}).map(([name, model]) => [name.toLowerCase(), model])),
  };
}

function readSavedEnv(path: string, shell: Env): Env {
  if (!existsSync(path)) return {};
  // Node's own parser drops the variable after a line of spaces. Without `fast`, blank lines take quadratic time.
  const saved = Object.entries(parseEnv(readTextFile(path), { fast: true }));
  return Object.fromEntries(saved.filter(([name]) => !(name in shell)));
}

/** Tables merge key by key; any other value of `strong` replaces that of `weak`. */
function merge<Tree extends Table>(weak: Tree, strong: Tree | undefined): Tree {
  const merged = Object.entries(strong ?? {}).map(([key, value]) => {
    const under = weak[key];
    return [key, isTable(under) && isTable(value) ? merge(under, value) : value];
  });
  return { ...weak, ...Object.fromEntries(merged) };
}

function definitions(files: TomlFile[], section: string): Definitions {
  return new Map(files.flatMap((file) => Object.keys(file.data[section] ?? {}).map((name) => [name, file])));
}

/** Read loosely, so that a provider's key stays secret even while its table has a fault. */
function keyVariables(providers: Definitions): string[] {
  return [...providers]
    .map(([name, file]) => valueAt(file.data, ['providers', name, 'api_key_env']))
    .filter((name) => typeof name === 'string');
}

function unreadFormats(folders: string[]): string[] {
  return folders
    .flatMap((folder) => ['yaml', 'yml', 'json'].map((extension) => join(folder, `config.${extension}`)))
    .filter(existsSync)
    .map((path) => `${path} is not read: config is TOML only, so move its settings to config.toml`);
}

function retentionOf({ storage, tui }: Settings): Config['retention'] {
  const { retain = 0, max_age_days: days = 0 } = storage?.cohorts ?? tui?.cohorts ?? {};
  return { retain: retain > 0 ? retain : undefined, maxAgeDays: days > 0 ? days : undefined };
}

function tuiSettings({ tui = {} }: Settings, folders: string[]): TuiSettings {
  return {
    theme: tui.theme ?? 'default',
    themeMode: tui.theme_mode ?? 'auto',
    themeFolders: [...new Set(folders)].reverse().map((folder) => join(folder, 'themes')),
    animations: tui.animations ?? true,
    inline: tui.inline ?? false,
    title: tui.title ?? ['activity', 'project'],
    statusLine: tui.status_line ?? null,
    keybinds: tui.keybinds ?? {},
  };
}
