import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { loadConfig } from '../../src/profiles/config/config.ts';
import type { Check } from '../../src/verdict/check.ts';
import { type CheckRun, testsOf } from '../../src/verdict/run/check-run.ts';
import { runCheck } from '../../src/verdict/run/run-check.ts';
import { type Files, folderWith } from '../kit/files.ts';

/** The command that starts a runner which is a dev dependency of this project. */
export function program(name: string, file: string): string {
  return `node ${join(dirname(createRequire(import.meta.url).resolve(`${name}/package.json`)), file)}`;
}

/** One run of a check on these files, which costs a fraction of a race. */
export function runOnce(files: Files, command: string, more: Partial<Check> = {}, extraEnv = {}): Promise<CheckRun> {
  const root = folderWith(files);
  const env = { ...(process.env as Record<string, string>), CHIMERA_CONFIG_HOME: folderWith(), ...extraEnv };
  const place = { root, projectRoot: root, workdir: root, writable: [], files: Object.keys(files) };
  return runCheck(
    { command, source: 'flag', timeoutS: 100, ...more },
    { ...place, sandbox: 'off', config: loadConfig({ env }) },
  );
}

export function outcomes(run: CheckRun, by: 'id' | 'title' = 'title'): Record<string, string> {
  return Object.fromEntries(testsOf(run).map((test) => [test[by], test.outcome]));
}
