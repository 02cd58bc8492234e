import { once, setMaxListeners } from 'node:events';
import { join } from 'node:path';
import { type Job, WaitingError, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { parseStored } from '../../cohort/stored-file.ts';
import { describeError } from '../../events/errors.ts';
import { secretMasker } from '../../process/mask.ts';
import type { Config } from '../../profiles/config/config.ts';
import { removeFolder } from '../../workspace/disk/files.ts';
import { ownedPath, sweep } from '../../workspace/disk/owner.ts';
import { Repositories } from '../checkout/repository.ts';
import { BENCH_FORMAT } from '../plan.ts';
import { plannedRaceSchema } from '../planned-race.ts';
import { KEEP_S, payloadKey, QUEUE, resultKey, SHUTDOWN_WAIT_MS, unlessAborted } from './connection.ts';
import type { JobResult } from './job-data.ts';
import { payloadSchema } from './job-data.ts';
import { runJob } from './run-job.ts';

/** After this many workers have died during one race, the race is assumed to be the cause and is failed. */
const MAX_WORKER_DEATHS = 3;

export interface WorkerOptions {
  config: Config;
  redis: Redis;
  jobs: number;
  /** How long after this worker falls silent its races go to others. */
  leaseS: number;
  signal: AbortSignal;
  say(notice: string): void;
}

/** Runs races from the queue until `signal` aborts. Then it gives back those that it has not finished. */
export async function serveQueue({ config, redis, jobs, leaseS, signal, say }: WorkerOptions): Promise<void> {
  const workDir = join(config.storageRoot, 'bench', 'worker');
  const repositories = new Repositories(config.storageRoot, say);
  const mask = secretMasker(config.env, config.secretNames);
  const running = new Set<Promise<unknown>>();
  setMaxListeners(0, signal);
  await sweep(workDir);

  async function readAndRun(job: Job): Promise<JobResult | null> {
    const planned = parseStored('the queued job', job.data, plannedRaceSchema, BENCH_FORMAT);
    const payload = await unlessAborted(redis.get(payloadKey(planned.id)), signal);
    if (payload === null) return null;
    const dir = await ownedPath(workDir);
    say(`${planned.task.name} #${planned.repeat} of bench ${planned.bench}`);
    try {
      return await runJob(planned, payloadSchema.parse(JSON.parse(payload)), {
        config,
        repositories,
        dir,
        signal,
        say,
      });
    } finally {
      await removeFolder(dir);
    }
  }

  /** A job that ends with no result is simply offered again by a coordinator that still wants it. */
  async function take(job: Job, token?: string): Promise<void> {
    const key = resultKey(job.id ?? '');
    // It is there when the server forgot the job while a worker was still running it.
    if ((await unlessAborted(redis.exists(key), signal)) === 1) return;
    const jobResult = await readAndRun(job).catch((error) => {
      say(describeError(error));
      throw new Error(mask(describeError(error)));
    });
    if (jobResult) {
      const saved = redis.set(key, JSON.stringify(jobResult), 'EX', KEEP_S, 'NX');
      await unlessAborted(saved, signal);
      // The race is paid for, so even a worker that is stopping waits briefly for the result to be saved.
      await unlessAborted(saved, AbortSignal.timeout(SHUTDOWN_WAIT_MS));
    } else if (signal.aborted) {
      await unlessAborted(job.moveToWait(token), AbortSignal.timeout(SHUTDOWN_WAIT_MS));
      throw new WaitingError();
    }
  }

  const track = (job: Job, token?: string): Promise<void> => {
    const work = take(job, token).finally(() => running.delete(work));
    running.add(work);
    return work;
  };
  const worker = new Worker(QUEUE.name, track, {
    prefix: QUEUE.prefix,
    connection: redis,
    concurrency: jobs,
    lockDuration: leaseS * 1000,
    stalledInterval: leaseS * 250,
    maxStalledCount: MAX_WORKER_DEATHS,
    runRetryDelay: 1000,
  });
  // `connect` already reports connection errors. A lost lease is harmless, because only the first saved result counts.
  worker.on('error', () => {});

  if (!signal.aborted) await once(signal, 'abort');
  await worker.pause(true);
  await Promise.allSettled(running);
  await unlessAborted(worker.close(true), AbortSignal.timeout(SHUTDOWN_WAIT_MS));
  redis.disconnect();
}
