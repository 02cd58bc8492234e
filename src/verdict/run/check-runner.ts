import { setMaxListeners } from 'node:events';
import type { SandboxMode } from '../../guard/sandbox.ts';
import type { Config } from '../../profiles/config/config.ts';
import type { Base } from '../../workspace/base.ts';
import type { Project } from '../../workspace/project.ts';
import { Scratch } from '../../workspace/scratch.ts';
import { type Check, type CheckProgress, NO_CHECK } from '../check.ts';
import { takeTurn } from './check-queue.ts';
import type { CheckRun } from './check-run.ts';
import { freshen } from './freshen.ts';
import { runCheck } from './run-check.ts';

export interface CheckRunnerOptions {
  project: Project;
  base: Base;
  check: Check | null;
  /** From `checkSandboxMode`. */
  sandbox: SandboxMode;
  config: Config;
  onProgress?: (progress: CheckProgress) => void;
}

/** Files from outside any tree, put into the copy for one run. */
export interface Overlay {
  /** From the top of the project. */
  paths: readonly string[];
  copyInto(root: string): Promise<void>;
}

export interface CheckJob {
  tree: string;
  /** The lane whose dependencies it runs with; null for the user's. */
  from: { tree: string; folder: string | null } | null;
  doing: string;
  /** Asks for a run of its own, where the first run of this tree would otherwise be used. */
  rerun?: boolean;
  /** Nothing else may be checked while it runs. */
  alone?: boolean;
  overlay?: Overlay;
}

export interface JobRun extends CheckRun {
  /** No other check ran at any time during it. */
  alone: boolean;
}

export type RunJob = (job: CheckJob) => Promise<JobRun>;

function keyOf({ tree, rerun, overlay }: CheckJob): string {
  return JSON.stringify([tree, rerun, overlay?.paths]);
}

const NOT_RUN: JobRun = { ...NO_CHECK, timedOut: false, sandboxed: false, exitCode: null, tests: null, alone: true };

/** Runs one check on trees, in copies, and each tree once. */
export class CheckRunner {
  readonly #options: CheckRunnerOptions;
  readonly #runs = new Map<string, Promise<JobRun>>();
  readonly #running = new Set<Promise<JobRun>>();
  readonly #idle: Scratch[] = [];
  #stop = new AbortController();
  #done = 0;
  #total = 0;

  constructor(options: CheckRunnerOptions) {
    this.#options = options;
  }

  /** A function that runs jobs until the next `cancel`, and from then on rejects. */
  untilCancelled(): RunJob {
    const { signal } = this.#stop;
    setMaxListeners(0, signal);
    return async (job) => {
      signal.throwIfAborted();
      const key = keyOf(job);
      return this.#runs.get(key) ?? this.#start(key, job, signal);
    };
  }

  /** Whether the job has been asked for already. */
  has(job: CheckJob): boolean {
    return this.#runs.has(keyOf(job));
  }

  cancel(): void {
    this.#stop.abort();
    this.#stop = new AbortController();
    for (const [key, run] of this.#runs) if (this.#running.has(run)) this.#runs.delete(key);
  }

  forget(): void {
    this.#runs.clear();
  }

  resetProgress(): void {
    this.#done = 0;
    this.#total = this.#running.size;
  }

  async close(): Promise<void> {
    this.cancel();
    await Promise.allSettled(this.#running);
    await Promise.all(this.#idle.splice(0).map((scratch) => scratch.remove()));
  }

  #start(key: string, job: CheckJob, signal: AbortSignal): Promise<JobRun> {
    const { check, onProgress } = this.#options;
    if (!check) return Promise.resolve(NOT_RUN);
    const report = (): void => {
      if (!signal.aborted) onProgress?.({ done: this.#done, total: this.#total, doing: job.doing });
    };
    this.#total++;
    const run: Promise<JobRun> = takeTurn({ alone: job.alone ?? false, signal }, async (wasAlone) => {
      report();
      return { ...(await this.#runInCopy(check, job, signal)), alone: wasAlone() };
    })
      .catch((error: unknown) => {
        if (this.#runs.get(key) === run) this.#runs.delete(key);
        throw error;
      })
      .finally(() => {
        this.#running.delete(run);
        this.#done++;
        if (this.#running.size === 0) report();
      });
    this.#runs.set(key, run);
    this.#running.add(run);
    return run;
  }

  async #runInCopy(check: Check, { tree, from, overlay }: CheckJob, signal: AbortSignal): Promise<CheckRun> {
    const { project, base, sandbox, config } = this.#options;
    const scratch = this.#idle.pop() ?? (await Scratch.create(project, { base, copy: config.race.copy }));
    let reusable = false;
    try {
      const [files, unlikeBase, unlikeLane] = await Promise.all([
        project.store.list(tree),
        project.store.changedPaths(base.tree, tree),
        project.store.changedPaths(from?.tree ?? tree, tree),
        scratch.load(tree, from?.folder ?? null),
      ]);
      await overlay?.copyInto(scratch.path);
      const laid = overlay?.paths ?? [];
      await freshen(scratch.path, [...unlikeBase, ...unlikeLane, ...laid]);
      const run = await runCheck(check, {
        sandbox,
        root: scratch.path,
        projectRoot: project.root,
        writable: [scratch.gitDir],
        workdir: scratch.workdir,
        files: [...new Set([...files, ...laid])],
        config,
        env: scratch.env,
        signal,
      });
      reusable = !overlay;
      return run;
    } finally {
      if (reusable) this.#idle.push(scratch);
      else await scratch.remove();
    }
  }
}
