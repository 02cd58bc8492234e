import { useEffect, useState } from 'react';
import type { RaceStreamEvent } from '../../server/races/race-events.ts';
import { follow } from '../api/follow.ts';
import { refresh } from '../hooks/use-resource.ts';
import { advance, type LiveLane, QUIET_LANE } from '../transcript/live-lane.ts';

export interface LiveRace {
  lanes: Record<string, LiveLane>;
  notices: string[];
  /** What the race as a whole is busy with. */
  doing: string;
  progress: { done: number; total: number } | null;
  failure: string | null;
}

const NOT_STARTED: LiveRace = { lanes: {}, notices: [], doing: 'Starting', progress: null, failure: null };

const PHASES = {
  preparing: 'Giving each lane a copy of your files',
  running: 'The lanes are working',
  checking: 'Testing the results against each other',
  idle: 'Saving',
};

/** A race's lanes, folded from its events. A new `round` reads them again from the start. */
export function useLiveRace(id: string, round: number): LiveRace & { lost: boolean } {
  const [lost, setLost] = useState(false);
  const [live, setLive] = useState(NOT_STARTED);
  useEffect(() => {
    const leaving = new AbortController();
    let race = NOT_STARTED;
    const take = (events: RaceStreamEvent[]): void => {
      race = events.reduce(foldRace, race);
      setLive(race);
    };
    void follow(`races/${id}/events`, { signal: leaving.signal, take, setLost }).then(() =>
      refresh('races', `races/${id}`),
    );
    return () => leaving.abort();
  }, [id, round]);
  return { ...live, lost };
}

function foldRace(race: LiveRace, event: RaceStreamEvent): LiveRace {
  if (event.lane !== null) {
    const lane = advance(race.lanes[event.lane] ?? QUIET_LANE, [event]);
    return { ...race, lanes: { ...race.lanes, [event.lane]: lane } };
  }
  switch (event.type) {
    case 'notice':
      return { ...race, notices: [...race.notices, event.data] };
    case 'phase':
      return { ...race, doing: PHASES[event.data], progress: null };
    case 'check_progress':
      // Tests also run while lanes still work, and a full bar would then say that the lanes are done.
      return race.doing === PHASES.checking ? { ...race, progress: event.data } : race;
    case 'done':
      return { ...race, failure: event.data.error };
    case 'verdict':
      return race;
  }
}
