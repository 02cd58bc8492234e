import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { describeError, UsageError } from '../../src/events/errors.ts';
import type { Env } from '../../src/process/environment.ts';
import { type Config, loadConfig } from '../../src/profiles/config/config.ts';
import { type Files, folderWith } from './files.ts';

export interface Machine {
  env?: Env;
  /** Other files in the home folder. */
  home?: Files;
  /** The project's `.chimera/config.toml`. */
  project?: string;
  /** The only programs on PATH. They do nothing. */
  installed?: string[];
}

/** The config of a new user whose `config.toml` is `toml`. */
export function configOf(toml: string | Uint8Array = '', { env, home, project, installed = [] }: Machine = {}): Config {
  const bin = folderWith(Object.fromEntries(installed.map((name) => [name, '#!/bin/sh\n'])));
  for (const name of installed) chmodSync(join(bin, name), 0o755);
  return loadConfig({
    projectDir: project === undefined ? undefined : folderWith({ '.chimera/config.toml': project }),
    env: { HOME: folderWith({ '.chimera/config.toml': toml, ...home }), PATH: bin, ...env },
  });
}

/** What the user is told when `action` is refused. It fails on any other outcome. */
export function complaintOf(action: () => unknown): string {
  try {
    action();
  } catch (error) {
    if (error instanceof UsageError) return describeError(error);
    throw error;
  }
  throw new Error('it was accepted');
}

/** For property tests: bad input may be refused, but must never crash. */
export function unlessRefused<Value>(action: () => Value): Value | null {
  try {
    return action();
  } catch (error) {
    if (error instanceof UsageError) return null;
    throw error;
  }
}
