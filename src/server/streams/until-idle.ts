import type { RaceEvent } from '../../cohort/state/race-event.ts';
import type { RaceClient } from '../../lanes/race/client.ts';

/** A race's events after the one numbered `after`, until it is idle and they have all been given. */
export async function* eventsUntilIdle(
  race: RaceClient,
  after: number,
  signal: AbortSignal,
): AsyncGenerator<RaceEvent[]> {
  let seq = after;
  for await (const events of race.subscribe(after, signal)) {
    seq = events.at(-1)?.seq ?? seq;
    yield events;
    if (!race.isBusy && seq >= race.state.seq) return;
  }
}
