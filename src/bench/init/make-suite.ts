import { existsSync } from 'node:fs';
import { cp, mkdir } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { stringify } from 'smol-toml';
import { writeWhole } from '../../cohort/stored-file.ts';
import { ChimeraError, describeError, UsageError } from '../../events/errors.ts';
import type { Config } from '../../profiles/config/config.ts';
import { isWithin } from '../../profiles/config/paths.ts';
import { removeFolder } from '../../workspace/disk/files.ts';
import { ownedPath, sweep } from '../../workspace/disk/owner.ts';
import { joinFields } from '../../workspace/git/paths.ts';
import { git } from '../../workspace/git/run.ts';
import type { Task } from '../suite/task.ts';
import { SUITE_FORMAT, type SuiteEntry } from '../suite/toml-suite.ts';
import { type CandidateCommit, candidates } from './candidates.ts';
import { tryCandidate } from './try-candidate.ts';

/** Go and Cargo fetch what they need as they test, and no file says how a Python project wants its environment. */
const INSTALLS = [
  ['package-lock.json', 'npm ci'],
  ['pnpm-lock.yaml', 'pnpm install --frozen-lockfile'],
  ['yarn.lock', 'yarn install --frozen-lockfile'],
] as const;
const HEADER = `# Made by \`chimera bench init\`. Each prompt is a commit's message. Read them: one may give the answer away,
# or leave out a name that the hidden tests need.
`;

export interface InitOptions {
  /** The top of the repository. */
  repo: string;
  /** The suite to write. Its hidden tests go into `hidden/` beside it. */
  file: string;
  range: string;
  depth: number;
  maxTasks: number;
  check: string;
  setup: string | undefined;
  timeout: number | undefined;
  config: Config;
  signal: AbortSignal;
  /** `rejection` is null for a commit that became a task. */
  onTried(name: string, rejection: string | null): void;
}

/** Through an index of our own, so that the user's is not touched. */
async function writeTests({ commit, tests }: CandidateCommit, repo: string, dir: string): Promise<string> {
  await mkdir(dir, { recursive: true });
  const options = { cwd: repo, env: { GIT_INDEX_FILE: join(dir, 'index') } };
  await git(['-c', 'core.splitIndex=false', 'read-tree', '--no-sparse-checkout', commit], options);
  await git(['checkout-index', `--prefix=${dir}/hidden/`, '-z', '--stdin'], { ...options, input: joinFields(tests) });
  return join(dir, 'hidden');
}

async function keepIfUsable(candidate: CandidateCommit, options: InitOptions, dir: string): Promise<string | null> {
  const { repo, check, setup = null, timeout = null } = options;
  const { name, parent: ref, message: prompt } = candidate;
  try {
    const hiddenTests = await writeTests(candidate, repo, dir);
    const task: Task = {
      name,
      repo,
      ref,
      subdir: '',
      prompt,
      check,
      setup,
      timeoutS: timeout,
      hiddenTests,
      testPatch: null,
      mustPass: [],
    };
    const rejection = await tryCandidate(candidate, task, dir, options.signal);
    const home = join(dirname(options.file), 'hidden', name);
    if (rejection === null) await cp(hiddenTests, home, { recursive: true, verbatimSymlinks: true });
    return rejection;
  } catch (error) {
    if (error instanceof ChimeraError || options.signal.aborted) return describeError(error);
    throw error;
  } finally {
    await removeFolder(dir);
  }
}

/** A suite that is kept in the repository, or in a folder beside it, should move with it. */
function pathToRepo({ repo, file }: InitOptions): string {
  const steps = relative(dirname(file), repo) || '.';
  return isWithin(repo, file) || steps === join('..', basename(repo)) ? steps : repo;
}

/** Writes a suite from a repository's history, again after each task, so that an interrupt keeps what was found. */
export async function makeSuite(options: InitOptions): Promise<{ tried: number; kept: number }> {
  const { repo, file, check, setup, timeout, signal } = options;
  const taken = [file, join(dirname(file), 'hidden')].find(existsSync);
  if (taken) throw new UsageError(`${taken} already exists`, ['name a suite in another folder, or remove that one']);
  const workDir = join(options.config.storageRoot, 'bench', 'trials');
  await sweep(workDir);

  const entries: SuiteEntry[] = [];
  let tried = 0;
  for await (const candidate of candidates(repo, options.range, options.depth)) {
    const { name, parent: ref, message: prompt } = candidate;
    const rejection = await keepIfUsable(candidate, options, await ownedPath(workDir));
    if (rejection === null) {
      entries.push({
        name,
        repo: pathToRepo(options),
        ref,
        prompt,
        check,
        setup,
        timeout,
        hidden_tests: `hidden/${name}`,
      });
      writeWhole(file, `${HEADER}${stringify({ format: SUITE_FORMAT, task: entries })}\n`);
    }
    if (signal.aborted) break;
    tried++;
    options.onTried(name, rejection);
    if (entries.length >= options.maxTasks) break;
  }
  return { tried, kept: entries.length };
}

/** The command that gives a clean checkout of this repository its dependencies, if a lockfile says. */
export function inferSetup(repo: string): string | undefined {
  return INSTALLS.find(([lockfile]) => existsSync(join(repo, lockfile)))?.[1];
}
