import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { parseStored } from '../../cohort/stored-file.ts';
import { ChimeraError, describeError } from '../../events/errors.ts';
import { NO_FIGURE } from '../../events/figure.ts';
import { CohortExistsError, importCohort } from '../../lanes/results/import-cohort.ts';
import { removeFolder } from '../../workspace/disk/files.ts';
import { Project } from '../../workspace/project.ts';
import type { Attempt } from '../ledger.ts';
import type { BenchContext } from '../local-host.ts';
import { BENCH_FORMAT } from '../plan.ts';
import { failedToStart, type PlannedRace } from '../planned-race.ts';
import type { RaceHost } from '../schedule.ts';
import { KEEP_S, payloadKey, QUEUE, resultKey, SHUTDOWN_WAIT_MS, unlessAborted } from './connection.ts';
import { type JobResult, jobResultSchema, pack, withoutLocalPaths } from './job-data.ts';

const POLL_MS = 250;
const NO_WORKER_NOTICE_MS = 3000;

/** A worker that lacks a lane's profile or key fails the job, and another may then take it. */
const JOB_OPTIONS = {
  attempts: 3,
  backoff: { type: 'fixed', delay: 500 },
  removeOnComplete: true,
  removeOnFail: { age: KEEP_S },
};

/**
 * Has workers run the races. The ledger, not the queue, knows what is done: a race is offered again whenever the
 * server has neither its job nor its result, so that the server may restart and may forget.
 */
export class QueueHost implements RaceHost {
  readonly #context: BenchContext;
  readonly #redis: Redis;
  readonly #queue: Queue<PlannedRace>;
  readonly #say: (notice: string) => void;
  readonly #noWorkerTimer: NodeJS.Timeout;
  readonly #outstanding = new Set<string>();

  constructor(context: BenchContext, redis: Redis, say: (notice: string) => void) {
    this.#context = context;
    this.#redis = redis;
    this.#say = say;
    // `connect` already reports connection errors.
    this.#queue = new Queue<PlannedRace>(QUEUE.name, { prefix: QUEUE.prefix, connection: redis }).on('error', () => {});
    this.#noWorkerTimer = globalThis.setTimeout(() => this.#warnIfNoWorker().catch(() => {}), NO_WORKER_NOTICE_MS);
  }

  async run(planned: PlannedRace, slot: number, signal: AbortSignal): Promise<Attempt> {
    this.#outstanding.add(planned.id);
    while (!signal.aborted) {
      const jobResult = await unlessAborted(this.#poll(planned, slot), signal);
      if (jobResult) return this.#receive(jobResult, slot);
      await setTimeout(POLL_MS);
    }
    return { stoppedAfter: NO_FIGURE };
  }

  async recorded({ id }: PlannedRace, signal: AbortSignal): Promise<void> {
    // After an abort the race may still be on a worker, and a resume collects its result.
    if (signal.aborted) return;
    this.#outstanding.delete(id);
    await unlessAborted(Promise.all([this.#queue.remove(id), this.#redis.del(payloadKey(id), resultKey(id))]), signal);
  }

  async close(): Promise<void> {
    clearTimeout(this.#noWorkerTimer);
    await unlessAborted(this.#withdraw(), AbortSignal.timeout(SHUTDOWN_WAIT_MS));
    this.#redis.disconnect();
    const { dir, config } = this.#context;
    await removeFolder(dir);
    // Every cohort brought its own copy of the task's files.
    await (await Project.open(this.#projectDir, config.storageRoot)).store.collectGarbage();
  }

  /** The project that the cohorts are filed under. Like a local checkout, it is gone when the bench ends. */
  get #projectDir(): string {
    return join(this.#context.dir, 'workers');
  }

  async #poll(planned: PlannedRace, slot: number): Promise<JobResult | null> {
    // The state is read first: a worker saves its result before its job disappears.
    const state = await this.#queue.getJobState(planned.id);
    const result = await this.#redis.get(resultKey(planned.id));
    if (result) return parseStored("a worker's result", JSON.parse(result), jobResultSchema, BENCH_FORMAT);
    if (state === 'failed')
      return this.#failure(planned, `on a worker: ${(await this.#queue.getJob(planned.id))?.failedReason}`);
    return state === 'unknown' ? this.#offer(planned, slot) : null;
  }

  async #offer(planned: PlannedRace, slot: number): Promise<JobResult | null> {
    try {
      const payload = await pack(planned.task, this.#context, join(this.#context.dir, String(slot)));
      await this.#redis.set(payloadKey(planned.id), JSON.stringify(payload), 'EX', KEEP_S);
    } catch (error) {
      if (error instanceof ChimeraError) return this.#failure(planned, describeError(error));
      throw error;
    }
    await this.#queue.add(
      'race',
      { ...planned, task: withoutLocalPaths(planned.task) },
      { jobId: planned.id, ...JOB_OPTIONS },
    );
    return null;
  }

  #failure(planned: PlannedRace, why: string): JobResult {
    return { format: BENCH_FORMAT, attempt: failedToStart(planned, why), cohort: null };
  }

  /** If the cohort cannot be imported, the race's grades are still recorded. */
  async #receive({ attempt, cohort }: JobResult, slot: number): Promise<Attempt> {
    if (!('finished' in attempt) || cohort === null) return attempt;
    const zip = join(this.#context.dir, `${slot}.zip`);
    await mkdir(this.#context.dir, { recursive: true });
    await writeFile(zip, cohort, 'base64');
    try {
      await importCohort(zip, this.#context.config, this.#projectDir);
    } catch (error) {
      if (error instanceof CohortExistsError) return attempt;
      if (!(error instanceof ChimeraError)) throw error;
      this.#say(describeError(error));
      return { finished: { ...attempt.finished, cohort: null } };
    }
    return attempt;
  }

  /** Removes the jobs that no worker has started. The server refuses to remove a job that one is running. */
  async #withdraw(): Promise<void> {
    let begun = 0;
    for (const id of this.#outstanding) {
      if (await this.#queue.remove(id)) await this.#redis.del(payloadKey(id));
      else begun++;
    }
    if (begun > 0) this.#say(`workers go on with the ${begun} they had begun; a resume collects their results`);
  }

  async #warnIfNoWorker(): Promise<void> {
    if ((await this.#queue.getWorkersCount()) === 0) this.#say('no worker yet: start `chimera worker --queue URL`');
  }
}
