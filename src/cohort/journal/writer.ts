import { appendFileSync, existsSync } from 'node:fs';
import { journalFile, laneFiles } from '../race-files.ts';
import type { RaceEvent } from '../state/race-event.ts';
import { TranscriptText } from './transcript-text.ts';

/** Streamed text is written in batches: this often, or sooner when this much is waiting. */
const FLUSH_MS = 200;
/** For a screen in another process, which sees nothing until it is written. */
const WATCHED_FLUSH_MS = 20;
/** The journal then has no need of the other timer, which is left to the lanes' own files. */
const WATCHED_COPY_MS = 1000;
/** Small enough to keep a batch out of V8's large-object space. */
const FLUSH_CHARS = 32 * 1024;
/** How much stays in memory, so that a viewer in this process need not read back what was just written. */
const RECENT_CHARS = 512 * 1024;
const STREAMED = new Set([
  'assistant_chunk',
  'thinking_chunk',
  'assistant',
  'system',
  'progress',
  'check_progress',
  'check_started',
  'check_ended',
]);

interface Line {
  event: RaceEvent;
  text: string;
}

/** Appends a race's events to its journal, one JSON object a line, and each lane's to that lane's own two files. */
export class JournalWriter {
  /** Why the latest write failed, as on a full disk. What it held is tried again with the next. */
  failure: unknown = null;
  isWatched = false;
  /** How much this writer has added to the journal. */
  writtenChars = 0;
  readonly #dir: string;
  readonly #onFailure: (error: unknown) => void;
  readonly #transcripts = new Map<string, TranscriptText>();
  /** A kill or a full disk can leave half a line, so the first write to a file starts a new one. */
  readonly #endsInNewline = new Set<string>();
  #recent: Line[] = [];
  #recentChars = 0;
  #unwritten: Line[] = [];
  /** In the journal, and not yet in the lanes' own files. */
  #uncopied: Line[] = [];
  #unflushedChars = 0;
  #timer: NodeJS.Timeout | undefined;
  #cancelWatchedWrite: (() => void) | null = null;
  #writtenAt = 0;
  #isOpen = false;
  /** Until a viewer in this process asks, no event stays in memory once it is written. */
  #keptChars = 0;

  constructor(dir: string, onFailure: (error: unknown) => void) {
    this.#dir = dir;
    this.#onFailure = onFailure;
  }

  /** Until this is called, events only wait in memory. */
  open(): void {
    this.#isOpen = true;
    this.flush();
  }

  append(event: RaceEvent): void {
    const line = { event, text: `${JSON.stringify(event)}\n` };
    this.#recent.push(line);
    this.#unwritten.push(line);
    this.#recentChars += line.text.length;
    this.#unflushedChars += line.text.length;
    const isDue = !STREAMED.has(event.type) || (this.#unflushedChars > FLUSH_CHARS && !this.failure);
    if (isDue) this.flush();
    else this.#timer ??= setTimeout(() => this.flush(), this.isWatched ? WATCHED_COPY_MS : FLUSH_MS);
    if (!isDue && this.isWatched && !this.#cancelWatchedWrite) this.#writeSoon();
  }

  /** The events after the one numbered `seq`. Null if the next one is only on disk. */
  eventsAfter(seq: number): RaceEvent[] | null {
    this.#keptChars = RECENT_CHARS;
    const start = seq + 1 - (this.#recent[0]?.event.seq ?? Infinity);
    return start < 0 ? null : this.#recent.slice(start).map(({ event }) => event);
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#write('all');
  }

  /** Waking costs more than writing, so after a pause this needs no timer. */
  #writeSoon(): void {
    const write = (): void => this.#write('journal');
    if (performance.now() - this.#writtenAt > WATCHED_FLUSH_MS) {
      const immediate = setImmediate(write);
      this.#cancelWatchedWrite = () => clearImmediate(immediate);
    } else {
      const timer = setTimeout(write, WATCHED_FLUSH_MS);
      this.#cancelWatchedWrite = () => clearTimeout(timer);
    }
  }

  #write(files: 'journal' | 'all'): void {
    this.#cancelWatchedWrite?.();
    [this.#cancelWatchedWrite, this.#writtenAt] = [null, performance.now()];
    if (!this.#isOpen) return;
    try {
      if (this.#unwritten.length > 0) {
        this.writtenChars += this.#appendLines(journalFile(this.#dir), this.#unwritten);
        [this.#uncopied, this.#unwritten, this.failure] = [this.#uncopied.concat(this.#unwritten), [], null];
        if (this.#recentChars > 2 * this.#keptChars) this.#forgetOldest();
      }
      if (files === 'journal') return;
      const lines = this.#uncopied;
      [this.#uncopied, this.#unflushedChars] = [[], 0];
      for (const id of new Set(lines.map(({ event }) => event.lane))) if (id) this.#copyLane(id, lines);
    } catch (error) {
      this.failure = error;
      this.#onFailure(error);
    }
  }

  #copyLane(id: string, all: readonly Line[]): void {
    const files = laneFiles(this.#dir, id);
    const lines = all.filter(({ event }) => event.lane === id);
    this.#appendLines(files.events, lines);
    const transcript = this.#transcripts.get(id) ?? new TranscriptText();
    this.#transcripts.set(id, transcript);
    const text = lines.map(({ event }) => (event.lane === null ? '' : transcript.add(event))).join('');
    if (text) appendFileSync(files.transcript, text, { mode: 0o600 });
  }

  #appendLines(path: string, lines: readonly Line[]): number {
    const opening = !this.#endsInNewline.delete(path) && existsSync(path) ? '\n' : '';
    const text = opening + lines.map((line) => line.text).join('');
    appendFileSync(path, text, { mode: 0o600 });
    this.#endsInNewline.add(path);
    return text.length;
  }

  #forgetOldest(): void {
    const firstKept = this.#recent.findIndex(({ text }) => {
      if (this.#recentChars - text.length <= this.#keptChars) return true;
      this.#recentChars -= text.length;
      return false;
    });
    this.#recent = this.#recent.slice(firstKept);
  }
}
