import { mkdtempSync, realpathSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { UsageError } from '../events/errors.ts';
import { type Env, userEnvironment } from '../process/environment.ts';
import { watchedFolderPrefix } from '../process/tree/watchdog.ts';
import { commandEnvironment } from '../profiles/config/command-environment.ts';
import type { Config } from '../profiles/config/config.ts';
import { isWithin } from '../profiles/config/paths.ts';
import { removeFolder } from '../workspace/disk/files.ts';
import { realPath } from './real-path.ts';
import { deniedWritesIn } from './sandbox/denied-writes.ts';
import { type Backend, type Probe, probeSandbox } from './sandbox/probe.ts';
import { watchProtectedNames } from './sandbox/protected-names.ts';
import { RegionPaths } from './sandbox/region-paths.ts';
import { commandRules, isHidden, outermostFirst, type Rule, readingRules, type Surroundings } from './sandbox/rules.ts';
import { PROTECTED_NAMES, WriteRegion } from './write-region.ts';

export type SandboxMode = 'auto' | 'required' | 'off';
export type SandboxKind = Backend['kind'] | 'none';

export interface SandboxOptions {
  mode?: SandboxMode;
  root: string;
  /** The user's own folder, which commands cannot write unless it is `root`. */
  projectRoot?: string;
  writeRegion?: readonly string[];
  /** Folders outside `root` that commands may write, such as the lane's TMPDIR and its git folder. */
  writable?: readonly string[];
  /** Folders that commands must see, even if they are in /tmp. */
  readable?: readonly string[];
  /** Names at the top of `root` that commands cannot write. By default `.git`, `.chimera` and `.env`. */
  protectedNames?: readonly string[];
  /** Added to the environment of every command. */
  env?: Env;
  config: Config;
}

/** What confines the commands of one turn. Without a working sandbox program, only `env` and `mayRead` still guard. */
export interface Sandbox {
  kind: SandboxKind;
  /** Why there is no sandbox. */
  note: string | null;
  region: WriteRegion;
  /** Start the wrapped command with exactly this: inside, it can read the environment of the sandbox program. */
  env: Env;
  wrap(argv: string[], cwd: string): string[];
  /** Call it when a wrapped command has ended. Returns the writes that are known to have been refused. */
  afterCommand(output: string): string[];
  /** False for a key's file, and for what describes a process. */
  mayRead(path: string): boolean;
  close(): Promise<void>;
}

/** The sandbox that `mode` gives on this machine. `required` throws a UsageError when there is none. */
export async function availableSandbox(
  mode: SandboxMode = 'auto',
  env = userEnvironment(),
  root = process.cwd(),
): Promise<SandboxKind> {
  return (await choose(mode, env, [realPath(root)])).backend?.kind ?? 'none';
}

export async function openSandbox(options: SandboxOptions): Promise<Sandbox> {
  const { mode = 'auto', writable = [], readable = [], protectedNames = PROTECTED_NAMES, config } = options;
  const region = new WriteRegion(options.root, options.writeRegion);
  const surroundings = {
    root: region.root,
    projectRoot: realPath(options.projectRoot ?? region.root),
    writable,
    readable,
    protectedNames,
    config,
  };
  const inherited = commandEnvironment(config).env;
  const reading = outermostFirst(readingRules(surroundings));
  const unconfined = {
    region,
    env: { ...inherited, ...options.env },
    mayRead: (path: string): boolean => isReadable(path, reading, region.root),
  };

  const probe = await choose(mode, config.env, [region.root, surroundings.projectRoot]);
  if (probe.backend) return { ...unconfined, ...confine(probe, surroundings, region, unconfined.env) };
  const note = `no sandbox: ${probe.cause}`;
  return { ...unconfined, kind: 'none', note, wrap: (argv) => argv, afterCommand: () => [], close: async () => {} };
}

async function choose(mode: SandboxMode, env: Env, roots: string[]): Promise<Probe> {
  if (mode === 'off') return { backend: null, cause: 'it is switched off', fix: '' };
  const probe = await probeSandbox({ PATH: ownFoldersLast(env.PATH ?? '', roots) });
  if (probe.backend || mode === 'auto') return probe;
  throw new UsageError(`a sandbox is required, but ${probe.cause}`, [probe.fix, 'or use --sandbox auto']);
}

/** `npm run` puts the project's node_modules/.bin first on PATH, where a model could plant a sandbox of its own. */
function ownFoldersLast(path: string, roots: string[]): string {
  const isOwn = (folder: string): number => Number(roots.some((root) => isWithin(root, resolve(folder))));
  return path
    .split(delimiter)
    .sort((a, b) => isOwn(a) - isOwn(b))
    .join(delimiter);
}

function confine(
  { backend, path }: Extract<Probe, { path: string }>,
  surroundings: Surroundings,
  region: WriteRegion,
  given: Env,
): Omit<Sandbox, 'region' | 'mayRead'> {
  const { root, writable, protectedNames, config } = surroundings;
  const scratch = realpathSync(mkdtempSync(watchedFolderPrefix()));
  const ownTmp = backend.kind === 'bubblewrap' ? '/tmp' : join(scratch, 'tmp');
  const env = { ...given, TMPDIR: writable.find((folder) => folder === given.TMPDIR) ?? ownTmp };
  const regionPaths = new RegionPaths(region);
  let takeBack: (() => string[]) | null = null;
  const settle = (): string[] => {
    const undone = takeBack?.() ?? [];
    takeBack = null;
    return undone;
  };

  return {
    kind: backend.kind,
    note: null,
    env,
    wrap(argv, cwd) {
      takeBack ??= watchProtectedNames(root, protectedNames, join(config.storageRoot, 'refused'));
      const rules = commandRules(surroundings, regionPaths.writable());
      return [path, ...backend.arguments({ rules, scratch, env, cwd }), ...argv];
    },
    afterCommand: (output) => [
      ...new Set([...settle(), ...deniedWritesIn(output).filter((denied) => !region.check(denied).allowed)]),
    ],
    async close() {
      settle();
      regionPaths.tidy();
      await removeFolder(scratch);
    },
  };
}

function isReadable(path: string, rules: Rule[], root: string): boolean {
  try {
    const real = realPath(path);
    // Root can read memory and whole disks through /dev. A project may live in /dev/shm, though.
    const isSystem = isWithin('/proc', real) || (isWithin('/dev', real) && !isWithin(root, real));
    return !isSystem && !isHidden(real, rules);
  } catch {
    return false;
  }
}
