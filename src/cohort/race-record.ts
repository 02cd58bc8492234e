import { mkdirSync } from 'node:fs';
import { ChimeraError, describeError } from '../events/errors.ts';
import type { LaneEvent, LaneEventBody } from '../events/lane-event.ts';
import { stamp } from '../events/loop-event.ts';
import type { Masker } from '../process/masker.ts';
import { fullDiskHints } from '../workspace/disk/full-disk.ts';
import { writeCheckpoint } from './journal/checkpoint.ts';
import { SplitSecretBuffer } from './journal/split-secret-buffer.ts';
import { JournalWriter } from './journal/writer.ts';
import type { RaceDefinition } from './state/definition.ts';
import { findLane } from './state/find-lane.ts';
import { foldRace } from './state/fold-race.ts';
import {
  JOURNAL_FORMAT,
  type RaceEvent,
  type UnnumberedEvent,
  type WholeRaceEvent,
  wholeRaceEvent,
} from './state/race-event.ts';
import { lanesAndExaminer, type RaceLane, type RaceState } from './state/race-state.ts';
import { writeSummaries } from './summaries.ts';

/** The events after which the manifest and the other summaries would say something else. */
const SUMMARIZED = new Set<RaceEvent['type']>([
  ...(['configured', 'lane_configured', 'base', 'task', 'phase', 'warning', 'evidence', 'answer', 'opinion'] as const),
  ...(['undone', 'redone', 'turn_start', 'snapshot', 'turn_end', 'cleared'] as const),
]);

/** Lists show a running race's cost from its manifest. */
const PROGRESS_SUMMARY_MS = 2000;
/** A checkpoint is due when the journal has grown by this much, but under a flood not more often than this. */
const CHECKPOINT_CHARS = 512 * 1024;
const CHECKPOINT_MS = 1000;

/** The one way in which a race changes: each event is masked, numbered, folded into the state and stored. */
export class RaceRecord {
  readonly dir: string;
  readonly masker: Masker;
  readonly journal: JournalWriter;
  /** Hears each event before its source goes on. */
  onEvent: (event: RaceEvent) => void = () => {};
  onWriteError: (error: unknown) => void = () => {};
  readonly #streams = new Map<string, SplitSecretBuffer>();
  #state: RaceState;
  #isStored = false;
  #summarized: RaceState | null = null;
  #summaryTimer: NodeJS.Timeout | undefined;
  #checkpoint = { chars: 0, at: 0 };

  /** From a definition it starts a new race, which stays in memory until `store`. */
  constructor(dir: string, masker: Masker, from: RaceState | RaceDefinition) {
    this.dir = dir;
    this.masker = masker;
    this.journal = new JournalWriter(dir, (error) => this.onWriteError(error));
    if ('seq' in from) {
      this.#state = from;
      return;
    }
    const created = { seq: 1, ...wholeRaceEvent({ type: 'created', data: { format: JOURNAL_FORMAT, ...from } }) };
    this.#state = foldRace(null, created);
    this.journal.append(created);
  }

  get state(): RaceState {
    return this.#state;
  }

  get isStored(): boolean {
    return this.#isStored;
  }

  /** The lane that a letter or a label names, or the examiner. */
  lane(name: string): RaceLane {
    return findLane(lanesAndExaminer(this.#state), name);
  }

  /** Puts the race on disk, now and from now on. The caller holds its lock. */
  store(): void {
    mkdirSync(this.dir, { recursive: true, mode: 0o700 });
    this.#isStored = true;
    this.journal.open();
    this.#summarize();
  }

  add(body: WholeRaceEvent): void {
    this.append(wholeRaceEvent(body));
  }

  warn(warning: string): void {
    if (!this.#state.warnings.includes(this.masker.text(warning))) this.add({ type: 'warning', data: warning });
  }

  /** Like `add`, but throws unless the event is on disk. For one that has to be there before the next step. */
  commit(body: WholeRaceEvent): void {
    this.add(body);
    this.assertSaved();
  }

  assertSaved(): void {
    if (!this.journal.failure) return;
    const cause = describeError(this.journal.failure);
    throw new ChimeraError(`cannot write in ${this.dir}: ${cause}`, fullDiskHints(cause));
  }

  /** Records an event of Chimera's own under a lane's latest turn. */
  addToLane(lane: string, body: LaneEventBody): void {
    this.addFromLane(lane, stamp(body, this.lane(lane).state.turns));
  }

  addFromLane(lane: string, event: LaneEvent): void {
    const stream =
      this.#streams.get(lane) ?? new SplitSecretBuffer(this.masker, (whole) => this.append({ lane, ...whole }));
    this.#streams.set(lane, stream);
    stream.add(event);
  }

  append(unnumbered: UnnumberedEvent): void {
    const { value: data, names } = this.masker.hide(unnumbered.data);
    const event = Object.assign({ seq: this.#state.seq + 1, lane: null }, unnumbered, { data }) as RaceEvent;
    if (names.length > 0) event.masked = names;
    this.#state = foldRace(this.#state, event);
    this.journal.append(event);
    if (SUMMARIZED.has(event.type)) this.#summarize();
    else if (event.type === 'progress') this.#summaryTimer ??= setTimeout(() => this.#summarize(), PROGRESS_SUMMARY_MS);
    this.#checkpointIfDue(event);
    this.onEvent(event);
  }

  #checkpointIfDue({ type, timestamp }: RaceEvent): void {
    const { journal } = this;
    if (journal.writtenChars - this.#checkpoint.chars < CHECKPOINT_CHARS) return;
    if (type !== 'phase' && timestamp - this.#checkpoint.at < CHECKPOINT_MS) return;
    journal.flush();
    this.#checkpoint = { chars: journal.writtenChars, at: timestamp };
    if (!journal.failure) writeCheckpoint(this.dir, this.#state);
  }

  /** Never ahead of the journal, since a manifest that is ahead means that the journal was cut. */
  #summarize(): void {
    if (this.#summaryTimer) this.journal.flush();
    clearTimeout(this.#summaryTimer);
    this.#summaryTimer = undefined;
    if (!this.#isStored || this.journal.failure) return;
    try {
      writeSummaries(this.dir, this.#state, this.#summarized);
      this.#summarized = this.#state;
    } catch (error) {
      this.onWriteError(error);
    }
  }
}
