// Poetry finds a project's environment by the project's path, so in a copy it would make a new and empty one.
import { readFile } from 'node:fs/promises';
import { delimiter, isAbsolute, join, relative } from 'node:path';
import { execa } from 'execa';
import { glob } from 'tinyglobby';
import type { Env } from '../../process/environment.ts';
import { type RunContext, type Runner, withEnv } from './runner.ts';

/** By the user's folder. Asking takes Poetry about a second. */
const environments = new Map<string, string>();

async function environmentOf(dir: string, env: Env): Promise<string | undefined> {
  if (!environments.has(dir)) {
    const options = { cwd: dir, env, extendEnv: false, reject: false, timeout: 30_000 };
    const { failed, stdout } = await execa('poetry', ['env', 'info', '--path'], options);
    if (!failed && stdout) environments.set(dir, stdout);
  }
  return environments.get(dir);
}

/** The folders that editable installs add to Python's path. */
async function editableFolders(environment: string): Promise<string[]> {
  const lists = await glob('lib/*/site-packages/*.pth', { cwd: environment, absolute: true });
  const texts = await Promise.all(lists.map((list) => readFile(list, 'utf8')));
  return texts.flatMap((text) => text.split(/\r?\n/)).filter(isAbsolute);
}

/** What to add to `env`, so that `poetry run` has the user's environment and the copy's code. */
export async function poetryEnvironment(
  env: Env,
  { scripts, workdir, userWorkdir, files }: Omit<RunContext, 'reportsDir'>,
): Promise<Env> {
  if (!/\bpoetry run\b/.test(scripts) || env.VIRTUAL_ENV) return {};
  const environment = await environmentOf(userWorkdir, env);
  const inCopy = (path: string): string => join(workdir, relative(userWorkdir, path));
  const isInProject = (path: string): boolean => !files.fromRoot(inCopy(path)).startsWith('..');
  // An environment inside the project is copied with it.
  if (!environment || isInProject(environment)) return {};
  // The environment imports the project from the user's folder, unless the copy comes first.
  const sources = (await editableFolders(environment)).filter(isInProject).map(inCopy);
  return { VIRTUAL_ENV: environment, PYTHONPATH: [...sources, env.PYTHONPATH].filter(Boolean).join(delimiter) };
}

export const poetry: Runner = {
  instrument: async (launch, context) => withEnv(launch, await poetryEnvironment(launch.env, context)),
};
