import { useEffect, useState } from 'react';
import type { TurnEvent } from '../../server/code/turn-log.ts';
import { follow } from '../api/follow.ts';
import { refresh } from '../hooks/use-resource.ts';
import { advance, type LiveLane, QUIET_LANE } from '../transcript/live-lane.ts';

export interface LiveTurn extends LiveLane {
  /** The check's command, once it has started. */
  checking?: string;
}

/** The running turn of a conversation, from its first event, so that a reload shows the same as before it. */
export function useLiveTurn(id: string): LiveTurn & { lost: boolean } {
  const [lost, setLost] = useState(false);
  const [live, setLive] = useState<LiveTurn>(QUIET_LANE);
  useEffect(() => {
    const leaving = new AbortController();
    const take = (events: TurnEvent[]): void => {
      const checking = events.find((event) => event.type === 'checking')?.data;
      setLive((last) => ({
        ...advance(
          last,
          events.filter((event) => 'timestamp' in event),
        ),
        checking: checking ?? last.checking,
      }));
    };
    void follow(`code/sessions/${id}/events?view=engine`, { signal: leaving.signal, take, setLost }).then(() =>
      refresh('code/sessions', `code/sessions/${id}`),
    );
    return () => leaving.abort();
  }, [id]);
  return { ...live, lost };
}
