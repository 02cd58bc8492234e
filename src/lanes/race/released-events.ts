// The events that the library, `--events` and the race's HTTP stream promise. The journal has more.
import type { Phase, RaceEvent } from '../../cohort/state/race-event.ts';
import type { LaneEvent, LineCounts } from '../../events/lane-event.ts';
import type { CheckProgress } from '../../verdict/check.ts';
import { decide } from '../../verdict/decide.ts';
import type { Verdict } from '../../verdict/verdict.ts';
import type { RaceClient } from './client.ts';

/** What happens to the race as a whole. */
export type CohortEvent =
  | { type: 'notice'; data: string }
  | { type: 'phase'; data: Phase }
  | { type: 'check_progress'; data: CheckProgress }
  | { type: 'check_ended'; data: { doing: string; seconds: number } }
  | { type: 'verdict'; data: Verdict };

type Snapshot = Extract<LaneEvent, { type: 'snapshot' }>;
type CountedSnapshot = Omit<Snapshot, 'data'> & { data: Omit<Snapshot['data'], 'lines'> & { lines: LineCounts } };

export type ReleasedRaceEvent =
  ((Exclude<LaneEvent, Snapshot> | CountedSnapshot) & { lane: string }) | (CohortEvent & { lane: null });

export function releasedEvent(race: RaceClient, event: RaceEvent): ReleasedRaceEvent | null {
  if (event.lane !== null) {
    const { seq: _seq, masked: _masked, ...released } = event;
    if (released.type === 'snapshot') {
      // One with no counts was made up when an older race was opened, so that race never had it.
      const { lines } = released.data;
      return lines && { ...released, data: { ...released.data, lines } };
    }
    if (released.type === 'waiting') return { ...released, data: { on: released.data.on } };
    const { roundStart } = race.state;
    if (released.type !== 'result' || roundStart === 0 || event.seq < roundStart) return released;
    // The journal leaves out the worker's history, which has a file of its own. That is of the latest round.
    return { ...released, data: { ...released.data, messages: race.messages(event.lane) } };
  }
  switch (event.type) {
    case 'notice':
    case 'warning':
      return { type: 'notice', data: event.data, lane: null };
    case 'phase':
      return { type: 'phase', data: event.data, lane: null };
    case 'check_progress':
      return { type: 'check_progress', data: event.data, lane: null };
    case 'check_ended':
      return { type: 'check_ended', data: event.data, lane: null };
    case 'evidence':
      return { type: 'verdict', data: decide(event.data.evidence, race.state.answers), lane: null };
    default:
      return null;
  }
}
