import { type Env, isSecret, without } from '../../process/environment.ts';
import type { Config } from './config.ts';

export interface CommandEnvironment {
  env: Env;
  /** The names that were taken out, sorted. */
  withheld: string[];
}

/** What a shell tool, a check or a set-up command gets: all but secrets and what is saved for the own loop. */
export function commandEnvironment(
  { env, secretNames, savedEnv }: Config,
  keep: readonly string[] = [],
): CommandEnvironment {
  const isWithheld = (name: string): boolean =>
    (isSecret(name) || secretNames.includes(name) || name in savedEnv) && !keep.includes(name);
  const withheld = Object.keys(env).filter(isWithheld).sort();
  return { env: without(env, withheld), withheld };
}
