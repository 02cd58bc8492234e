import { type Env, isSecret, without } from '../../process/environment.ts';
import type { Config } from './config.ts';

export interface CommandEnvironment {
  env: Env;
  /** The names that were taken out, sorted. */
  withheld: string[];
}

/** What a shell tool, a check or a set-up command gets: all but secrets, the keys that the config names among them. */
export function commandEnvironment({ env, secretNames }: Config, keep: readonly string[] = []): CommandEnvironment {
  const isWithheld = (name: string): boolean => (isSecret(name) || secretNames.includes(name)) && !keep.includes(name);
  const withheld = Object.keys(env).filter(isWithheld).sort();
  return { env: without(env, withheld), withheld };
}
