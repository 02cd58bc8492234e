import type { LaneSettings } from '../../cohort/state/definition.ts';
import { ChimeraError } from '../../events/errors.ts';
import { checkSandboxMode, runCheckCommand } from '../../guard/check-sandbox.ts';
import { SANDBOX_HINT } from '../../guard/sandbox/hint.ts';
import type { Env } from '../../process/environment.ts';
import { commandEnvironment } from '../../profiles/config/command-environment.ts';
import { describeSetupFailure, SETUP_TIMEOUT_S } from '../../verdict/check.ts';
import type { LaneFolder } from '../../workspace/lane-folder.ts';
import { carry } from '../../workspace/store/carry.ts';
import type { Store } from '../../workspace/store.ts';
import type { RaceContext } from '../race/context.ts';

const SHOWN_OUTPUT_CHARS = 2000;

/** What a set-up command changed in files that git does not ignore. That is not the lane's work. */
export type SetupChange = LaneSettings['setup'];

export async function runSetup(
  command: string,
  { record, project, config }: RaceContext,
  folder: LaneFolder,
  { env, signal }: { env: Env; signal?: AbortSignal },
): Promise<void> {
  const { env: inherited, withheld } = commandEnvironment(config, config.race.passEnv);
  const { exitCode, output, timedOut, sandboxed } = await runCheckCommand(command, {
    sandbox: checkSandboxMode(record.state, config),
    root: folder.path,
    projectRoot: project.root,
    writable: [folder.gitDir],
    config,
    cwd: folder.workdir,
    env: { ...inherited, ...env },
    timeoutS: SETUP_TIMEOUT_S,
    maxOutput: SHOWN_OUTPUT_CHARS,
    signal,
  });
  if (exitCode === 0) return;
  throw new ChimeraError(describeSetupFailure(command, { exitCode, timedOut }), [
    ...output.split('\n').filter(Boolean),
    ...(withheld.length > 0 ? [`withheld from it: ${withheld.join(', ')}; [race] pass_env lets a secret through`] : []),
    ...(sandboxed ? [SANDBOX_HINT] : []),
  ]);
}

/** A lane's files as its result: without what the set-up wrote. */
export async function withoutSetup(store: Store, tree: string, setup: SetupChange): Promise<string> {
  return setup ? carry(store, tree, setup.after, setup.before) : tree;
}

/** A result as a lane's folder holds it: with what the set-up wrote. */
export async function withSetup(store: Store, tree: string, setup: SetupChange): Promise<string> {
  return setup ? carry(store, tree, setup.before, setup.after) : tree;
}
