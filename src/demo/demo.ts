import { cp, mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packageRoot } from '#root';
import type { RaceOptions } from '../lanes/race/options.ts';
import { loadConfig } from '../profiles/config/config.ts';
import { git, NO_USER_CONFIG } from '../workspace/git/run.ts';
import { SCRIPTS, TASK } from './script.ts';
import { serveScripts } from './scripted-model.ts';

const IDENTITY = ['-c', 'user.name=Chimera demo', '-c', 'user.email=demo@example.invalid'];

export interface Demo {
  task: string;
  options: RaceOptions;
  close(): void;
}

/** Copies the bundled project to a temporary folder, where it stays so that the winner can be landed in it. */
export async function startDemo({ paced }: { paced: boolean }): Promise<Demo> {
  const { storageRoot, tui, env } = loadConfig();
  const home = await mkdtemp(join(tmpdir(), 'chimera-demo-'));
  const workdir = join(home, 'split-bill');
  await cp(join(packageRoot, 'fixtures', 'demo'), workdir, { recursive: true });
  for (const args of [
    ['init', '-b', 'main'],
    ['add', '-A'],
    [...IDENTITY, 'commit', '-m', 'Split a bill'],
  ]) {
    await git(args, { cwd: workdir, env: NO_USER_CONFIG });
  }

  const { url, close } = await serveScripts(paced);
  await writeFile(join(home, 'config.toml'), `[providers.scripted]\nbase_url = "${url}"\nprotocol = "openai"\n`);
  // Keep the user's theme and storage folder, but none of their budgets, set-up, retention or proxy.
  const own = loadConfig({ env: { ...env, CHIMERA_CONFIG_HOME: home, no_proxy: '*' } });
  const config = {
    ...own,
    storageRoot,
    tui,
    race: { copy: [], passEnv: [], sandboxCheck: true, probeTimeoutS: own.race.probeTimeoutS },
    retention: {},
    laneBudget: {},
    cohortBudget: {},
  };
  const models = Object.keys(SCRIPTS).map((name) => `scripted/${name}`);
  return {
    task: TASK,
    options: {
      models: models.join(','),
      examiner: 'scripted/examiner',
      workdir,
      config,
      check: 'node --test',
      scripted: true,
    },
    close,
  };
}
