import type { Report } from '../results/report.ts';
import type { RaceClient } from './client.ts';
import type { RaceCommand } from './command.ts';
import { createRace } from './open-race.ts';
import type { RaceOptions } from './options.ts';
import { type ReleasedRaceEvent, releasedEvent } from './released-events.ts';
import { ClosedError } from './rounds.ts';

export interface RaceRun {
  task: string;
  onEvent?: (event: ReleasedRaceEvent) => void;
  /** Cancels the race. What the lanes have done is kept and reported. */
  signal?: AbortSignal;
}

/** Runs a whole race, keeps it as a cohort, and ends every process that it started. */
export async function race({ task, onEvent, signal, ...options }: RaceOptions & RaceRun): Promise<Report> {
  signal?.throwIfAborted();
  const client = await createRace(options);
  await runRound(client, { type: 'send', text: task }, { onEvent, signal });
  return client.report();
}

/** Sends a claimed race each command that starts a round, waits for that round's end, and then closes the race. */
export async function runRound(
  race: RaceClient,
  commands: RaceCommand | Iterable<RaceCommand>,
  { onEvent, signal }: Omit<RaceRun, 'task'>,
): Promise<void> {
  const stopListening =
    onEvent &&
    race.listen((event) => {
      const released = releasedEvent(race, event);
      if (released) onEvent(released);
    });
  // A fault in closing is thrown below, where `close` is awaited.
  const close = (): void =>
    void race.close(signal?.reason === 'interrupted' ? 'interrupted' : 'cancelled').catch(() => {});
  signal?.addEventListener('abort', close);
  try {
    for (const command of 'type' in commands ? [commands] : commands) {
      if (signal?.aborted) return;
      await race.send(command);
      await race.idle();
    }
  } catch (error) {
    if (!(error instanceof ClosedError)) throw error;
  } finally {
    signal?.removeEventListener('abort', close);
    await race.close();
    await stopListening?.();
  }
}
