import { setMaxListeners } from 'node:events';
import { availableParallelism } from 'node:os';
import type { SandboxMode } from '../../guard/sandbox.ts';
import { Slots } from '../../process/slots.ts';
import type { Config } from '../../profiles/config/config.ts';
import type { Base } from '../../workspace/base.ts';
import type { Project } from '../../workspace/project.ts';
import { Scratch } from '../../workspace/scratch.ts';
import { type Check, type CheckProgress, NO_CHECK } from '../check.ts';
import type { CheckRun } from './check-run.ts';
import { freshen } from './freshen.ts';
import { runCheck } from './run-check.ts';

/** One for the process, so that races side by side share the cores too. */
const CORES = new Slots(availableParallelism());

export interface TrialOptions {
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
  layOver(root: string): Promise<void>;
}

export interface Trial {
  tree: string;
  /** The lane whose dependencies it runs with; null for the user's. */
  from: { tree: string; folder: string | null } | null;
  doing: string;
  /** Asks for a run of its own, where the first run of this tree would otherwise be used. */
  rerun?: boolean;
  overlay?: Overlay;
}

export type RunTrial = (trial: Trial) => Promise<CheckRun>;

/** Runs one check on trees, in copies, and each tree once. */
export class Trials {
  readonly #options: TrialOptions;
  readonly #runs = new Map<string, Promise<CheckRun>>();
  readonly #running = new Set<Promise<CheckRun>>();
  readonly #idle: Scratch[] = [];
  #stop = new AbortController();
  #done = 0;
  #total = 0;

  constructor(options: TrialOptions) {
    this.#options = options;
  }

  /** A function that runs trials until the next `cancel`, and from then on rejects. */
  runner(): RunTrial {
    const { signal } = this.#stop;
    setMaxListeners(0, signal);
    return async (trial) => {
      signal.throwIfAborted();
      const key = JSON.stringify([trial.tree, trial.rerun, trial.overlay?.paths]);
      return this.#runs.get(key) ?? this.#start(key, trial, signal);
    };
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

  #start(key: string, trial: Trial, signal: AbortSignal): Promise<CheckRun> {
    const { check, onProgress } = this.#options;
    if (!check) return Promise.resolve({ ...NO_CHECK, timedOut: false, sandboxed: false, exitCode: null, tests: null });
    const report = (): void => {
      if (!signal.aborted) onProgress?.({ done: this.#done, total: this.#total, doing: trial.doing });
    };
    this.#total++;
    const run: Promise<CheckRun> = CORES.use(signal, () => {
      report();
      return this.#runInCopy(check, trial, signal);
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

  async #runInCopy(check: Check, { tree, from, overlay }: Trial, signal: AbortSignal): Promise<CheckRun> {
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
      await overlay?.layOver(scratch.path);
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
