import { createReadStream, existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { LaneEvent } from '../../events/lane-event.ts';
import { parseJsonAs } from '../../events/parse-json.ts';
import { laneEventSchema } from '../state/lane-event-schema.ts';

/** The events in a file of one lane's, in order. A line that was cut short is passed over. */
export async function* readLaneEvents(path: string): AsyncGenerator<LaneEvent> {
  if (!existsSync(path)) return;
  const input = createReadStream(path);
  try {
    for await (const line of createInterface({ input })) {
      const event = parseJsonAs(laneEventSchema, line);
      if (event) yield event;
    }
  } finally {
    input.destroy();
  }
}
