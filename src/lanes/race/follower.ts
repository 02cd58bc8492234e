import { JournalReader } from '../../cohort/journal/reader.ts';
import { readTail, type Tail, WHOLE_JOURNAL } from '../../cohort/journal/tail.ts';
import { type LoadedRace, loadRace } from '../../cohort/load-race.ts';
import { journalFile, lockFolder } from '../../cohort/race-files.ts';
import { foldRace } from '../../cohort/state/fold-race.ts';
import type { RaceEvent } from '../../cohort/state/race-event.ts';
import type { RaceState } from '../../cohort/state/race-state.ts';
import { interruptionEvents, projectEvents } from '../../cohort/unrecorded.ts';
import { Masker } from '../../process/masker.ts';
import type { Config } from '../../profiles/config/config.ts';
import { statOf } from '../../workspace/disk/files.ts';
import { isHeld } from '../../workspace/lock.ts';
import { ChangeWaiter } from './change-waiter.ts';
import { type LocalOwner, ownerHere } from './owners.ts';

/** A killed owner writes no last event, so a busy race of another process is looked at this often. */
const BUSY_LOOK_MS = 1000;
const QUIET_LOOK_MS = 15_000;
const RECENT_BATCHES = 8;

/** Keeps up with a race, whoever owns it. It takes no lock and writes nothing. */
export class RaceFollower {
  /** Its owner died in mid-round, and no later one has recorded that. */
  isAbandoned = false;
  readonly #dir: string;
  readonly #config: Config;
  #loaded: LoadedRace;
  /** Tells the journal that was loaded from one that has replaced it. */
  #journalId: number | undefined;
  #reader: JournalReader;
  /** What the journal says, and the same with what it does not say yet. */
  #recorded: RaceState;
  #shown: RaceState;
  #owner: LocalOwner | null;
  /** What was last read, so that a subscriber that keeps up need not read and parse it again. */
  #recent: RaceEvent[][] = [];

  private constructor(dir: string, config: Config, loaded: LoadedRace, journalId: number | undefined) {
    this.#dir = dir;
    this.#config = config;
    this.#loaded = loaded;
    this.#journalId = journalId;
    this.#reader = new JournalReader(dir);
    this.#recorded = this.#shown = loaded.state;
    this.#owner = ownerHere(dir);
  }

  static async open(dir: string, config: Config): Promise<RaceFollower> {
    const [state, journalId] = [ownerHere(dir)?.record.state, journalIdOf(dir)];
    const loaded = state ? { state, rebuilt: null, isDamaged: false } : await loadRace(dir, new Masker(config));
    const follower = new RaceFollower(dir, config, loaded, journalId);
    if (!state) await follower.#addUnrecorded();
    return follower;
  }

  get state(): RaceState {
    return this.owner?.record.state ?? this.#shown;
  }

  /** The race's files say less than `state`, or are damaged. An owner would put that right. */
  get isBehind(): boolean {
    return !this.owner && (this.#loaded.isDamaged || this.#shown !== this.#recorded);
  }

  /** The race's owner, if that is in this process. */
  get owner(): LocalOwner | null {
    const [last, now] = [this.#owner, ownerHere(this.#dir)];
    this.#owner = now;
    if (last && last !== now) {
      Object.assign(this.#loaded, { rebuilt: null, isDamaged: false });
      [this.#journalId, this.isAbandoned] = [journalIdOf(this.#dir), false];
      this.#recorded = this.#shown = last.record.state;
      this.#recent = [];
    }
    return now;
  }

  /** Brings `state` up to date. */
  async catchUp(): Promise<void> {
    if (this.owner) return;
    const before = this.#recorded.seq;
    await this.#readOn();
    await this.#addUnrecorded(this.#recorded.seq > before && this.#recorded.updatedAt > Date.now() - BUSY_LOOK_MS);
  }

  /**
   * The events after the one numbered `after`, in batches, with `state` at least as new as each. An empty batch says
   * that there is nothing more for now. It ends once `signal` has aborted and the rest is given, or if the race is
   * removed or its journal replaced.
   */
  async *subscribe(after: number, signal: AbortSignal): AsyncGenerator<RaceEvent[]> {
    const [loaded, reader, changes] = [this.#loaded, new JournalReader(this.#dir), new ChangeWaiter(this.#dir, signal)];
    let [seq, owner] = [after, this.owner];
    try {
      for (let isLast = false; ; await changes.wait(this.#lookAgainMs())) {
        isLast = signal.aborted;
        changes.listenTo(this.owner);
        await this.catchUp();
        if (this.#loaded !== loaded) return;
        // An owner that has just closed may hold events that it could not write.
        for (const source of new Set([owner, this.owner])) {
          for await (const events of this.#eventsAfter(seq, source, reader)) {
            seq = events.at(-1)?.seq ?? seq;
            if (seq > this.state.seq) await this.catchUp();
            yield events;
          }
        }
        owner = this.owner;
        yield [];
        if (isLast || (!owner && !statOf(this.#dir))) return;
      }
    } finally {
      changes.close();
    }
  }

  tail(): Tail {
    const { lanes, seq } = this.state;
    if (this.#loaded.rebuilt) return WHOLE_JOURNAL;
    return readTail(
      this.#dir,
      lanes.map(({ id }) => id),
      seq,
    );
  }

  /** Every event so far; with `lane`, that lane's alone. */
  async *history(lane?: string): AsyncGenerator<RaceEvent> {
    this.owner?.record.journal.flush();
    for await (const events of this.#eventsAfter(0, null, new JournalReader(this.#dir, lane))) {
      for (const event of events) if (lane === undefined || event.lane === lane) yield event;
    }
  }

  async *#eventsAfter(after: number, owner: LocalOwner | null, reader: JournalReader): AsyncGenerator<RaceEvent[]> {
    const { rebuilt, state } = this.#loaded;
    if (rebuilt && journalIdOf(this.#dir) === this.#journalId) {
      if (after < state.seq) for await (const event of rebuilt()) if (event.seq > after) yield [event];
      return;
    }
    const journal = owner?.record.journal;
    let [seq, recent] = [after, journal?.eventsAfter(after) ?? this.#recentAfter(after)];
    if (!recent) {
      for await (const events of reader.read(seq)) {
        seq = events.at(-1)?.seq ?? seq;
        yield events;
      }
      recent = journal?.eventsAfter(seq) ?? null;
    }
    if (recent?.length) yield recent;
  }

  /** Null unless the recent batches hold every event after that one which has been read. */
  #recentAfter(seq: number): RaceEvent[] | null {
    const [first, last] = [this.#recent[0]?.[0], this.#recent.at(-1)?.at(-1)];
    if (!first || first.seq > seq + 1 || last?.seq !== this.state.seq) return null;
    return this.#recent.flatMap((events) => events.filter((event) => event.seq > seq));
  }

  async #readOn(): Promise<void> {
    const journalId = journalIdOf(this.#dir);
    if (journalId !== undefined && journalId !== this.#journalId) {
      this.#loaded = await loadRace(this.#dir, new Masker(this.#config));
      this.#recent = [];
      [this.#journalId, this.#reader, this.#recorded] = [journalId, new JournalReader(this.#dir), this.#loaded.state];
    } else if (!this.#loaded.rebuilt) {
      for await (const events of this.#reader.read(this.#recorded.seq)) {
        const fresh = events.filter(({ seq }) => seq > this.#recorded.seq);
        if (fresh.length > 0) this.#recent = [...this.#recent.slice(1 - RECENT_BATCHES), fresh];
        this.#recorded = fresh.reduce(foldRace, this.#recorded);
      }
    }
  }

  /** An owner that has only just written is taken to be alive until the next look. */
  async #addUnrecorded(hasJustWritten = false): Promise<void> {
    const seen = this.#recorded;
    const isUnowned = !hasJustWritten && interruptionEvents(seen).length > 0 && !(await isHeld(lockFolder(this.#dir)));
    // The owner may have finished properly since the journal was read.
    if (isUnowned) await this.#readOn();
    const race = this.#recorded;
    this.isAbandoned = isUnowned && race.seq === seen.seq;
    const events = [
      ...projectEvents(race, this.#dir, this.#config.storageRoot),
      ...(this.isAbandoned ? interruptionEvents(race) : []),
    ];
    this.#shown = events.reduce((state, event) => foldRace(state, { ...event, seq: race.seq }), race);
  }

  #lookAgainMs(): number {
    return this.owner || this.state.phase === 'idle' ? QUIET_LOOK_MS : BUSY_LOOK_MS;
  }
}

function journalIdOf(dir: string): number | undefined {
  return statOf(journalFile(dir))?.ino;
}
