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
import { orderSchema } from '../order.ts';
import { BENCH_FORMAT } from '../plan.ts';
import { Repositories } from '../stage/repository.ts';
import { FAREWELL_MS, KEEP_S, parcelKey, QUEUE, resultKey, unlessAborted } from './connection.ts';
import type { Delivery } from './delivery.ts';
import { fulfil } from './fulfil.ts';
import { parcelSchema } from './parcel.ts';

/** A race that has outlived this many workers is taken to be what kills them. */
const MOST_DEATHS = 3;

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
  const yard = join(config.storageRoot, 'bench', 'worker');
  const repositories = new Repositories(config.storageRoot, say);
  const mask = secretMasker(config.env, config.secretNames);
  const running = new Set<Promise<unknown>>();
  setMaxListeners(0, signal);
  await sweep(yard);

  async function deliver(job: Job): Promise<Delivery | null> {
    const order = parseStored('the order', job.data, orderSchema, BENCH_FORMAT);
    const parcel = await unlessAborted(redis.get(parcelKey(order.id)), signal);
    if (parcel === null) return null;
    const dir = await ownedPath(yard);
    say(`${order.task.name} #${order.repeat} of bench ${order.bench}`);
    try {
      return await fulfil(order, parcelSchema.parse(JSON.parse(parcel)), { config, repositories, dir, signal, say });
    } finally {
      await removeFolder(dir);
    }
  }

  /** A job that ends with no result is simply offered again by a coordinator that still wants it. */
  async function take(job: Job, token?: string): Promise<void> {
    const key = resultKey(job.id ?? '');
    // It is there when the server forgot the job while a worker was still running it.
    if ((await unlessAborted(redis.exists(key), signal)) === 1) return;
    const delivery = await deliver(job).catch((error) => {
      say(describeError(error));
      throw new Error(mask(describeError(error)));
    });
    if (delivery) {
      const handIn = redis.set(key, JSON.stringify(delivery), 'EX', KEEP_S, 'NX');
      await unlessAborted(handIn, signal);
      // The race is paid for, so even a worker that is stopping gives it a moment.
      await unlessAborted(handIn, AbortSignal.timeout(FAREWELL_MS));
    } else if (signal.aborted) {
      await unlessAborted(job.moveToWait(token), AbortSignal.timeout(FAREWELL_MS));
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
    maxStalledCount: MOST_DEATHS,
    runRetryDelay: 1000,
  });
  // The connection reports its own troubles, and a lost lease harms nothing: the first result handed in counts.
  worker.on('error', () => {});

  if (!signal.aborted) await once(signal, 'abort');
  await worker.pause(true);
  await Promise.allSettled(running);
  await unlessAborted(worker.close(true), AbortSignal.timeout(FAREWELL_MS));
  redis.disconnect();
}
