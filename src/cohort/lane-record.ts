import { rmSync } from 'node:fs';
import type { LaneEvent, LaneEventBody } from '../events/lane-event.ts';
import { foldLane, type LaneState, NEW_LANE } from '../events/lane-state.ts';
import { stamp } from '../events/loop-event.ts';
import type { Message } from '../events/message.ts';
import { readHistory, writeHistory } from './history.ts';
import { Journal, readJournal } from './journal.ts';
import { type LaneFiles, laneFiles } from './lane-files.ts';
import type { LaneEntry } from './manifest.ts';

/** What a lane's record needs of its cohort. */
export interface RecordHost {
  readonly dir: string;
  mask(text: string): string;
  onWriteError(error: unknown): void;
}

/** One lane of a cohort: its files on disk, and the state that its events fold to. */
export class LaneRecord {
  readonly id: string;
  readonly label: string;
  readonly entry: LaneEntry;
  readonly files: LaneFiles;
  state: LaneState = NEW_LANE;
  /** Stands in for the journal of a Python lane, which has none. */
  standIn: LaneEvent[] | null = null;
  onEvent: (event: LaneEvent) => void = () => {};
  readonly #host: RecordHost;
  readonly #journal: Journal;

  constructor(entry: LaneEntry, host: RecordHost) {
    this.id = entry.lane_id;
    this.label = entry.label;
    this.entry = entry;
    this.files = laneFiles(host.dir, this.id);
    this.#host = host;
    this.#journal = new Journal(this.files.journal, (text) => host.mask(text), {
      transcript: this.files.transcript,
      onError: (error) => host.onWriteError(error),
    });
  }

  async load(): Promise<void> {
    this.state = NEW_LANE;
    for await (const event of this.events()) this.state = foldLane(this.state, event);
  }

  events(): AsyncIterable<LaneEvent> | Iterable<LaneEvent> {
    this.#journal.flush();
    return this.standIn ?? readJournal(this.files.journal);
  }

  record(event: LaneEvent): void {
    this.state = foldLane(this.state, event);
    this.#journal.append(event);
    this.onEvent(event);
  }

  /** Records an event of Chimera's own under the lane's latest turn. */
  add(body: LaneEventBody): void {
    this.record(stamp(body, this.state.turns));
  }

  /** Gives a Python lane a journal. Its transcript already has this text. */
  keepStandIn(): void {
    rmSync(this.files.journal, { force: true });
    const journal = new Journal(this.files.journal, (text) => this.#host.mask(text));
    for (const event of this.standIn ?? []) journal.append(event);
    journal.flush();
    this.standIn = null;
  }

  history(): Message[] {
    return readHistory(this.files.history);
  }

  saveHistory(history: readonly Message[]): void {
    try {
      writeHistory(this.files.history, history, (text) => this.#host.mask(text));
    } catch (error) {
      this.#host.onWriteError(error);
    }
  }

  flush(): void {
    this.#journal.flush();
  }
}
