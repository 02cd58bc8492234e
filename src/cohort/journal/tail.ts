import { statOf } from '../../workspace/disk/files.ts';
import { journalFile, laneFiles } from '../race-files.ts';
import { parseRaceEvent, type RaceEvent } from '../state/race-event.ts';
import { firstLineAt, linesBackwards } from './seek.ts';

/** A journal up to this size is read whole. */
const WHOLE_BYTES = 1024 * 1024;
/** More than the lanes' own files can be behind the journal. */
const JOURNAL_TAIL_BYTES = 128 * 1024;
const LANE_TAIL_BYTES = 192 * 1024;
const MAX_LANE_TAIL_BYTES = 8 * 1024 * 1024;
const SHOWS_WORK = new Set<RaceEvent['type']>(['assistant_chunk', 'assistant', 'thinking_chunk', 'tool_use']);

/** Enough of a race's past to fill a screen: each lane's latest events, and then every event after `after`. */
export interface Tail {
  after: number;
  /** By lane. `isWhole` says that nothing earlier is left out. */
  lanes: Map<string, { events: RaceEvent[]; isWhole: boolean }>;
}

export const WHOLE_JOURNAL: Tail = { after: 0, lanes: new Map() };

/** A lane that fell silent long ago has nothing near the journal's end, so its own file is read. */
export function readTail(dir: string, lanes: readonly string[], latest: number): Tail {
  const size = statOf(journalFile(dir))?.size ?? 0;
  if (size <= WHOLE_BYTES) return WHOLE_JOURNAL;
  const after = Math.min(latest, (firstLineAt(journalFile(dir), size - JOURNAL_TAIL_BYTES)?.seq ?? Infinity) - 1);
  return { after, lanes: new Map(lanes.map((id) => [id, laneTail(laneFiles(dir, id).events, after)])) };
}

function laneTail(path: string, upTo: number): { events: RaceEvent[]; isWhole: boolean } {
  const size = statOf(path)?.size ?? 0;
  const events: RaceEvent[] = [];
  let [start, showsWork] = [size, false];
  for (const { text, position } of linesBackwards(path, size, Math.max(0, size - MAX_LANE_TAIL_BYTES))) {
    const event = parseRaceEvent(text);
    if (event && event.seq <= upTo) events.push(event);
    start = position;
    showsWork ||= event !== null && SHOWS_WORK.has(event.type);
    if (showsWork && size - start >= LANE_TAIL_BYTES) break;
  }
  return { events: events.reverse(), isWhole: start === 0 };
}
