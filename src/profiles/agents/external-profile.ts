import { split } from 'shlex';
import * as z from 'zod';
import { describeError, UsageError } from '../../events/errors.ts';
import { type Config, loadConfig } from '../config/config.ts';
import { expandHome, shortenHome } from '../config/paths.ts';
import { argument, oneOf, variableName, words } from '../config/schema-parts.ts';
import { alternatives } from '../config/suggest.ts';
import { BUILT_IN_AGENTS } from './built-in-agents.ts';
import { withCloudKeys } from './claude-clouds.ts';
import { type ExternalProfile, PROTOCOLS } from './profile.ts';

export type { ExternalProfile };

const USER_TIMEOUT_S = 900;
const ACP_TIMEOUT_S = 1800;
/** Longer than the longest command that a built-in agent waits for by default. */
const BUILT_IN_SILENCE_S = 1800;
const MAX_COMMAND_CHARS = 32 * 1024;

const profileTable = z
  .strictObject({
    extends: words,
    command: z.array(argument),
    args: z.array(argument),
    protocol: oneOf(PROTOCOLS),
    stdin: z.boolean(),
    timeout: z.number(),
    silence: z.number(),
    env: z.array(variableName),
    set_env: z.record(variableName, argument),
  })
  .partial();
type ProfileTable = z.output<typeof profileTable>;

export function profileNames(config: Config): string[] {
  return [...new Set([...Object.keys(BUILT_IN_AGENTS), ...config.agents.keys()])].sort();
}

/** The user's `[external_agents.<name>]`, or else the built-in profile of that name. `name/model` chooses a model. */
export function resolveExternalProfile(spec: string, config: Config = loadConfig()): ExternalProfile {
  const known = profileNames(config);
  const [name = '', model] = known.includes(spec) ? [spec] : spec.split(/\s*\/\s*(.*)/s);
  const found = [name, name.toLowerCase()].find((spelling) => known.includes(spelling));
  if (found === undefined) {
    throw new UsageError(`unknown profile "${name}"`, [
      ...alternatives(name, known, 'profiles'),
      `add your own under [external_agents.<name>] in ${shortenHome(config.file, config.home)}`,
    ]);
  }
  let profile: ExternalProfile;
  try {
    profile = build(found, config, []);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    throw new UsageError(error.message, [...error.hints, `known profiles: ${known.join(', ')}`]);
  }
  return withCloudKeys(model === undefined ? profile : onModel(profile, model), config);
}

function onModel(profile: ExternalProfile, model: string): ExternalProfile {
  const { name, command, protocol, modelArgs, acp, models = [] } = profile;
  // The name becomes an argument, and a spec can come from a project's config or an imported race.
  if (!/^[\w$@][^\s\0{}]*$/.test(model)) {
    throw new UsageError(`"${model}" is not the name of a model`, [
      `write ext:${name}, or ext:${name}/${models[0] ?? 'MODEL'}`,
    ]);
  }
  if (modelArgs)
    return { ...profile, command: [...command, ...modelArgs.map((word) => (word === '{model}' ? model : word))] };
  if (protocol === 'acp') return { ...profile, acp: { ...acp, model } };
  throw new UsageError(`Chimera does not know how to tell "${name}" which model to use`, [
    `add a profile with extends = "${name}" and the agent's own flag in args`,
  ]);
}

/** An ACP agent given as one line. It is split as a shell would, but no shell runs it: a pipe is an argument. */
export function customProfile(commandLine: string): ExternalProfile {
  const fail = (cause: string): never => {
    throw new UsageError(`bad custom command: ${cause}`, ['give a program and its arguments, such as: my-agent --acp']);
  };
  if (commandLine.length > MAX_COMMAND_CHARS) fail(`it is longer than the limit of ${MAX_COMMAND_CHARS} characters`);
  let command: string[];
  try {
    command = split(commandLine);
  } catch (error) {
    return fail(describeError(error).includes('quoted') ? 'a quote is not closed' : 'it ends in a backslash');
  }
  if (!command[0]) fail('it names no program');
  if (command.some((word) => word.includes('\0'))) fail('it holds a NUL character');
  return { ...blank('custom', 'acp'), command };
}

function blank(name: string, protocol: ExternalProfile['protocol']): ExternalProfile {
  const timeoutS = protocol === 'acp' ? ACP_TIMEOUT_S : USER_TIMEOUT_S;
  return { name, label: name, command: [], protocol, stdin: false, timeoutS, env: null, setEnv: {}, builtIn: false };
}

/** `heirs` are the profiles that extend this one, the nearest last. */
function build(name: string, config: Config, heirs: string[]): ExternalProfile {
  const file = config.agents.get(name);
  // A table may extend the built-in whose name it takes.
  if (!file || (heirs.at(-1) === name && Object.hasOwn(BUILT_IN_AGENTS, name))) {
    const agent = structuredClone(BUILT_IN_AGENTS[name]);
    return {
      ...blank(name, agent?.protocol ?? 'acp'),
      timeoutS: null,
      silenceS: BUILT_IN_SILENCE_S,
      ...agent,
      builtIn: true,
    };
  }

  const keys = ['external_agents', name];
  const table = file.read(profileTable, keys);
  const fail = (key: string, cause: string, ...hints: string[]): never => {
    throw new UsageError(`${file.where([...keys, key])}: the profile "${name}" ${cause}`, hints);
  };
  if (heirs.includes(name)) fail('extends', `extends itself: ${[...heirs, name].join(' → ')}`);
  if (table.extends && !profileNames(config).includes(table.extends)) {
    fail('extends', `extends the unknown profile "${table.extends}"`);
  }

  const parent = table.extends
    ? build(table.extends, config, [...heirs, name])
    : blank(name, table.protocol ?? 'stream-json');
  const profile = { ...overlay(parent, table, config), name, label: name };
  const fault = faultIn(profile);
  return fault ? fail('command', ...fault) : profile;
}

function overlay(parent: ExternalProfile, table: ProfileTable, { home, savedEnv }: Config): ExternalProfile {
  const expand = (value: string): string => expandHome(value, home);
  const saved = Object.entries(savedEnv).filter(([name]) => table.env?.includes(name));
  const set = Object.entries(table.set_env ?? {}).map(([name, value]) => [name, expand(value)]);
  const timeoutS = table.timeout ?? parent.timeoutS ?? 0;
  const silenceS = table.silence ?? parent.silenceS ?? 0;
  // Another program, or another way of talking to it, need not take these flags.
  const isSame = !table.command && !table.protocol && table.stdin === undefined;
  return {
    ...parent,
    ...(!isSame && { twoWayArgs: undefined }),
    ...(table.command && { effortArgs: undefined, budgetArgs: undefined }),
    silenceS: silenceS > 0 ? silenceS : null,
    command: [...(table.command ?? parent.command), ...(table.args ?? [])].map(expand),
    protocol: table.protocol ?? parent.protocol,
    stdin: table.stdin ?? (parent.stdin && !table.command?.some(takesTask)),
    timeoutS: timeoutS > 0 ? timeoutS : null,
    env: table.env ? [...new Set([...(parent.env ?? []), ...table.env])] : parent.env,
    setEnv: { ...Object.fromEntries(saved), ...parent.setEnv, ...Object.fromEntries(set) },
    installHint: table.command ? undefined : parent.installHint,
  };
}

function takesTask(word: string): boolean {
  return word.includes('{task}');
}

function faultIn({ command, protocol, stdin }: ExternalProfile): [cause: string, hint: string] | null {
  const [program] = command;
  const hasTask = command.some(takesTask);
  if (!program) return ['has no command', 'give it command = ["myagent", "{task}"], or extends = "claude"'];
  if (takesTask(program)) {
    return ['has {task} in the name of its program', 'give each argument its own string: ["myagent", "{task}"]'];
  }
  if (protocol === 'acp') {
    return hasTask || stdin ? ['gets its task through ACP', 'take out {task} and stdin = true'] : null;
  }
  if (stdin) return hasTask ? ['has both {task} and stdin = true', 'keep one of them'] : null;
  return hasTask ? null : ['has no {task} in its command', 'add "{task}" as an argument, or set stdin = true'];
}
