import type { RaceLane } from '../../cohort/state/race-state.ts';
import type { LaneEvent } from '../../events/lane-event.ts';
import type { RaceClient } from '../../lanes/race/client.ts';
import type { App } from '../app.ts';
import { Transcript } from '../transcript/transcript.ts';
import { Pager } from './pager.ts';

/** A journal can be larger than memory, so it is shown in parts of about this many characters. */
const PART_CHARS = 4_000_000;

interface TranscriptPart {
  transcript: Transcript;
  index: number;
  count: number;
}

function charsOf({ type, data }: LaneEvent): number {
  if (typeof data === 'string') return data.length;
  return type === 'tool_use' || type === 'tool_result' ? JSON.stringify(data).length : 0;
}

/** The part at `wanted`, or the last if there are fewer. */
async function readPart(race: RaceClient, lane: RaceLane, wanted: number): Promise<TranscriptPart> {
  let transcript = new Transcript(Infinity, race.workdirOf(lane.id));
  let [count, chars] = [1, 0];
  for await (const event of race.history(lane.id)) {
    if (event.lane === null) continue;
    if (chars > PART_CHARS) {
      [count, chars] = [count + 1, 0];
      if (count - 1 <= wanted) transcript = new Transcript(Infinity, race.workdirOf(lane.id));
    }
    chars += charsOf(event);
    if (count - 1 > wanted) continue;
    if (event.type === 'cleared') transcript.say('note', 'the conversation was cleared');
    else transcript.add(event);
  }
  return { transcript, index: Math.min(wanted, count - 1), count };
}

/** Opens all that a lane has said, from its journal. */
export function showTranscript(app: App, race: RaceClient, lane: RaceLane): Pager {
  const name = `${lane.id} ${lane.label}`;
  let shown = 0;
  const load = (wanted: number, start: 'top' | 'end'): void =>
    app.attempt(async () => {
      const { transcript, index, count } = await readPart(race, lane, wanted);
      const parts = app.keys.hints({ prev_section: 'earlier', next_section: 'later' });
      shown = index;
      pager.title = `${name} · transcript${count > 1 ? ` · part ${index + 1} of ${count} · ${parts}` : ''}`;
      pager.replace(transcript, start);
    });
  const pager = new Pager(app, new Transcript(0, ''), {
    title: `${name} · reading…`,
    start: 'end',
    onSection: (direction) => load(Math.max(0, shown + direction), direction > 0 ? 'top' : 'end'),
  });
  app.open(pager);
  load(Infinity, 'end');
  return pager;
}
