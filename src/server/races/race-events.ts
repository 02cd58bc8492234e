import * as z from 'zod';
import { laneEventSchema } from '../../cohort/state/lane-event-schema.ts';
import type { RaceEvent } from '../../cohort/state/race-event.ts';
import type { RaceClient } from '../../lanes/race/client.ts';
import { type ReleasedRaceEvent, releasedEvent } from '../../lanes/race/released-events.ts';
import { eventsUntilIdle } from '../streams/until-idle.ts';

/** `done` is always last. */
export type RaceStreamEvent = ReleasedRaceEvent | { type: 'done'; data: { error: string | null }; lane: null };

const ofRace = (data: z.ZodType): z.ZodType => z.object({ type: z.string(), data, lane: z.null() });

export const RACE_EVENTS = {
  lane: z.intersection(laneEventSchema, z.object({ lane: z.string() })),
  notice: ofRace(z.string()),
  phase: ofRace(z.enum(['preparing', 'running', 'checking', 'examining', 'idle'])),
  check_progress: ofRace(z.object({ done: z.int(), total: z.int(), doing: z.string() })),
  check_ended: ofRace(z.object({ doing: z.string(), seconds: z.number() })),
  verdict: ofRace(z.object({ verdict: z.string(), winner: z.string().nullable(), summary: z.string() })),
  done: ofRace(z.object({ error: z.string().nullable() })),
};

/** A race's latest round, after its launch notices and what its lanes did in the rounds before. */
export async function* latestRound(race: RaceClient, signal: AbortSignal): AsyncGenerator<RaceStreamEvent[]> {
  const { notices, roundStart } = race.state;
  const isWanted = ({ seq, lane, type }: RaceEvent): boolean =>
    seq >= roundStart || lane !== null || type === 'warning';
  const endsRound = ({ seq, type, data }: RaceEvent): boolean =>
    seq > roundStart && type === 'phase' && data === 'idle';
  yield notices.map((data) => ({ type: 'notice', data, lane: null }));
  for await (const events of eventsUntilIdle(race, 0, signal)) {
    const end = events.findIndex(endsRound);
    const own = end < 0 ? events : events.slice(0, end + 1);
    yield own.filter(isWanted).flatMap((event) => releasedEvent(race, event) ?? []);
    if (end >= 0) break;
  }
  // By the time that a client hears of the end, a terminal can take the race over.
  if (!race.isBusy) await race.idle();
  yield [{ type: 'done', data: { error: null }, lane: null }];
}
