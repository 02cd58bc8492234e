import { Redis } from 'ioredis';
import { describeError, UsageError } from '../../events/errors.ts';

export const QUEUE = { name: 'races', prefix: 'chimera' } as const;

/** How long the server keeps a payload or a result that nobody collects. */
export const KEEP_S = 7 * 24 * 3600;

/** How long a process that is ending waits for the server. */
export const SHUTDOWN_WAIT_MS = 2000;

const RECONNECT_MS = 500;

/** The files that a race starts from. Workers of earlier releases read this key too. */
export const payloadKey = (raceId: string): string => `chimera:parcel:${raceId}`;

/** A result has its own key, so that a worker can still save it after the server has lost the job. */
export const resultKey = (raceId: string): string => `chimera:result:${raceId}`;

function hostOf(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : null;
  if (parsed?.hostname && /^rediss?:$/.test(parsed.protocol)) return parsed.host;
  // The value is not repeated, since it may hold a password.
  throw new UsageError('--queue takes a redis:// or rediss:// URL', ['for example: --queue redis://127.0.0.1:6379']);
}

/** Fails at once if the server cannot be used. After that, commands wait until a lost connection is back. */
export async function connect(url: string, say: (notice: string) => void): Promise<Redis> {
  const host = hostOf(url);
  const redis = new Redis(url, { lazyConnect: true, maxRetriesPerRequest: null, retryStrategy: () => RECONNECT_MS });
  try {
    await new Promise((resolve, reject) => {
      redis.on('error', reject).connect().then(resolve, reject);
    });
  } catch (error) {
    redis.disconnect();
    throw new UsageError(`cannot use the queue at ${host}: ${describeError(error)}`, [
      'start one with `redis-server --appendonly yes`, or the same with valkey-server',
      'a password goes in the URL: redis://:PASSWORD@HOST:PORT',
    ]);
  }

  const watch = (): void => {
    redis.once('reconnecting', () => {
      say(`lost the queue at ${host}; waiting for it`);
      redis.once('ready', () => {
        say('the queue is back');
        watch();
      });
    });
  };
  watch();
  return redis;
}

/** `work`, or null as soon as `signal` aborts. A command to a server that is away would keep Ctrl+C waiting. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T | null> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => resolve(null);
    if (signal.aborted) giveUp();
    signal.addEventListener('abort', giveUp);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', giveUp));
  });
}
