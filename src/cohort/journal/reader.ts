import { setImmediate } from 'node:timers/promises';
import { journalFile } from '../race-files.ts';
import { parseRaceEvent, type RaceEvent } from '../state/race-event.ts';
import { NEWLINE, positionNear, readBytes } from './seek.ts';

/** Every line starts so, which lets a reader pass over one without parsing it. */
const LINE_START = /^\{"seq":(\d+),"lane":(?:null|"(\w+)")/;

/** Reads are synchronous and decoded at once, so every reader can use the same buffer. */
const buffer = Buffer.allocUnsafe(64 * 1024);

/** Reads a race's journal from any point, a batch at a time, also while it grows. It takes no lock. */
export class JournalReader {
  readonly #path: string;
  readonly #lane: string | undefined;
  #position = 0;
  #latest = 0;
  /** The start of a line whose end has not been read yet. */
  #unfinished: Buffer[] = [];

  /** With `lane`, it gives only that lane's events. */
  constructor(dir: string, lane?: string) {
    this.#path = journalFile(dir);
    this.#lane = lane;
  }

  /** The events after the one numbered `after`, up to the file's present end. A later call goes on from there. */
  async *read(after: number): AsyncGenerator<RaceEvent[]> {
    let last = after;
    if (after > this.#latest) this.#skipTo(after);
    for (let lines = this.#nextLines(); lines; lines = this.#nextLines()) {
      const events: RaceEvent[] = [];
      for (const line of lines) {
        const [, seq, lane] = LINE_START.exec(line) ?? [];
        // A write that failed halfway is made again, so a number may come twice.
        const isWanted = !(Number(seq) <= last) && (this.#lane === undefined || lane === this.#lane);
        const event = isWanted && line ? parseRaceEvent(line) : null;
        if (!event) continue;
        events.push(event);
        last = this.#latest = event.seq;
      }
      if (events.length > 0) yield events;
      await setImmediate();
    }
  }

  async *all(): AsyncGenerator<RaceEvent> {
    for await (const events of this.read(0)) yield* events;
  }

  #skipTo(seq: number): void {
    const position = positionNear(this.#path, seq, this.#position);
    if (position > this.#position) [this.#position, this.#unfinished] = [position, []];
  }

  #nextLines(): string[] | null {
    const read = readBytes(this.#path, this.#position, buffer.length, buffer);
    if (read.length === 0) return null;
    this.#position += read.length;
    const end = read.lastIndexOf(NEWLINE) + 1;
    const whole = end > 0 ? Buffer.concat([...this.#unfinished.splice(0), read.subarray(0, end)]) : null;
    this.#unfinished.push(Buffer.from(read.subarray(end)));
    return whole?.toString().split('\n') ?? [];
  }
}
