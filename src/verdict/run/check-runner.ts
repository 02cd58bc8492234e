import { setMaxListeners } from 'node:events';
import { type Check, type CheckProgress, NO_CHECK } from '../check.ts';
import { withCheckSlot } from './check-queue.ts';
import type { CheckRun } from './check-run.ts';
import { type Contents, Copies, type CopiesOptions } from './copies.ts';
import { runCheck } from './run-check.ts';

export type { Overlay } from './copies.ts';

export interface CheckRunnerOptions extends CopiesOptions {
  check: Check | null;
  onProgress?: (progress: CheckProgress) => void;
  /** Called as each run starts. What it gives is called when that run has ended or was stopped. */
  onRun?(doing: string): () => void;
  /** An agent runs the same tests as the check, on the same port and database. */
  areLanesWorking?(): boolean;
}

export interface CheckJob extends Contents {
  doing: string;
  /** Nothing else may be checked while it runs. */
  alone?: boolean;
  /** In place of the race's check. */
  check?: Check;
  /** Asks for a run of its own, where the first run of this tree would otherwise be used. */
  rerun?: boolean;
  /** Lanes still work, so the verdict cannot take it for the run that had the machine to itself. */
  provisional?: boolean;
}

export interface JobRun extends CheckRun {
  /** No other check ran, and no lane worked, at any time during it. */
  alone: boolean;
}

export type RunJob = (job: CheckJob) => Promise<JobRun>;

function keyOf({ tree, from, rerun, provisional, overlay, check }: CheckJob): string {
  return JSON.stringify([tree, from?.packages, rerun, provisional, overlay?.paths, check?.command]);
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

  /** Whether the job has been asked for already. */
  has(job: CheckJob): boolean {
    return this.#runs.has(keyOf(job));
  }

  cancel(): void {
    this.#stop.abort();
    this.#stop = new AbortController();
    for (const [key, run] of this.#runs) if (this.#running.has(run)) this.#runs.delete(key);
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
    const check = job.check ?? this.#options.check;
    if (!check) return Promise.resolve(NOT_RUN);
    const run = this.#enqueue(job, signal, async (): Promise<CheckRun> => {
      const ended = await this.#copies.use(job, signal, (place) => runCheck(check, place));
      return 'state' in ended ? ended : { ...ended, state: 'failed', tests: null };
    });
    this.#runs.set(keyOf(job), run);
    run.catch(() => this.#runs.get(keyOf(job)) === run && this.#runs.delete(keyOf(job)));
    return run;
  }

  #enqueue({ doing, alone = false }: CheckJob, signal: AbortSignal, work: () => Promise<CheckRun>): Promise<JobRun> {
    const { onProgress, onRun, areLanesWorking, config } = this.#options;
    const report = (): void => {
      if (!signal.aborted) onProgress?.({ done: this.#done, total: this.#total, doing });
    };
    setMaxListeners(0, signal);
    this.#total++;
    const run = withCheckSlot({ alone, signal, config }, async (wasAlone) => {
      const isBesideLanes = areLanesWorking?.() ?? false;
      report();
      const onEnd = onRun?.(doing);
      return { ...(await work().finally(onEnd)), alone: wasAlone() && !isBesideLanes };
    }).finally(() => {
      this.#running.delete(run);
      this.#done++;
      if (this.#running.size === 0) report();
    });
    this.#running.add(run);
    return run;
  }
}
