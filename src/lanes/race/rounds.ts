import { earlyStop } from '../../cohort/state/early-stop.ts';
import type { Phase } from '../../cohort/state/race-event.ts';
import { isInPlace, pinOwnerOf } from '../../cohort/state/race-state.ts';
import { describeError, RefusedError } from '../../events/errors.ts';
import { Slots } from '../../process/slots.ts';
import type { Base } from '../../workspace/base.ts';
import { recover } from '../../workspace/undo.ts';
import type { Lane } from '../lane/lane.ts';
import { savedTree, type Workspaces } from '../lane/workspace.ts';
import { checkTurn } from '../results/check-turn.ts';
import { Checks } from '../results/checks.ts';
import { hideTests } from '../results/hidden-tests.ts';
import type { RaceContext } from './context.ts';
import type { StopReason } from './owners.ts';

export class ClosedError extends RefusedError {
  constructor() {
    super('the race was closed before it took that command');
  }
}

export interface RoundHooks {
  /** Called once a round is sure to start. If it throws, the round does not. */
  onStart(): Promise<void>;
  /** Called once the results of the lanes' turns have their verdict. */
  afterTurns(signal: AbortSignal): Promise<void>;
  onEnd(): void;
}

type RoundWork = (signal: AbortSignal) => Promise<void>;

/** Takes a race through its phases: the snapshot, the lanes' turns, and the checks once the last turn has ended. */
export class Rounds {
  readonly #context: RaceContext;
  readonly #workspaces: Workspaces;
  readonly #lanes: readonly Lane[];
  readonly #hooks: RoundHooks;
  readonly #turns = new Set<Promise<void>>();
  #slots = new Slots(Infinity);
  #checks: Checks | null = null;
  /** One for the whole round, so that a cancel holds whichever phase it comes in. */
  #stop = new AbortController();
  #skip = new AbortController();
  #stopTry = new AbortController();
  #round: Promise<unknown> = Promise.resolve();
  /** The lane whose closing snapshot ended the round, so that its folder needs no other. */
  #lastToEnd: Lane | null = null;
  /** In the user's own folder, the base takes in their edits from one round to the next. */
  #checkedBase: Base | null = null;
  /** How many tasks the race may have while a lane's proof still counts. */
  #provableTasks = 1;
  #hasNextRound = false;
  #closedFor: StopReason | undefined;

  constructor(context: RaceContext, workspaces: Workspaces, lanes: readonly Lane[], hooks: RoundHooks) {
    this.#context = context;
    this.#workspaces = workspaces;
    this.#lanes = lanes;
    this.#hooks = hooks;
  }

  /** Throws a UsageError if the race's settings give no usable check. */
  get checks(): Checks {
    this.#checks ??= new Checks(this.#context, this.#workspaces.dependencies);
    return this.#checks;
  }

  /** Makes every check run again, with the settings and the user's dependencies as they are now. Throws as `checks` does. */
  async renewChecks(): Promise<void> {
    const old = this.#checks;
    this.#checks = new Checks(this.#context, this.#workspaces.dependencies);
    await old?.close();
    await this.#workspaces.dependencies?.remove();
  }

  /**
   * Has `assign` give the lanes their tasks, in the running round or in a new one, and resolves once they are at work.
   * `task` is null for a round that only checks. If this throws, `assign` was not called.
   */
  async start(task: string | null, assign: () => void = () => {}): Promise<void> {
    if (this.#closedFor) throw new ClosedError();
    if (this.#phase === 'running') {
      if (this.#stop.signal.aborted) this.#stop = new AbortController();
      assign();
      return this.#startLanes();
    }
    await this.#begin(task, async () => {
      await this.#work(assign);
      // A task that came after a cancel has given the round a new signal.
      const signal = this.#checkSignal;
      await this.#check(signal);
      if (task !== null && !signal.aborted) await this.#hooks.afterTurns(signal);
    });
  }

  /** Starts a round with no turn, in which `work` has a verdict to go on. A verdict that still holds is not made again. */
  startOnVerdict(work: RoundWork): Promise<void> {
    return this.#begin(null, async (signal) => {
      const { all } = this.#workspaces;
      this.#enter('checking');
      for (const workspace of all) await workspace.captureEdits();
      if (!this.#context.record.state.verdict) await this.checks.conclude(all, signal);
      await work(signal);
    });
  }

  /** Runs `work` beside whatever round there is. A cancel stops it too. */
  async runTry<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    if (this.#closedFor) throw new ClosedError();
    const { signal } = this.#stopTry;
    return work(signal).catch((error) => {
      throw signal.aborted ? new RefusedError('the command was cancelled') : error;
    });
  }

  cancelTry(): void {
    this.#stopTry.abort();
    this.#stopTry = new AbortController();
  }

  async #begin(task: string | null, work: RoundWork): Promise<void> {
    if (this.#closedFor) throw new ClosedError();
    // The checks of the round before are out of date, and the race does not go idle in between.
    this.#hasNextRound = true;
    this.#stop.abort();
    await this.#round;
    [this.#hasNextRound, this.#stop, this.#skip] = [false, new AbortController(), new AbortController()];
    if (this.#closedFor) this.#stop.abort();
    const preparing = this.#prepare(task);
    this.#round = preparing.then(
      (endRound) => this.#finish(work, endRound),
      () => this.#end(),
    );
    await preparing;
  }

  /** Stops the turns and the checks. What the lanes have done is kept. */
  cancel(reason: StopReason = 'cancelled'): void {
    this.#stop.abort();
    this.cancelTry();
    for (const lane of this.#lanes) lane.stop(reason);
  }

  /** Cancels the lanes that still work, if another is proven. Says whether it did. */
  stopOthers(): boolean {
    const { record } = this.#context;
    const stop = earlyStop(record.state);
    if (!stop) return false;
    for (const lane of this.#lanes.filter(({ id }) => stop.others.some((other) => other.id === id))) {
      record.addToLane(lane.id, { type: 'system', data: `stopped, because ${stop.reason}; its work is kept` });
      lane.stop('cancelled');
    }
    return true;
  }

  /** Ends the round's checks, and starts no more. The turns go on. */
  skipChecks(): void {
    this.#context.record.add({ type: 'checks_skipped', data: null });
    this.#skip.abort();
  }

  async close(reason: StopReason): Promise<void> {
    this.#closedFor = reason;
    this.cancel(reason);
    while (this.#phase !== 'idle') await this.#round;
    await this.#checks?.close();
    await this.#workspaces.dependencies?.remove();
  }

  get #phase(): Phase {
    return this.#context.record.state.phase;
  }

  get #checkSignal(): AbortSignal {
    return AbortSignal.any([this.#stop.signal, this.#skip.signal]);
  }

  /** Snapshots the user's files. The first snapshot is the base; in a conversation every one is. */
  async #prepare(task: string | null): Promise<() => Promise<string | null>> {
    const { record, project } = this.#context;
    const isFirst = !record.state.base;
    this.#enter('preparing');
    const recovered = await recover(project);
    if (recovered) record.add({ type: 'notice', data: recovered });
    if (isFirst) await this.#workspaces.assertUsable();
    const usersFiles = await project.snapshot();
    const endRound = await this.#workspaces.beginRound(task, usersFiles);
    try {
      if (isFirst || record.state.kind === 'conversation') await this.#setBase(usersFiles);
      await this.#hooks.onStart();
      return endRound;
    } catch (error) {
      await endRound();
      throw error;
    }
  }

  async #setBase(usersFiles: Base): Promise<void> {
    const { record, project } = this.#context;
    const base = await hideTests(this.#context, usersFiles);
    await project.store.pin(pinOwnerOf(record.state), 'base', base.tree);
    record.add({ type: 'base', data: base });
  }

  async #finish(work: RoundWork, endRound: () => Promise<string | null>): Promise<void> {
    const { record } = this.#context;
    await work(this.#checkSignal).catch((error) => {
      if (!this.#checkSignal.aborted) record.warn(describeError(error));
    });
    const warning = await endRound().catch(describeError);
    if (warning) record.warn(warning);
    this.#end();
  }

  async #work(assign: () => void): Promise<void> {
    const { record } = this.#context;
    this.#slots = new Slots(record.state.settings.laneCap ?? Infinity);
    this.#lastToEnd = null;
    // A lane that did an earlier task passes the same tests, whatever it makes of this one.
    const { verdict, tasks } = record.state;
    this.#provableTasks = verdict?.verdict === 'none_passed' ? tasks.length + 1 : 1;
    assign();
    if (this.#stop.signal.aborted) this.cancel(this.#closedFor);
    this.#enter('running');
    this.#startLanes();
    // A turn in the user's own folder may only answer a question, which calls for no check.
    if (!isInPlace(record.state)) this.checks.startOnBase(this.#workspaces.all, this.#checkSignal);
    while (this.#turns.size > 0) await Promise.all(this.#turns);
    this.#enter('checking');
  }

  #startLanes(): void {
    for (const lane of this.#lanes.filter(({ hasTask }) => hasTask)) {
      const turn = lane.work(this.#slots).then(() => {
        this.#turns.delete(turn);
        this.#lastToEnd = lane;
        if (this.#turns.size === 0) return;
        this.checks.startOnEnded(lane.workspace, this.#workspaces.all, this.#checkSignal);
        // Any fault is for the verdict's own checks to report.
        this.#prove(lane).catch(() => {});
      });
      this.#turns.add(turn);
    }
  }

  async #prove({ id, workspace }: Lane): Promise<void> {
    const { record } = this.#context;
    const [signal, result] = [this.#checkSignal, savedTree(this.#context, id)];
    const isProvable = (): boolean => record.state.tasks.length <= this.#provableTasks && !signal.aborted;
    const by = isProvable() && (await this.checks.prove(workspace, signal));
    if (!by || !isProvable()) return;
    record.add({ type: 'lane_proven', data: { id, result, by } });
    if (record.state.settings.stopWhenProven) this.stopOthers();
  }

  async #check(signal: AbortSignal): Promise<void> {
    const { all } = this.#workspaces;
    if (this.#context.record.state.kind === 'conversation') {
      for (const workspace of all) await checkTurn(this.#context, workspace, signal);
      return;
    }
    this.#stop.signal.throwIfAborted();
    await Promise.all(all.map((workspace) => workspace !== this.#lastToEnd?.workspace && workspace.captureEdits()));
    const { state } = this.#context.record;
    if (isInPlace(state) && this.#checkedBase && this.#checkedBase !== state.base) await this.renewChecks();
    this.#checkedBase = state.base;
    if (!this.#workspaces.needVerdict()) return;
    await this.checks.conclude(all, signal).catch(async (error) => {
      if (!this.#skip.signal.aborted || this.#stop.signal.aborted) throw error;
      if (!this.#context.record.state.verdict) await this.checks.concludeSkipped(all);
    });
  }

  #end(): void {
    if (this.#hasNextRound) return;
    this.#enter('idle');
    this.#hooks.onEnd();
  }

  #enter(phase: Phase): void {
    this.#context.record.add({ type: 'phase', data: phase });
  }
}
