import { readHistory, writeHistory } from '../../cohort/history.ts';
import { historyFile } from '../../cohort/race-files.ts';
import type { RaceLane } from '../../cohort/state/race-state.ts';
import { type Driver, NOT_DELIVERED, queuedNote, type SavedConversation } from '../../events/driver.ts';
import { endOfUnworkedTurn } from '../../events/end-of-turn.ts';
import { describeError } from '../../events/errors.ts';
import type { LaneEvent, LaneEventBody } from '../../events/lane-event.ts';
import type { LaneState } from '../../events/lane-state.ts';
import { resultWithoutWorker, stamp, type TurnResult } from '../../events/loop-event.ts';
import type { Slots } from '../../process/slots.ts';
import type { RaceContext } from '../race/context.ts';
import { briefed } from './briefing.ts';
import { type CommandTask, taskFor } from './command-task.ts';
import { costLeft } from './cost-left.ts';
import { FileWatch } from './file-watch.ts';
import { runTurn, stopReason } from './turn.ts';
import { attachmentsOf, joinMessages, promptFor, type UserMessage } from './user-message.ts';
import type { LaneWorker } from './worker.ts';
import type { TurnWorkspace, Workspace } from './workspace.ts';

const HISTORY_SAVE_MS = 500;

/** Runs the turns of one lane. All that is known of the lane is in the race's state; this holds only what is alive. */
export class Lane<Folder extends TurnWorkspace = Workspace> {
  readonly id: string;
  readonly workspace: Folder;
  readonly #context: RaceContext;
  #worker: LaneWorker | null = null;
  #driver: Driver | null = null;
  /** What the user has sent and no turn has taken yet. */
  #inbox: UserMessage[] = [];
  #stop = new AbortController();
  #working: Promise<void> | null = null;
  #historyTimer: NodeJS.Timeout | undefined;
  #savedHistory: Driver['history'];

  constructor(context: RaceContext, workspace: Folder) {
    this.id = workspace.lane;
    this.workspace = workspace;
    this.#context = context;
  }

  get recorded(): RaceLane {
    return this.#context.record.lane(this.id);
  }

  get state(): LaneState {
    return this.recorded.state;
  }

  /** Null until a command needs it, since reading or landing a result takes no key and no agent. */
  get worker(): LaneWorker | null {
    return this.#worker;
  }

  get hasTask(): boolean {
    return this.#inbox.length > 0;
  }

  /** The lane must be idle. */
  async useWorker(worker: LaneWorker): Promise<void> {
    await this.#releaseDriver();
    this.#worker = worker;
  }

  /** What the user should know before this lane is sent the task. */
  warningsFor(text: string): string[] {
    const { caveat } = this.#taskFor(text);
    return caveat ? [`lane ${this.id} (${this.recorded.label}) ${caveat}`] : [];
  }

  /** Passes a message to the running turn, or keeps it for the next. */
  accept(message: UserMessage, as: 'steer' | 'follow_up'): void {
    const driver = this.state.open && !this.#stop.signal.aborted && this.#driver;
    if (!driver) {
      if (this.#stop.signal.aborted) this.#stop = new AbortController();
      this.#inbox.push(message);
      return;
    }
    // An external agent takes a message only as a steer or as a turn of its own.
    if (as === 'follow_up' && this.#worker?.plan?.kind === 'external') {
      this.#inbox.push(message);
      this.#add({ type: 'system', data: queuedNote(message.text) });
      return;
    }
    this.#add({ type: 'message', data: { text: message.text, as, ...attachmentsOf(message) } });
    const { prompt, images } = this.#promptFor(message);
    const deliver = (as === 'follow_up' && driver.queueFollowUp) || driver.steer;
    if (deliver) deliver.call(driver, prompt, images);
    else this.#add({ type: 'system', data: NOT_DELIVERED });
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

  /** Starts the worker's conversation afresh. Its files stay. */
  clear(): void {
    if (this.state.turns === 0) return;
    this.#driver?.clear?.();
    this.#saveHistory([]);
    this.#add({ type: 'cleared', data: null });
  }

  async close(): Promise<void> {
    await this.#releaseDriver();
    await this.workspace.close();
  }

  async #takeTurn(slots: Slots): Promise<void> {
    const { signal } = this.#stop;
    let task = joinMessages(this.#inbox.splice(0));
    try {
      if (slots.full) this.#add({ type: 'waiting', data: { on: 'queue', task: task.text } });
      await slots.use(signal, async () => {
        const doing = this.recorded.ready ? 'getting ready' : 'copying the project and its dependencies';
        this.#add({ type: 'waiting', data: { on: 'setup', task: task.text, doing } });
        await this.workspace.prepare(signal);
        const driver = await this.#readyDriver();
        // What came while the lane waited joins its task, unless the user had stopped that task.
        if (!signal.aborted) task = joinMessages([task, ...this.#inbox.splice(0)]);
        await this.#run(driver, task, signal);
      });
    } catch (error) {
      if (this.state.liveness === 'running') this.#add({ type: 'error', data: describeError(error) });
      const failure = { ...resultWithoutWorker('error', describeError(error)), setupFailed: true };
      this.#endUnworked(task, signal.aborted ? resultWithoutWorker(stopReason(signal), null) : failure);
    }
  }

  #endUnworked(message: UserMessage, result: TurnResult): void {
    const { turns, liveness } = this.state;
    const start = { task: message.text, ...attachmentsOf(message) };
    for (const body of endOfUnworkedTurn(this.state, start, result)) {
      this.#context.record.addFromLane(this.id, stamp(body, liveness === 'running' ? turns : turns + 1));
    }
  }

  async #readyDriver(): Promise<Driver> {
    if (!this.#worker) throw new Error(`lane ${this.id} was given a task before it had a worker`);
    this.#driver ??= await this.#worker.open(this.workspace, () => this.#savedConversation());
    this.#noteTools(this.#driver);
    return this.#driver;
  }

  async #releaseDriver(): Promise<void> {
    const driver = this.#driver;
    this.#driver = null;
    if (driver) await this.#worker?.release(driver);
  }

  #savedConversation(): SavedConversation | null {
    const { record } = this.#context;
    const { worker, workers, state } = this.recorded;
    if (!workers.some(({ key }) => key === worker)) return null;
    try {
      return { history: readHistory(historyFile(record.dir, this.recorded), record.masker), session: state.session };
    } catch (error) {
      record.warn(`lane ${this.id} goes on without its earlier conversation: ${describeError(error)}`);
      return { history: [], session: state.session };
    }
  }

  async #run(driver: Driver, message: UserMessage, signal: AbortSignal): Promise<void> {
    const { workspace } = this;
    const watch = new FileWatch(workspace.path, () => workspace.captureWork());
    let hasSaved = false;
    const record = (event: LaneEvent): void => {
      if (event.type === 'tool_result') watch.poke();
      if (event.type === 'result') {
        watch.close();
        this.#saveHistory(driver.history ?? event.data.messages);
      } else if (event.type === 'stream_start' && !hasSaved) {
        // The task is in the history now, so a kill from here on leaves the model something to continue.
        hasSaved = true;
        this.#saveHistory(driver.history);
      } else if (event.type !== 'turn_end' && driver.history !== this.#savedHistory) {
        this.#historyTimer ??= setTimeout(() => this.#saveHistory(driver.history), HISTORY_SAVE_MS);
      }
      if (event.type === 'session') this.#noteTools(driver);
      this.#context.record.addFromLane(this.id, this.#asRecorded(event));
    };
    try {
      const { prompt, images } = this.#promptFor(message);
      await runTurn({
        ...{ driver, record, signal, ...attachmentsOf(message) },
        folder: workspace,
        task: message.text,
        prompt: briefed(this.recorded, prompt),
        extras: { images, costLimit: costLeft(this.#context.record.state, this.recorded) },
        turn: this.state.turns + 1,
      });
    } finally {
      watch.close();
    }
  }

  #promptFor(message: UserMessage): ReturnType<typeof promptFor> {
    return promptFor({ ...message, text: this.#taskFor(message.text).prompt }, this.#context.record.dir);
  }

  #taskFor(text: string): CommandTask {
    return taskFor(this.#worker?.plan ?? null, text, this.#context.project);
  }

  #asRecorded(event: LaneEvent): LaneEvent {
    // The history has its own file; in the journal it would be repeated on every turn.
    if (event.type === 'result') return { ...event, data: { ...event.data, messages: [] } };
    if (event.type !== 'turn_end' || !event.data) return event;
    return { ...event, data: { ...event.data, ...this.#worker?.receiptFields } };
  }

  #noteTools({ tools = [] }: Driver): void {
    if (tools.join() === this.recorded.tools.join()) return;
    this.#context.record.add({ type: 'lane_configured', data: { id: this.id, tools: [...tools] } });
  }

  #saveHistory(history: Driver['history']): void {
    const { record } = this.#context;
    clearTimeout(this.#historyTimer);
    this.#historyTimer = undefined;
    try {
      if (history) writeHistory(historyFile(record.dir, this.recorded), history, record.masker);
      this.#savedHistory = history;
    } catch (error) {
      record.onWriteError(error);
    }
  }

  #add(body: LaneEventBody): void {
    this.#context.record.addToLane(this.id, body);
  }
}
