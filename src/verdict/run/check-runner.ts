import { setMaxListeners } from 'node:events';
import { type Check, type CheckProgress, DEFAULT_TIMEOUT_S, NO_CHECK } from '../check.ts';
import { takeTurn } from './check-queue.ts';
import type { CheckRun } from './check-run.ts';
import { type Contents, Copies, type CopiesOptions } from './copies.ts';
import { type PlainCommand, type PlainRun, runPlain } from './plain-command.ts';
import { runCheck } from './run-check.ts';

export type { Overlay } from './copies.ts';

export interface CheckRunnerOptions extends CopiesOptions {
  check: Check | null;
  onProgress?: (progress: CheckProgress) => void;
  /** An agent runs the same tests as the check, on the same port and database. */
  areLanesWorking?(): boolean;
}

interface Job extends Contents {
  doing: string;
  /** Nothing else may be checked while it runs. */
  alone?: boolean;
}

export interface CheckJob extends Job {
  /** Asks for a run of its own, where the first run of this tree would otherwise be used. */
  rerun?: boolean;
}

/** Any command, to be run where the check would be. By default it has as long as the check. */
export interface CommandJob extends Job, Omit<PlainCommand, 'timeoutS'> {
  timeoutS?: number;
}

interface Alone {
  /** No other check ran, and no lane worked, at any time during it. */
  alone: boolean;
}

export interface JobRun extends CheckRun, Alone {}

export interface CommandRun extends PlainRun, Alone {
  /** The command did not start. `output` is the set-up's. */
  setupFailed: boolean;
}

export type RunJob = (job: CheckJob) => Promise<JobRun>;

function keyOf({ tree, rerun, overlay }: CheckJob): string {
  return JSON.stringify([tree, rerun, overlay?.paths]);
}

const NOT_RUN: JobRun = { ...NO_CHECK, timedOut: false, sandboxed: false, exitCode: null, tests: null, alone: true };

/** Runs one check on trees, in copies, and each tree once. */
export class CheckRunner {
  readonly #options: CheckRunnerOptions;
  readonly #copies: Copies;
  readonly #runs = new Map<string, Promise<JobRun>>();
  readonly #running = new Set<Promise<unknown>>();
  #stop = new AbortController();
  #done = 0;
  #total = 0;

  constructor(options: CheckRunnerOptions) {
    this.#options = options;
    this.#copies = new Copies(options);
  }

  /** A function that runs jobs until the next `cancel`, and from then on rejects. */
  untilCancelled(): RunJob {
    const { signal } = this.#stop;
    return async (job) => {
      signal.throwIfAborted();
      return this.#runs.get(keyOf(job)) ?? this.#startCheck(job, signal);
    };
  }

  /** Runs a command in a fresh copy, each time that it is asked for. */
  runCommand(job: CommandJob): Promise<CommandRun> {
    const { check } = this.#options;
    const { signal } = this.#stop;
    const command = { ...job, timeoutS: job.timeoutS ?? check?.timeoutS ?? DEFAULT_TIMEOUT_S };
    return this.#enqueue(job, signal, async () => {
      const run = await this.#copies.use(job, signal, (place) =>
        runPlain(command, place, `${job.command}\n${check?.command}`),
      );
      return 'setupFailed' in run ? { ...run, exitCode: null } : { ...run, setupFailed: false };
    });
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
    await this.#copies.remove();
  }

  #startCheck(job: CheckJob, signal: AbortSignal): Promise<JobRun> {
    const { check } = this.#options;
    if (!check) return Promise.resolve(NOT_RUN);
    const run = this.#enqueue(job, signal, async (): Promise<CheckRun> => {
      const ended = await this.#copies.use(job, signal, (place) => runCheck(check, place));
      return 'state' in ended ? ended : { ...ended, state: 'failed', tests: null };
    });
    this.#runs.set(keyOf(job), run);
    run.catch(() => this.#runs.get(keyOf(job)) === run && this.#runs.delete(keyOf(job)));
    return run;
  }

  #enqueue<T>({ doing, alone = false }: Job, signal: AbortSignal, work: () => Promise<T>): Promise<T & Alone> {
    const { onProgress, areLanesWorking, config } = this.#options;
    const report = (): void => {
      if (!signal.aborted) onProgress?.({ done: this.#done, total: this.#total, doing });
    };
    setMaxListeners(0, signal);
    this.#total++;
    const run = takeTurn({ alone, signal, limit: config.race.checkJobs }, async (wasAlone) => {
      const isBesideLanes = areLanesWorking?.() ?? false;
      report();
      return { ...(await work()), alone: wasAlone() && !isBesideLanes };
    }).finally(() => {
      this.#running.delete(run);
      this.#done++;
      if (this.#running.size === 0) report();
    });
    this.#running.add(run);
    return run;
  }
}
