import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Effort } from '../../events/effort.ts';
import { UsageError } from '../../events/errors.ts';
import { plainText } from '../../events/plain-text.ts';
import { type Child, type ChildOptions, type Exit, startChild } from '../../process/child.ts';
import { ClippedText } from '../../process/clipped-text.ts';
import { describeExit, describeSpawnError } from '../../process/describe-exit.ts';
import { type Env, userEnvironment, without } from '../../process/environment.ts';
import { readPaced } from '../../process/paced-reader.ts';
import { watchedFolderPrefix } from '../../process/tree/watchdog.ts';
import type { ExternalProfile } from '../../profiles/agents/external-profile.ts';
import { inheritedBy } from '../../profiles/agents/inherited-env.ts';
import { type Ending, failure } from './turn.ts';

/** Windows runs a .cmd or .bat file through cmd.exe, which no escaping reliably keeps from acting on these. */
const SPECIAL_TO_CMD = /[&|<>^%]/;
const STDERR_TAIL_CHARS = 2000;

export interface AgentOptions {
  workdir: string;
  /** The lane's top folder, if `workdir` is below it. A write that Chimera is asked about must be inside it. */
  root?: string;
  /** Globs that narrow that further. */
  writeRegion?: string[];
  /** Added to the agent's environment, such as CHIMERA_LANE, PORT and TMPDIR. */
  env?: Env;
  /** The user's environment. By default it is this process's. */
  userEnv?: Env;
  /** Variables that the agent must not inherit, even if its profile declares them. */
  withhold?: readonly string[];
  effort?: Effort;
  /** The time between SIGTERM and SIGKILL. */
  graceMs?: number;
}

export interface AgentProcess {
  child: Child;
  /** Describes an unexpected exit as an error, with the end of stderr. */
  crash(exit: Exit, circumstance?: string): Ending;
}

export function agentEnvironment(profile: ExternalProfile, options: Omit<AgentOptions, 'workdir'>): Env {
  const user = without(userEnvironment(options.userEnv), options.withhold ?? []);
  return { ...inheritedBy(profile, user), ...options.env, ...profile.setEnv };
}

/** One pass, so that a task which itself says "{workdir}" or "$&" arrives as it was written. */
export function fillIn(command: readonly string[], values: Record<string, string>): string[] {
  const known = new Map(Object.entries(values));
  return command.map((part) => part.replace(/\{(\w+)\}/g, (whole, name) => known.get(name) ?? whole));
}

export function launch(
  profile: ExternalProfile,
  command: readonly string[],
  options: AgentOptions & Pick<ChildOptions, 'input' | 'keepStdin'>,
): AgentProcess {
  assertSafeForLauncher(command, process.platform);
  const { input, keepStdin, graceMs } = options;
  const cwd = resolve(options.workdir);
  const files = writeFiles(profile, cwd);
  const env = { ...agentEnvironment(profile, options), ...files.env };
  const child = startChild([...command, ...files.args], { cwd, env, input, keepStdin, graceMs });
  void child.exited.then(files.remove);
  const stderr = new ClippedText({ head: 0, tail: STDERR_TAIL_CHARS });
  readPaced(child.stderr, child.gone, (text) => stderr.add(text));

  return {
    child,
    crash(exit, circumstance = '') {
      if (exit.spawnError) {
        return failure(describeSpawnError(exit.spawnError, command, cwd), spawnHint(exit.spawnError, profile));
      }
      const said = plainText(stderr.toString()).trim();
      return failure(`${profile.name} ${describeExit(exit)}${circumstance}${said && `: ${said}`}`);
    },
  };
}

/** Puts the profile's files in a folder that only the user can read. Unlike an argument, they may hold a key. */
function writeFiles({ files = [] }: ExternalProfile, workdir: string): { args: string[]; env: Env; remove(): void } {
  if (files.length === 0) return { args: [], env: {}, remove() {} };
  const folder = mkdtempSync(watchedFolderPrefix());
  const [args, env]: [string[], Env] = [[], {}];
  for (const { name, content, namedBy } of files) {
    const path = join(folder, name);
    writeFileSync(path, content.split('{workdir_json}').join(JSON.stringify(workdir)), { mode: 0o700 });
    if (namedBy.startsWith('--')) args.push(namedBy, path);
    else env[namedBy] = path;
  }
  return { args, env, remove: () => rmSync(folder, { recursive: true, force: true }) };
}

function spawnHint({ code }: NodeJS.ErrnoException, { name, installHint }: ExternalProfile): string | undefined {
  if (code === 'ENOENT') return installHint && `install it with: ${installHint}`;
  if (code !== 'E2BIG' && code !== 'ERR_INVALID_ARG_VALUE') return undefined;
  return `send the task on stdin: set stdin = true under [external_agents.${name}], in place of {task}`;
}

export function assertSafeForLauncher([program = '', ...args]: readonly string[], platform: NodeJS.Platform): void {
  // Windows ignores dots and spaces at the end of a file's name.
  if (platform !== 'win32' || !/\.(cmd|bat)[. ]*$/i.test(program)) return;
  const unsafe = args.find((argument) => SPECIAL_TO_CMD.test(argument));
  if (unsafe === undefined) return;
  throw new UsageError(`refusing to pass ${JSON.stringify(unsafe)} to ${program}: cmd.exe would act on & | < > ^ %`, [
    'name the program that the launcher starts, or run Chimera in WSL',
  ]);
}
