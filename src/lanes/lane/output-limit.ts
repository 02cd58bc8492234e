import type { LoopEvent } from '../../events/loop-event.ts';

/** Every event is stored, so a worker that floods would fill the disk long before its time is up. */
const MAX_OUTPUT_MIB = 256;
const CHARS_AROUND_DATA = 100;
const FLOODED = `the worker put out more than ${MAX_OUTPUT_MIB} MiB in one turn, which is the limit`;

/** Passes a turn's events on up to the limit. There it cancels the worker, and makes its result an error. */
export async function* withinLimit(events: AsyncIterable<LoopEvent>, cancel: () => void): AsyncGenerator<LoopEvent> {
  let room = MAX_OUTPUT_MIB * 2 ** 20;
  for await (const event of events) {
    if (event.type === 'result') {
      yield room < 0 ? { ...event, data: { ...event.data, reason: 'error', error: FLOODED } } : event;
    } else if (room >= 0) {
      yield event;
      room -= storedSize(event.data);
      if (room < 0) cancel();
    }
  }
}

function storedSize(data: unknown): number {
  return CHARS_AROUND_DATA + (typeof data === 'string' ? data : JSON.stringify(data ?? null)).length;
}
