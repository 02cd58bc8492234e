import { basename, join, resolve } from 'node:path';
import { inferSetup, makeSuite } from '../../bench/init/make-suite.ts';
import type { TaskDefaults } from '../../bench/suite/task.ts';
import { RefusedError, UsageError } from '../../events/errors.ts';
import { oneLine } from '../../events/plain-text.ts';
import { loadConfig } from '../../profiles/config/config.ts';
import { existingFolder } from '../../profiles/config/paths.ts';
import { resolveCheck } from '../../verdict/check.ts';
import { counted } from '../../verdict/ranking/phrases.ts';
import { findRepository } from '../../workspace/git/repository.ts';
import { print, say } from '../print.ts';
import { interruptible } from '../signals.ts';

export interface InitFlags extends TaskDefaults {
  workdir?: string;
  ref: string;
  commits: number;
  tasks: number;
}

function nothingKept(tried: number, depth: number): RefusedError {
  if (tried === 0) {
    return new RefusedError(`none of the last ${depth} commits changes both source and tests`, ['raise --commits']);
  }
  return new RefusedError(`tried ${counted(tried, 'commit')}, and none makes a task`, [
    'a clean checkout has no dependencies; if the check needs some, install them with --setup',
  ]);
}

export async function initSuite(given: string | undefined, flags: InitFlags): Promise<void> {
  const workdir = existingFolder(flags.workdir ?? '.');
  const repo = (await findRepository(workdir))?.root;
  if (!repo) throw new UsageError(`${workdir} is not in a git repository, so it has no history to make tasks from`);
  const config = loadConfig({ projectDir: repo });
  const check = resolveCheck({ command: flags.check, configured: config.race.check, dir: repo, root: repo })?.command;
  if (!check) throw new UsageError(`nothing in ${repo} says how to run its tests`, ['give the command with --check']);
  if (!/\.toml$/i.test(given ?? '.toml')) throw new UsageError(`name a suite file, as in ${given}/suite.toml`);

  // Not in the repository, where its test runner would find the hidden tests.
  const file = resolve(given ?? join(config.storageRoot, 'suites', basename(repo), 'suite.toml'));
  const setup = flags.setup ?? config.race.setup ?? inferSetup(repo);
  if (setup) say(`Setting up clean checkouts with \`${setup}\`.`);
  say(`Running \`${check}\` before and after each commit.`);
  const { tried, kept } = await interruptible((signal) =>
    makeSuite({
      ...{ repo, file, check, setup, config, signal },
      ...{ range: flags.ref, depth: flags.commits, maxTasks: flags.tasks, timeout: flags.timeout },
      onTried: (name, rejection) => say(rejection ? `skipped ${name}: ${oneLine(rejection, 200)}` : `kept    ${name}`),
    }),
  );

  if (kept > 0) {
    say(`Kept ${kept} of ${counted(tried, 'commit')}. Read the prompts, then: chimera bench ${file} --models SPECS`);
    print(file);
  } else if (process.exitCode === undefined) {
    throw nothingKept(tried, flags.commits);
  }
}
