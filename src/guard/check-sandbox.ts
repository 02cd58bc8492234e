// A check or a set-up command runs code that a worker wrote, so it is confined whenever a worker is.
import { packageRoot } from '#root';
import { type CommandOptions, type CommandResult, runCommand } from '../process/run-command.ts';
import type { Config } from '../profiles/config/config.ts';
import { availableSandbox, openSandbox, type SandboxMode } from './sandbox.ts';

/** Who writes the code that the checks run. A race's manifest fits. */
export interface Workers {
  lanes: readonly { spec: { kind: string }; custom?: boolean }[];
  settings: { sandbox?: SandboxMode };
}

export interface CheckCommandOptions extends CommandOptions {
  /** From `checkSandboxMode`. */
  sandbox: SandboxMode;
  /** The copy or lane that the command may write. */
  root: string;
  projectRoot: string;
  /** Other folders that it may write, beside the `TMPDIR` of `env`. */
  writable: readonly string[];
  readable?: readonly string[];
  config: Config;
}

function isAnyConfined({ lanes, settings }: Workers): boolean {
  return settings.sandbox === 'required' || lanes.some(({ spec, custom }) => spec.kind === 'native' && !custom);
}

/** How the checks and the set-up of these workers' results use the sandbox. */
export function checkSandboxMode(workers: Workers, config: Config): SandboxMode {
  return isAnyConfined(workers) && config.race.sandboxCheck ? (workers.settings.sandbox ?? 'auto') : 'off';
}

/**
 * A sentence for the posture line if a worker is confined and its checks are not, and otherwise null. Throws a
 * UsageError if a sandbox is required and there is none.
 */
export async function unconfinedChecksNote(workers: Workers, config: Config, root: string): Promise<string | null> {
  if (!isAnyConfined(workers)) return null;
  if ((await availableSandbox(checkSandboxMode(workers, config), config.env, root)) !== 'none') return null;
  return `Checks and set-up run its code with no sandbox${config.race.sandboxCheck ? '' : ' (sandbox_check = false)'}.`;
}

/** Runs a check or a set-up command line with exactly `env`, and says whether that was in the sandbox. */
export async function runCheckCommand(
  command: string,
  { sandbox: mode, root, projectRoot, writable, readable = [], config, ...options }: CheckCommandOptions,
): Promise<CommandResult & { sandboxed: boolean }> {
  if (mode === 'off') return { ...(await runCommand(command, options)), sandboxed: false };
  const sandbox = await openSandbox({
    mode,
    root,
    projectRoot,
    config,
    env: options.env,
    writable: options.env.TMPDIR ? [...writable, options.env.TMPDIR] : writable,
    // The hooks that report from inside a test runner are there.
    readable: [packageRoot, ...readable],
    // The folder is a copy, and `cp .env.example .env` is an ordinary set-up.
    protectedNames: ['.git'],
  });
  try {
    const result = await runCommand(sandbox.wrap(['/bin/sh', '-c', command], options.cwd), options);
    return { ...result, sandboxed: sandbox.kind !== 'none' };
  } finally {
    await sandbox.close();
  }
}
