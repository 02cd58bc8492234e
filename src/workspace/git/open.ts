import { inspect } from 'node:util';
import type { SimpleGit } from 'simple-git';
import { userEnvironment } from '../../process/environment.ts';
import { gitEnvironment, OWN_SETTINGS } from './run.ts';

/**
 * Git for work on a whole repository, such as clone, fetch, log and branches. It decodes output as UTF-8, so where
 * bytes matter, use `git` of run.ts. Only `asUser` does it run the user's hooks and helpers, as their own git would.
 */
export async function openGit(baseDir: string, { asUser = false } = {}): Promise<SimpleGit> {
  const { simpleGit } = await import('simple-git');
  const env = { ...(asUser ? userEnvironment() : {}), ...gitEnvironment() };
  const repository = simpleGit({
    baseDir,
    config: asUser ? [] : OWN_SETTINGS,
    // The variables, and any settings in them, are the user's own.
    allowEnvironment: Object.keys(env),
    allowConfig: ['*'],
    // An empty `--template=` keeps the user's template, and its hooks, out of a new repository.
    unsafe: { allowUnsafeTemplateDir: true },
    // By default it stops reading 50 ms after git exits, and takes a git that a signal ended for a success.
    completion: { onExit: false },
    errors: (error, { exitCode }) => error ?? (exitCode === null ? Buffer.from('git was interrupted') : undefined),
  });
  // With DEBUG=* in the user's shell, simple-git prints the environment, which holds keys.
  return repository.env({ ...env, [inspect.custom]: () => '[hidden]' });
}
