export type Env = Record<string, string>;

const SECRET_NAME = /API_KEY|SECRET|TOKEN|PASSWORD|PASSWD|CREDENTIAL|PRIVATE_KEY/i;
/** Names that have such a word and hold a count, a limit or a mode, as MAX_THINKING_TOKENS does. */
const SETTING_NAME =
  /(^|_)(MAX|MIN|NUM|INPUT|OUTPUT|THINKING|CONTEXT|BUDGET)_(\w+_)?TOKENS(_|$)|TOKENS?_(LIMIT|BUDGET|COUNT|THRESHOLD)(_OVERRIDE)?$|_TTL(_MS)?$|_AUTH_MECHANISM$|^TOKENIZERS_PARALLELISM$|^TIKTOKEN_CACHE_DIR$/i;

/** What any program needs to run, so an allowlist always lets these through. */
const BASIC_NAMES = ['PATH', 'HOME', 'USER', 'LOGNAME', 'SHELL', 'TERM', 'LANG', 'LC_ALL', 'TMPDIR'];

/** For the system's own small programs, which must be found whatever the user's PATH is. */
export const SYSTEM_PATH = `/usr/bin:/bin:${process.env.PATH ?? ''}`;

const OWN_SETTINGS = ['CHIMERA_SERVER_TOKEN', 'CHIMERA_LANE', 'CHIMERA_MARK'];

/** These name the place where Chimera was started. In a lane they would lead back to the user's own files. */
const WAYS_BACK = [
  'GIT_DIR',
  'GIT_WORK_TREE',
  'GIT_COMMON_DIR',
  'GIT_INDEX_FILE',
  'GIT_OBJECT_DIRECTORY',
  'GIT_ALTERNATE_OBJECT_DIRECTORIES',
  'GIT_PREFIX',
  'GIT_NAMESPACE',
  'INIT_CWD',
  'OLDPWD',
];

function only(env: NodeJS.ProcessEnv, wanted: (name: string) => boolean): Env {
  const kept: Env = {};
  for (const [name, value] of Object.entries(env)) if (value !== undefined && wanted(name)) kept[name] = value;
  return kept;
}

/** The environment that a child starts from: the user's, less what is meant for Chimera alone. */
export function userEnvironment(env: NodeJS.ProcessEnv = process.env): Env {
  return without(env, [...OWN_SETTINGS, ...WAYS_BACK]);
}

export function isSecret(name: string): boolean {
  return SECRET_NAME.test(name) && !SETTING_NAME.test(name);
}

export function without(env: NodeJS.ProcessEnv, names: readonly string[]): Env {
  return only(env, (name) => !names.includes(name));
}

export function withoutSecrets(env: Env, keep: readonly string[] = []): Env {
  return only(env, (name) => !isSecret(name) || keep.includes(name));
}

export function isSwitchedOff(value: string | undefined): boolean {
  return /^(false|0|no|off)$/i.test(value?.trim() ?? '');
}

/** Only `names`, and the few that any program needs. */
export function allowlisted(env: Env, names: readonly string[]): Env {
  return only(env, (name) => BASIC_NAMES.includes(name) || names.includes(name));
}
