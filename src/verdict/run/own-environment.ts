import { rm } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import type { CheckCommandOptions } from '../../guard/check-sandbox.ts';
import { type Env, without } from '../../process/environment.ts';
import { temporaryFolder } from '../../process/temporary-folder.ts';
import { commandEnvironment } from '../../profiles/config/command-environment.ts';
import { ownCargoFolders } from './cargo-folders.ts';
import { releasePort, takePort } from './port.ts';

/** A folder in which the check, the set-up or another command is about to run. */
export interface CheckPlace
  extends Pick<CheckCommandOptions, 'sandbox' | 'root' | 'projectRoot' | 'writable' | 'config' | 'env' | 'signal'> {
  workdir: string;
  /** The project's files, from `root`. */
  files: readonly string[];
}

/** As an absolute path, each of these names one folder for every copy, and for the user's own project too. */
const SHARED_FOLDERS = ['PYTHONPYCACHEPREFIX', 'UV_PROJECT_ENVIRONMENT'];

/**
 * Gives `work` the place with its whole environment: the user's without its secrets, what `place.env` adds, and a port,
 * a temporary folder and build folders that no other run has.
 */
export async function withOwnEnvironment<T>(place: CheckPlace, work: (place: CheckPlace) => Promise<T>): Promise<T> {
  const [TMPDIR, PORT] = await Promise.all([temporaryFolder(), takePort()]);
  try {
    const allowed = commandEnvironment(place.config, place.config.race.passEnv).env;
    const shared = SHARED_FOLDERS.filter((name) => isAbsolute(allowed[name] ?? ''));
    // Without CI, a runner writes the snapshots that are missing and passes, or waits for changes.
    const env: Env = { ...without(allowed, shared), ...place.env, CI: '1', TMPDIR, PORT };
    return await work({ ...place, env: { ...env, ...ownCargoFolders(env, place) } });
  } finally {
    releasePort(PORT);
    // What a command made read-only may resist, which is no reason to lose its result.
    await Promise.allSettled([rm(TMPDIR, { recursive: true, force: true })]);
  }
}
