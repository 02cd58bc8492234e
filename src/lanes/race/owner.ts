import { mkdirSync } from 'node:fs';
import { noteInterruption } from '../../cohort/interrupted.ts';
import { lockFolder } from '../../cohort/race-files.ts';
import type { RaceRecord } from '../../cohort/race-record.ts';
import { isInPlace } from '../../cohort/state/race-state.ts';
import { interruptionEvents, projectEvents } from '../../cohort/unrecorded.ts';
import { describeError, RefusedError } from '../../events/errors.ts';
import { isBusy } from '../../events/lane-state.ts';
import { Slots } from '../../process/slots.ts';
import type { Config } from '../../profiles/config/config.ts';
import { type Lock, tryLock } from '../../workspace/lock.ts';
import { Examiner } from '../examiner/examiner.ts';
import { inPlaceWorkspaces } from '../lane/in-place-workspace.ts';
import { isolatedWorkspaces } from '../lane/isolated-workspace.ts';
import { Lane } from '../lane/lane.ts';
import type { ReadyFolders } from '../lane/ready-folders.ts';
import { Retention } from '../results/retention.ts';
import { Budgets } from './budgets.ts';
import type { OwnerCommand } from './command.ts';
import { openContext, type RaceContext } from './context.ts';
import { type HandledCommand, handleCommand, type OwnedRace } from './handle-command.ts';
import type { DriverFactory } from './options.ts';
import { type LocalOwner, localOwners, type StopReason } from './owners.ts';
import { ClosedError, Rounds } from './rounds.ts';
import { Silences } from './silences.ts';
import { type Delivery, listenForCommands } from './socket.ts';

export interface OwnerOptions {
  /** Gives the storage root and the environment. The project's own settings are read from its folder. */
  config: Config;
  drivers?: Record<string, DriverFactory>;
  /** The owner uses these or gives them up. */
  readyFolders?: ReadyFolders;
}

/** Each of these acts on the race as the one before it left it. */
const IN_ORDER = new Set<OwnerCommand['type']>([
  'send',
  'retry',
  'recheck',
  'fork',
  'comment',
  'send_comments',
  'resolve',
  'preflight',
  'relocate',
  'examine',
  'judge',
  'keep_probe',
  'adopt_probes',
]);

/** The one holder of a race's lock. It carries out commands, and gives the race up when nothing needs it any more. */
export class RaceOwner implements LocalOwner {
  readonly record: RaceRecord;
  closing: Promise<void> | null = null;
  readonly #race: OwnedRace;
  readonly #listeners = new Set<() => void>();
  readonly #queue = new Slots(1);
  readonly #commands = new Set<Promise<unknown>>();
  #lock: Lock | null;
  #socket: Promise<() => Promise<void>> | undefined;
  #keepers = 0;
  #viewers = 0;
  #retention: Retention | undefined;
  /** On a full disk every write fails, and the user hears of it once a round. */
  #toldOfWriteError = false;

  /** A new race has no lock yet. Its first round takes one, and puts the race on disk. */
  constructor(context: RaceContext, lock: Lock | null, drivers: OwnerOptions['drivers'] = {}) {
    const { record } = context;
    const workspaces = isInPlace(record.state) ? inPlaceWorkspaces(context) : isolatedWorkspaces(context);
    const lanes = workspaces.all.map((workspace) => new Lane(context, workspace));
    const examiner = new Examiner(context, workspaces, drivers);
    const budgets = new Budgets(record, [...lanes, examiner.lane]);
    const silences = new Silences(record);
    const rounds = new Rounds(context, workspaces, lanes, {
      afterTurns: (signal) => examiner.examineIfOpen(rounds.checks, signal),
      onStart: () => this.#beginRound(),
      onEnd: () => this.#closeIfUnused().catch(() => {}),
    });
    this.record = record;
    this.#race = { context, workspaces, lanes, rounds, budgets, examiner, drivers };
    this.#lock = lock;
    record.onEvent = (event) => {
      budgets.observe(event);
      silences.observe(event);
      for (const listener of this.#listeners) listener();
    };
    record.onWriteError = (error) => this.#stopForWriteError(error);
    localOwners.set(record.dir, this);
  }

  /** Takes over a stored race, and records what a crash of its last owner left unsaid. */
  static async open(dir: string, lock: Lock, { config, drivers, readyFolders }: OwnerOptions): Promise<RaceOwner> {
    let owner: RaceOwner | undefined;
    try {
      owner = new RaceOwner({ ...(await openContext(dir, config)), readyFolders }, lock, drivers);
      await owner.#recover();
      return owner;
    } catch (error) {
      await (owner?.close() ?? lock.release());
      throw error;
    }
  }

  /** Null if the owner is closing. The sender then looks for the next one. */
  async send(command: OwnerCommand): Promise<Delivery> {
    if (command.type === 'stop') {
      const wasBusy = this.record.state.phase !== 'idle';
      await this.close();
      return { reply: { wasBusy } };
    }
    if (this.closing) return null;
    const work = this.#carryOut(command);
    this.#commands.add(work);
    try {
      return { reply: await work };
    } finally {
      this.#commands.delete(work);
      await this.#closeIfUnused();
    }
  }

  /** Keeps the race, its agents and its lanes' folders between rounds. Gives the way to take that back. */
  keep(): () => Promise<void> {
    this.#keepers++;
    if (this.#lock) this.listening().catch(() => {});
    let isKept = true;
    return () => {
      if (isKept) this.#keepers--;
      isKept = false;
      return this.#closeIfUnused();
    };
  }

  /** Some screen in another process shows the race. */
  get hasViewers(): boolean {
    return this.#viewers > 0;
  }

  /** Resolves once other processes can send commands. */
  async listening(): Promise<void> {
    const { record, config } = this.#race.context;
    this.#socket ??= listenForCommands(config.storageRoot, record.dir, {
      send: (command) => this.send(command),
      attach: () => this.#attach(),
    });
    await this.#socket;
  }

  /** Puts a new race on disk. */
  async store(): Promise<void> {
    if (this.#lock) return;
    const { dir, state } = this.record;
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    this.#lock = await tryLock(lockFolder(dir));
    if (!this.#lock) throw new RefusedError(`${state.id} was started in another Chimera at the same moment`);
    this.record.store();
  }

  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  close(reason: StopReason = 'cancelled'): Promise<void> {
    this.closing ??= this.#close(reason);
    return this.closing;
  }

  async #carryOut(command: HandledCommand): Promise<unknown> {
    const handle = (): Promise<unknown> => {
      if (this.closing) throw new ClosedError();
      this.#recordProjectEvents();
      return handleCommand(this.#race, command);
    };
    if (IN_ORDER.has(command.type)) return this.#queue.use(undefined, handle);
    // A cancel acts at once, and again behind a task that was sent before it and has not started yet.
    if (command.type === 'cancel' && this.#queue.full) this.#queue.use(undefined, handle).catch(() => {});
    return handle();
  }

  async #recover(): Promise<void> {
    const { record } = this;
    this.#recordProjectEvents();
    const cutShort = this.#race.lanes.filter(({ state }) => isBusy(state));
    const ends = interruptionEvents(record.state);
    for (const { workspace } of cutShort) await workspace.captureWork();
    for (const event of ends) record.append(event);
  }

  #recordProjectEvents(): void {
    const { record, config } = this.#race.context;
    for (const event of projectEvents(record.state, record.dir, config.storageRoot)) record.append(event);
  }

  async #beginRound(): Promise<void> {
    this.#toldOfWriteError = false;
    await this.store();
    if (this.record.state.kind === 'race') this.#retention ??= new Retention(this.#race.context.config);
    this.record.journal.flush();
    this.record.assertSaved();
    // A race runs without its socket too. Other processes can then watch it, but not steer it.
    await this.listening().catch(() => {});
  }

  #attach(): () => void {
    const release = this.keep();
    this.record.journal.isWatched = ++this.#viewers > 0;
    return () => {
      this.record.journal.isWatched = --this.#viewers > 0;
      release().catch(() => {});
    };
  }

  #stopForWriteError(error: unknown): void {
    if (this.#toldOfWriteError) return;
    this.#toldOfWriteError = true;
    // Not from inside the event whose write has failed.
    queueMicrotask(() => {
      this.record.warn(
        `the ${this.record.state.kind} was stopped, because it cannot be saved: ${describeError(error)}`,
      );
      this.#race.rounds.cancel();
    });
  }

  async #closeIfUnused(): Promise<void> {
    if (this.#keepers === 0 && this.#commands.size === 0 && this.record.state.phase === 'idle') await this.close();
  }

  async #close(reason: StopReason): Promise<void> {
    const { context, lanes, rounds } = this.#race;
    const { record, config } = context;
    try {
      if (reason === 'interrupted' && record.state.phase !== 'idle')
        noteInterruption(config.storageRoot, record.state.id);
      await rounds.close(reason);
      await Promise.allSettled(this.#commands);
      await (await this.#socket?.catch(() => null))?.();
      for (const outcome of await Promise.allSettled(lanes.map((lane) => lane.close()))) {
        if (outcome.status === 'rejected') record.warn(`a lane's folder was kept: ${describeError(outcome.reason)}`);
      }
      await context.readyFolders?.discard().catch((error) => record.warn(describeError(error)));
      await this.#retention?.finish().catch((error) => record.warn(describeError(error)));
    } finally {
      record.journal.flush();
      await this.#lock?.release();
      localOwners.delete(record.dir);
      for (const listener of this.#listeners) listener();
    }
  }
}
