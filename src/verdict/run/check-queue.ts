import { availableParallelism } from 'node:os';
import type { Config } from '../../profiles/config/config.ts';
import { takeSharedSlot } from './shared-slots.ts';

interface Turn {
  /** How many checks may run at once while it does. */
  limit: number;
  /** Another check ran beside it. */
  shared: boolean;
  start(): void;
}

// One queue for the process. A check that is next in it then waits for those of other processes too.
const waiting = new Set<Turn>();
const running = new Set<Turn>();

function startNext(): void {
  for (const turn of waiting) {
    if ([turn, ...running].some(({ limit }) => running.size >= limit)) continue;
    waiting.delete(turn);
    running.add(turn);
    if (running.size > 1) for (const each of running) each.shared = true;
    turn.start();
  }
}

/**
 * Runs `check` once fewer than `check_jobs` checks run or, with `alone`, once no other check runs. Checks that can share the machine go
 * first, so that no core idles while they wait. If `signal` aborts before the start, it rejects.
 */
export async function takeTurn<T>(
  { alone, signal, config }: { alone: boolean; signal: AbortSignal; config: Config },
  check: (wasAlone: () => boolean) => Promise<T>,
): Promise<T> {
  signal.throwIfAborted();
  const limit = config.race.checkJobs ?? availableParallelism();
  const turn: Turn = { limit: alone ? 1 : limit, shared: false, start: () => {} };
  try {
    await new Promise<void>((resolve) => {
      turn.start = () => resolve();
      signal.addEventListener('abort', turn.start);
      waiting.add(turn);
      startNext();
    });
    signal.throwIfAborted();
    const leave = await takeSharedSlot(config.storageRoot, limit, signal);
    return await check(() => !turn.shared).finally(leave);
  } finally {
    signal.removeEventListener('abort', turn.start);
    waiting.delete(turn);
    running.delete(turn);
    startNext();
  }
}
