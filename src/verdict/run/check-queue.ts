import { availableParallelism } from 'node:os';
import type { Config } from '../../profiles/config/config.ts';
import { takeSharedSlot } from './shared-slots.ts';

interface QueuedCheck {
  /** How many checks may run at once while it does. */
  limit: number;
  /** Another check ran beside it. */
  shared: boolean;
  start(): void;
}

// One queue for the process. A check that is next in it then waits for those of other processes too.
const waiting = new Set<QueuedCheck>();
const running = new Set<QueuedCheck>();

function startNext(): void {
  for (const queued of waiting) {
    if ([queued, ...running].some(({ limit }) => running.size >= limit)) continue;
    waiting.delete(queued);
    running.add(queued);
    if (running.size > 1) for (const each of running) each.shared = true;
    queued.start();
  }
}

/**
 * Runs `check` once fewer than `check_jobs` checks run or, with `alone`, once no other check runs. Checks that can share the machine go
 * first, so that no core idles while they wait. If `signal` aborts before the start, it rejects.
 */
export async function withCheckSlot<T>(
  { alone, signal, config }: { alone: boolean; signal: AbortSignal; config: Config },
  check: (wasAlone: () => boolean) => Promise<T>,
): Promise<T> {
  signal.throwIfAborted();
  const limit = config.race.checkJobs ?? availableParallelism();
  const queued: QueuedCheck = { limit: alone ? 1 : limit, shared: false, start: () => {} };
  try {
    await new Promise<void>((resolve) => {
      queued.start = () => resolve();
      signal.addEventListener('abort', queued.start);
      waiting.add(queued);
      startNext();
    });
    signal.throwIfAborted();
    const leave = await takeSharedSlot(config.storageRoot, limit, signal);
    return await check(() => !queued.shared).finally(leave);
  } finally {
    signal.removeEventListener('abort', queued.start);
    waiting.delete(queued);
    running.delete(queued);
    startNext();
  }
}
