import { createParser } from 'eventsource-parser';
import { useEffect, useRef, useState, useSyncExternalStore } from 'react';
import { foldRace } from '../../cohort/state/fold-race.ts';
import type { RaceEvent } from '../../cohort/state/race-event.ts';
import type { RaceState } from '../../cohort/state/race-state.ts';
import { refresh } from '../hooks/use-resource.ts';
import { COLLECTIONS, Declined, NO_ANSWER, type RaceName, request } from './client.ts';

const RETRY_MS = 1000;

/** What a screen keeps of the events beside the race's state, such as transcripts. */
interface EventLog {
  add(event: RaceEvent): void;
}

interface Folded<Log> {
  race: RaceState | null;
  log: Log;
}

function onVisibilityChange(onChange: () => void): () => void {
  document.addEventListener('visibilitychange', onChange);
  return () => document.removeEventListener('visibilitychange', onChange);
}

/**
 * A race or a conversation as its journal has it, whoever runs it. After an `error` it is as it was last seen.
 * A hidden tab closes its stream, since a browser allows only six connections to one server.
 */
export function useJournal<Log extends EventLog>(
  { kind, id }: RaceName,
  NewLog: new () => Log,
): Folded<Log> & { error: string | null } {
  const isHidden = useSyncExternalStore(onVisibilityChange, () => document.hidden);
  const [shown, setShown] = useState<Folded<Log>>(() => ({ race: null, log: new NewLog() }));
  const [error, setError] = useState<string | null>(null);
  const folded = useRef({ ...shown });

  useEffect(() => {
    if (isHidden) return;
    const leaving = new AbortController();
    const show = ({ race, log }: Folded<Log>): void => {
      // A copy's journal begins with its original's id.
      setShown({ race: race && { ...race, id }, log });
      setError(null);
    };
    const read = async (): Promise<void> => {
      await readJournal({ kind, id }, folded.current, leaving.signal, show);
      folded.current = { race: null, log: new NewLog() };
    };
    void keepReading(read, leaving.signal, setError);
    return () => leaving.abort();
  }, [kind, id, NewLog, isHidden]);

  const phase = shown.race?.phase;
  // The sidebar's row changes with these.
  useEffect(() => refresh(`get ${COLLECTIONS[kind]}`), [kind, phase, error]);
  return { ...shown, error };
}

/** Reads again after a lost connection, but not after a refusal. */
async function keepReading(
  read: () => Promise<void>,
  signal: AbortSignal,
  onError: (text: string) => void,
): Promise<void> {
  while (!signal.aborted) {
    try {
      await read();
    } catch (thrown) {
      if (thrown instanceof Declined) return onError(thrown.message);
      if (!signal.aborted) onError(NO_ANSWER);
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/**
 * Folds the events that `folded` lacks into it, and shows it from the moment that it is up to date. It returns when the
 * journal may have been replaced, and has to be read from its start. The browser's EventSource cannot send the token.
 */
async function readJournal<Log extends EventLog>(
  { kind, id }: RaceName,
  folded: Folded<Log>,
  signal: AbortSignal,
  show: (folded: Folded<Log>) => void,
): Promise<void> {
  const headers = { 'Last-Event-ID': String(folded.race?.seq ?? 0) };
  const { body } = await request(`get ${COLLECTIONS[kind]}/{id}/journal`, { params: { id } }, { signal, headers });
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let [isCurrent, isReplaced] = [false, false];
  const parser = createParser({
    onEvent({ event: name, data }) {
      const event: RaceEvent = JSON.parse(data);
      if (name === 'current') {
        [isCurrent, isReplaced] = [true, event.seq < (folded.race?.seq ?? 0)];
        return;
      }
      folded.race = foldRace(folded.race, event);
      folded.log.add(event);
    },
  });
  for (let read = await reader?.read(); read?.value !== undefined; read = await reader?.read()) {
    signal.throwIfAborted();
    parser.feed(read.value);
    if (isReplaced) return reader?.cancel();
    if (isCurrent) show(folded);
  }
}
