import type { LaneRecord } from '../cohort/lane-record.ts';
import type { Budget } from '../events/budget.ts';
import { type Driver, NOT_DELIVERED } from '../events/driver.ts';
import { describeError } from '../events/errors.ts';
import type { LaneEvent } from '../events/lane-event.ts';
import type { LaneState } from '../events/lane-state.ts';
import type { Env } from '../process/environment.ts';
import type { Slots } from '../process/slots.ts';
import type { LaneSpec } from '../profiles/specs/lane-spec.ts';
import { FileWatch } from './file-watch.ts';
import { inPlaceFolder } from './in-place-folder.ts';
import { LaneWorkspace } from './lane-workspace.ts';
import { resultOf, runTurn, stopReason, type TurnFolder } from './turn.ts';
import { endUnworkedTurn } from './unworked-turn.ts';
import { isInPlace, type Venue } from './venue.ts';

const HISTORY_SAVE_MS = 500;
const FOLDER_GONE = 'its folder was removed, so its result is what was last saved before that';

export type DriverMaker = (workspace: LaneWorkspace) => Driver | Promise<Driver>;

/** A worker with a folder and a history of turns. */
export class Lane {
  readonly id: string;
  readonly label: string;
  readonly spec: LaneSpec;
  readonly posture: string;
  readonly workspace: LaneWorkspace;
  readonly #record: LaneRecord;
  readonly #venue: Venue;
  readonly #makeDriver: DriverMaker;
  #driver: Driver | null = null;
  /** What the user has sent and no turn has taken yet. */
  #inbox: string[] = [];
  #stop = new AbortController();
  #working: Promise<void> | null = null;
  #historyTimer: NodeJS.Timeout | undefined;

  constructor(venue: Venue, record: LaneRecord, makeDriver: DriverMaker) {
    this.id = record.id;
    this.label = record.entry.label;
    this.spec = record.entry.spec;
    this.posture = record.entry.posture;
    this.workspace = new LaneWorkspace(venue, record);
    this.#record = record;
    this.#venue = venue;
    this.#makeDriver = makeDriver;
  }

  get state(): LaneState {
    return this.#record.state;
  }

  get budget(): Budget {
    return this.#record.entry.budget ?? {};
  }

  get tools(): readonly string[] {
    return this.#driver?.tools ?? [];
  }

  get workdir(): string {
    return this.workspace.workdir;
  }

  get env(): Env {
    return this.workspace.env;
  }

  get hasTask(): boolean {
    return this.#inbox.length > 0;
  }

  /** Passes a message to the running turn, or keeps it for the next. */
  accept(text: string, as: 'steer' | 'follow_up'): void {
    const driver = this.state.open && this.#driver;
    if (!driver) {
      if (this.#stop.signal.aborted && this.state.liveness !== 'queued') this.#stop = new AbortController();
      this.#inbox.push(text);
      return;
    }
    this.#record.add({ type: 'message', data: { text, as } });
    const deliver = (as === 'follow_up' && driver.queueFollowUp) || driver.steer;
    if (deliver) deliver.call(driver, text);
    else this.#record.add({ type: 'system', data: NOT_DELIVERED });
  }

  /** Takes turns until no task is waiting. It never rejects: a fault ends the turn as an error. */
  work(slots: Slots): Promise<void> {
    this.#working ??= (async () => {
      do await this.#takeTurn(slots);
      while (this.hasTask);
      this.#working = null;
    })();
    return this.#working;
  }

  /** Ends the running or waiting turn with this reason. */
  stop(reason: string): void {
    this.#stop.abort(reason);
  }

  /** Drops messages that cannot be worked on, because the race did not start. */
  forget(): void {
    this.#inbox = [];
  }

  /** Starts the worker's conversation afresh. Its files stay. */
  clear(): void {
    if (this.state.turns === 0) return;
    this.#driver?.clear?.();
    this.#record.saveHistory([]);
    this.#record.add({ type: 'cleared', data: null });
  }

  async close(): Promise<void> {
    await this.#driver?.close?.();
    await this.workspace.close();
  }

  async #takeTurn(slots: Slots): Promise<void> {
    const { signal } = this.#stop;
    let task: string | undefined;
    const takeTask = (): string => (task ??= this.#inbox.splice(0).join('\n\n'));
    try {
      if (slots.full) this.#record.add({ type: 'waiting', data: { on: 'queue' } });
      await slots.use(signal, async () => {
        this.#record.add({ type: 'waiting', data: { on: 'setup' } });
        await this.workspace.prepare(signal);
        await this.#run(await this.#readyDriver(), takeTask(), signal);
      });
    } catch (error) {
      const failure = { ...resultOf('error', describeError(error)), setupFailed: true };
      if (this.state.liveness === 'running') this.#record.add({ type: 'error', data: describeError(error) });
      endUnworkedTurn(this.#record, takeTask(), signal.aborted ? resultOf(stopReason(signal), null) : failure);
    }
  }

  async #readyDriver(): Promise<Driver> {
    if (this.#driver) return this.#driver;
    const driver = await this.#makeDriver(this.workspace);
    if (this.state.turns > 0) driver.restore?.({ history: this.#record.history(), session: this.state.session });
    this.#driver = driver;
    return driver;
  }

  async #run(driver: Driver, task: string, signal: AbortSignal): Promise<void> {
    const watch = new FileWatch(this.workspace.path, () => this.workspace.capture());
    const record = (event: LaneEvent): void => {
      this.#record.record(event);
      if (event.type === 'tool_result') watch.poke();
      if (event.type === 'result') {
        watch.close();
        this.#saveHistory(driver.history ?? event.data.messages);
      } else if (event.type !== 'turn_end' && event.type !== 'assistant_chunk') {
        this.#historyTimer ??= setTimeout(() => this.#saveHistory(driver.history), HISTORY_SAVE_MS);
      }
    };
    try {
      await runTurn({ driver, folder: this.#turnFolder(), task, turn: this.state.turns + 1, record, signal });
    } finally {
      watch.close();
    }
  }

  #saveHistory(history: Driver['history']): void {
    clearTimeout(this.#historyTimer);
    this.#historyTimer = undefined;
    if (history) this.#record.saveHistory(history);
  }

  #turnFolder(): TurnFolder {
    const { workspace } = this;
    const { project } = this.#venue;
    const undoable = isInPlace(this.#venue) ? inPlaceFolder(project) : null;
    let before = workspace.tree;
    return {
      async before(task) {
        await undoable?.before(task);
        before = workspace.tree;
      },
      writes: undoable?.writes,
      async after() {
        const own = await undoable?.after();
        await workspace.capture();
        if (!workspace.exists) workspace.record.add({ type: 'system', data: FOLDER_GONE });
        return own ?? { changed: await project.store.changedPaths(before, workspace.tree), revertToken: null };
      },
    };
  }
}
