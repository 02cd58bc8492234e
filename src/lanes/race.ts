import { findLane } from '../cohort/find-lane.ts';
import type { Budget } from '../events/budget.ts';
import { describeError, RefusedError, UsageError } from '../events/errors.ts';
import { isBusy } from '../events/lane-state.ts';
import type { Config } from '../profiles/config/config.ts';
import type { CheckState } from '../verdict/check.ts';
import type { Project } from '../workspace/project.ts';
import type { Undone } from '../workspace/undo.ts';
import { Budgets } from './budgets.ts';
import { fork } from './fork.ts';
import { Judging } from './judging.ts';
import { redoIn, undoIn } from './landing.ts';
import type { Lane } from './lane.ts';
import { newCohort } from './new-cohort.ts';
import { openVenue } from './open-venue.ts';
import type { Phase, RaceEvent } from './race-event.ts';
import type { RaceOptions } from './race-options.ts';
import { layOver } from './race-settings.ts';
import { removeExpired } from './removal.ts';
import { Results } from './results.ts';
import { retryMessage } from './retry.ts';
import { Rounds } from './rounds.ts';
import { type Staff, staff } from './staffing.ts';
import { assertDeliverable, escapeWarning } from './task.ts';
import { isInPlace, type Venue } from './venue.ts';

const SCRIPTED = "scripted: the models' words come from a script and cost nothing; the lanes, tools and tests are real";

/** Several lanes started from one snapshot. It runs with no screen at all; a view subscribes to it and calls it. */
export class Race {
  readonly id: string;
  readonly dir: string;
  readonly config: Config;
  readonly project: Project;
  readonly inPlace: boolean;
  readonly lanes: readonly Lane[];
  /** What to tell the user at launch: each lane's endpoint and key variable, and the check. */
  readonly notices: string[];
  readonly results: Results;
  readonly #venue: Venue;
  readonly #plans: Staff['plans'];
  readonly #judging: Judging;
  readonly #rounds: Rounds;
  readonly #budgets: Budgets;
  readonly #listeners = new Set<(event: RaceEvent) => void>();
  #closing: Promise<void> | null = null;
  /** On a full disk every write fails, and the user hears of it once a task. */
  #toldOfWriteError = false;

  /** Checks all that can be known before the start. The first `send` takes the snapshot and makes the cohort. */
  static async create(options: RaceOptions): Promise<Race> {
    const venue = await newCohort(options);
    if (!isInPlace(venue)) await venue.project.assertRaceable();
    return Race.#staffed(venue, options);
  }

  static async resume(id: string, options: RaceOptions = {}): Promise<Race> {
    const venue = await openVenue(id, options, 'work');
    const { manifest } = venue.cohort;
    try {
      if (manifest.scripted)
        throw new UsageError('a scripted race cannot take another turn', ['run `chimera demo` again']);
      layOver(manifest, options);
      return await Race.#staffed(venue, options);
    } catch (error) {
      await venue.cohort.unlock();
      throw error;
    }
  }

  static async #staffed(venue: Venue, options: RaceOptions): Promise<Race> {
    const judging = new Judging(venue);
    return new Race(venue, judging, await staff(venue, judging.check, options.drivers));
  }

  private constructor(venue: Venue, judging: Judging, { lanes, plans, notices }: Staff) {
    const { cohort, project, config } = venue;
    this.id = cohort.id;
    this.dir = cohort.dir;
    this.config = config;
    this.project = project;
    this.inPlace = isInPlace(venue);
    this.lanes = lanes;
    this.notices = [...config.warnings, ...(cohort.manifest.scripted ? [SCRIPTED] : notices), judging.describe()];
    this.results = new Results(venue, () => this.#captureIdleLanes());
    this.#venue = venue;
    this.#plans = plans;
    this.#judging = judging;
    this.#budgets = new Budgets(cohort, lanes);
    this.#rounds = new Rounds(venue, lanes, judging, (event) => this.#emit({ ...event, lane: null }));

    judging.onProgress = (data) => this.#emit({ type: 'check_progress', data, lane: null });
    for (const lane of lanes) {
      lane.workspace.record.onEvent = (event) => {
        this.#budgets.observe(lane, event);
        if (event.type === 'turn_start' || event.type === 'turn_end') cohort.saveOrReport();
        this.#emit({ lane: lane.id, ...event });
      };
    }
    cohort.onWriteError = (error) => {
      if (!this.#toldOfWriteError)
        this.#rounds.warn(`the race was stopped, because it cannot be saved: ${describeError(error)}`);
      this.#toldOfWriteError = true;
      this.cancel();
    };
  }

  get task(): string | null {
    return this.#venue.cohort.manifest.task;
  }

  get phase(): Phase {
    return this.#rounds.phase;
  }

  get busy(): boolean {
    return this.phase !== 'idle';
  }

  get budget(): Budget {
    return this.#venue.cohort.manifest.budget ?? {};
  }

  /** Seconds during which some lane has been running. */
  get activeS(): number {
    return this.#budgets.activeS;
  }

  get routing(): 'broadcast' | 'targeted' {
    return this.#venue.cohort.manifest.routing;
  }

  set routing(routing: 'broadcast' | 'targeted') {
    this.#venue.cohort.manifest.routing = routing;
  }

  /** How an idle lane's check went, which is known before the verdict is. */
  checkOf(lane: Lane): CheckState | null {
    const judged = this.results.verdict?.lanes.find(({ id }) => id === lane.id);
    return judged?.check ?? (isBusy(lane.state) ? null : this.#judging.stateOf(lane.workspace));
  }

  subscribe(listener: (event: RaceEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Starts a turn in idle lanes and steers running ones. Resolves when all are idle and the verdict is in. */
  send(text: string, laneIds?: readonly string[]): Promise<void> {
    return this.#deliver(text, 'steer', laneIds);
  }

  /** Like `send`, but a running lane first finishes what it is doing. */
  followUp(text: string, laneIds?: readonly string[]): Promise<void> {
    return this.#deliver(text, 'follow_up', laneIds);
  }

  /** Sends each failing lane what failed it. */
  async retry(): Promise<void> {
    this.#assertIdle('retry');
    for (const lane of this.lanes) {
      const message = retryMessage(lane, this.results.verdict);
      if (message) lane.accept(message, 'steer');
    }
    if (!this.lanes.some(({ hasTask }) => hasTask)) throw new RefusedError('no lane has a failure to retry');
    await this.#rounds.play();
  }

  /** Checks the lanes' files as they are now, edits by hand included. */
  async recheck(): Promise<void> {
    this.#assertIdle('check again');
    await this.#judging.forget();
    await this.#rounds.play();
  }

  /** Puts every lane on this lane's result, for the next round. */
  async fork(laneId: string): Promise<void> {
    this.#assertIdle('fork');
    await this.#captureIdleLanes();
    await fork(this.#venue, this.#lane(laneId), this.lanes);
  }

  /** Cancels these lanes' turns; with none named, all turns or the running checks. */
  cancel(laneIds?: readonly string[]): void {
    for (const lane of this.#targets(laneIds)) lane.stop('cancelled');
    if (!laneIds && this.phase === 'checking') this.#judging.cancel();
  }

  clear(laneId: string): void {
    const lane = this.#lane(laneId);
    if (isBusy(lane.state)) throw new RefusedError(`lane ${lane.id} is running`, ['cancel it first']);
    lane.clear();
  }

  /** Replaces one lane's budget, or the cohort's. */
  setBudget(budget: Budget, laneId?: string): void {
    const { cohort } = this.#venue;
    (laneId === undefined ? cohort.manifest : cohort.lane(laneId).entry).budget = budget;
    this.#budgets.watchClock();
  }

  /** The folder in which to try or edit a lane's result. It stays when the race closes. */
  laneFolder(laneId: string): Promise<string> {
    return this.#lane(laneId).workspace.handOver();
  }

  undo(): Promise<Undone> {
    return this.#takeBack(undoIn);
  }

  redo(): Promise<Undone> {
    return this.#takeBack(redoIn);
  }

  async #takeBack(action: typeof undoIn): Promise<Undone> {
    if (this.inPlace && this.phase === 'running') this.#assertIdle('undo');
    const undone = await action(this.project, this.config);
    if (this.inPlace) await this.#captureIdleLanes();
    return undone;
  }

  async save(): Promise<void> {
    await this.#captureIdleLanes();
    if (this.#venue.cohort.locked) this.#venue.cohort.save();
  }

  /** Cancels what is running, saves it, and ends every child. */
  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  async #close(): Promise<void> {
    const { cohort } = this.#venue;
    this.cancel();
    await this.#rounds.end();
    await this.#judging.close();
    for (const outcome of await Promise.allSettled(this.lanes.map((lane) => lane.close()))) {
      if (outcome.status === 'rejected')
        this.#rounds.warn(`a lane's folder was kept: ${describeError(outcome.reason)}`);
    }
    if (!cohort.locked) return;
    cohort.saveOrReport();
    await removeExpired(this.config).catch((error) => this.#rounds.warn(describeError(error)));
    await cohort.unlock();
  }

  async #deliver(text: string, as: 'steer' | 'follow_up', laneIds?: readonly string[]): Promise<void> {
    if (this.#closing)
      throw new RefusedError('the race is closed', [`reopen it with \`chimera code --resume ${this.id}\``]);
    const targets = this.#targets(laneIds);
    assertDeliverable(
      text,
      this.#plans.filter(({ spec }) => targets.some(({ id }) => id === spec.id)),
    );
    const warning = this.inPlace ? null : escapeWarning(text, this.project.root);
    if (warning) this.#rounds.warn(warning);
    this.#toldOfWriteError = false;
    for (const lane of targets) lane.accept(text, as);
    if (targets.some(({ hasTask }) => hasTask)) this.#venue.cohort.manifest.task = text;
    await this.#rounds.play();
  }

  async #captureIdleLanes(): Promise<void> {
    if (!this.#venue.cohort.locked) return;
    for (const lane of this.lanes) if (!isBusy(lane.state)) await lane.workspace.capture();
  }

  #assertIdle(action: string): void {
    if (this.busy) throw new RefusedError(`cannot ${action} while the race is ${this.phase}`, ['wait, or cancel it']);
    if (!this.#venue.cohort.manifest.base) throw new RefusedError(`cannot ${action} before the first task`);
  }

  #lane(name: string): Lane {
    return findLane(this.lanes, name);
  }

  #targets(laneIds?: readonly string[]): readonly Lane[] {
    return laneIds?.map((id) => this.#lane(id)) ?? this.lanes;
  }

  #emit(event: RaceEvent): void {
    for (const listener of this.#listeners) listener(event);
  }
}
