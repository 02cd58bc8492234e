import { delimiter, join } from 'node:path';
import { packageRoot } from '#root';
import { loadConfig } from '../../src/profiles/config/config.ts';
import type { Check } from '../../src/verdict/check.ts';
import { type CheckRun, testsOf } from '../../src/verdict/run/check-run.ts';
import { withOwnEnvironment } from '../../src/verdict/run/own-environment.ts';
import { runCheck } from '../../src/verdict/run/run-check.ts';
import { type Files, folderWith } from '../kit/files.ts';

export const MODULES = join(packageRoot, 'node_modules');

/** Lets a check start the runners that are dev dependencies of this project, and keeps them off the network. */
export const WITH_RUNNERS = {
  PATH: [join(MODULES, '.bin'), process.env.PATH].join(delimiter),
  PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1',
  DO_NOT_TRACK: '1',
  TURBO_TELEMETRY_DISABLED: '1',
  TURBO_NO_UPDATE_NOTIFIER: '1',
  NX_NO_CLOUD: 'true',
  npm_config_update_notifier: 'false',
};

/** One run of a check on these files, which costs a fraction of a race. */
export function runOnce(files: Files, command: string, more: Partial<Check> = {}, extraEnv = {}): Promise<CheckRun> {
  const root = folderWith(files);
  const env = {
    ...(process.env as Record<string, string>),
    CHIMERA_CONFIG_HOME: folderWith(),
    ...WITH_RUNNERS,
    ...extraEnv,
  };
  const place = { root, projectRoot: root, workdir: root, writable: [], files: Object.keys(files) };
  return withOwnEnvironment({ ...place, env: {}, sandbox: 'off', config: loadConfig({ env }) }, (own) =>
    runCheck({ command, source: 'flag', timeoutS: 100, ...more }, own),
  );
}

export function outcomes(run: CheckRun, by: 'id' | 'title' = 'title'): Record<string, string> {
  return Object.fromEntries(testsOf(run).map((test) => [test[by], test.outcome]));
}
