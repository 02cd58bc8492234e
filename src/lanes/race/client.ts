import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readHistory } from '../../cohort/history.ts';
import type { Tail } from '../../cohort/journal/tail.ts';
import { historyFile, lanesDir, lockFolder } from '../../cohort/race-files.ts';
import { findLane } from '../../cohort/state/find-lane.ts';
import type { RaceEvent } from '../../cohort/state/race-event.ts';
import { isInPlace, lanesAndExaminer, type RaceState } from '../../cohort/state/race-state.ts';
import { refusalOf, UsageError } from '../../events/errors.ts';
import type { Message } from '../../events/message.ts';
import { Masker } from '../../process/masker.ts';
import { Slots } from '../../process/slots.ts';
import type { Config } from '../../profiles/config/config.ts';
import { typedPath } from '../../profiles/config/paths.ts';
import { isHeld } from '../../workspace/lock.ts';
import { endKeptAgents } from '../lane/conversation-worker.ts';
import { Diffs } from '../results/diffs.ts';
import { landLane } from '../results/landing.ts';
import { assertCommitFound, isAtItsProject } from '../results/relocate.ts';
import { removeRace } from '../results/removal.ts';
import { type Report, reportOf } from '../results/report.ts';
import { takeBack } from '../results/take-back.ts';
import type { CommandOf, OwnerCommand, RaceCommand, ReplyTo } from './command.ts';
import { configFor, openProject, type RaceContext, type RaceProject } from './context.ts';
import { RaceFollower } from './follower.ts';
import { newRace, planAgain } from './new-race.ts';
import { type OwnerOptions, RaceOwner } from './owner.ts';
import { localOwners, type StopReason } from './owners.ts';
import type { Lifetime } from './process/messages.ts';
import { RaceProcess } from './process/race-process.ts';
import { claimRace, sendToOwner, untilReleased } from './reach-owner.ts';
import { ClosedError } from './rounds.ts';

export interface ClientOptions extends OwnerOptions {
  /** The race's project, if that has moved or the race came from elsewhere. */
  workdir?: string;
}

/** These need the race's project to be on this machine. */
const NEEDS_PROJECT = new Set<RaceCommand['type']>([
  'send',
  'retry',
  'recheck',
  'fork',
  'examine',
  'judge',
  'try',
  'keep_probe',
  'adopt_probes',
  'preflight',
  'configure',
  'land',
  'comment',
  'send_comments',
  'resolve',
  'race_again',
]);

/** These leave nothing running once they are answered, so they need no process of the race's own. */
const STARTS_NO_WORK = new Set<RaceCommand['type']>([
  ...(['cancel', 'stop', 'clear', 'set_budget', 'configure', 'answer', 'open_folder'] as const),
  ...(['preflight', 'relocate', 'refresh', 'land', 'undo', 'redo', 'race_again'] as const),
  ...(['comment', 'remove_comment', 'try', 'cancel_try', 'stop_others', 'skip_checks'] as const),
]);

/**
 * All that a view has of a race: its state, its events, and a way to send it commands. The race may be running in
 * this process or in another, or be only on disk. A view cannot tell which.
 */
export class RaceClient {
  readonly dir: string;
  readonly config: Config;
  readonly masker: Masker;
  readonly diffs: Diffs;
  readonly #options: ClientOptions;
  readonly #follower: RaceFollower;
  /** Commands set out in the order in which they were sent, so that a cancel cannot pass the task before it. */
  readonly #inOrder = new Slots(1);
  #release: (() => Promise<void>) | null = null;
  #located: { source: string; opening: Promise<RaceProject> } | null = null;
  #process: RaceProcess | null = null;
  #isNew = false;
  #isRelocated = false;
  #closing: Promise<void> | null = null;

  private constructor(dir: string, options: ClientOptions, follower: RaceFollower) {
    this.dir = dir;
    this.config = options.config;
    this.masker = new Masker(options.config);
    this.diffs = new Diffs(this, (needsBase) => this.#project(needsBase));
    this.#options = options;
    this.#follower = follower;
  }

  /** A race that is so far only in memory. This process owns it until `leave` or `close`. */
  static async ofNewRace(context: RaceContext, drivers?: OwnerOptions['drivers']): Promise<RaceClient> {
    const { record, config } = context;
    const release = new RaceOwner(context, null, drivers).keep();
    const client = new RaceClient(record.dir, { config, drivers }, await RaceFollower.open(record.dir, config));
    client.#release = release;
    client.#isNew = client.#isRelocated = true;
    return client;
  }

  /**
   * A stored race. That takes no lock and writes nothing, unless the race has no owner and its files are behind:
   * after a crash or damage, or with a lane's folder that the user may have edited.
   */
  static async open(dir: string, options: ClientOptions): Promise<RaceClient> {
    const follower = await RaceFollower.open(dir, options.config);
    const client = new RaceClient(dir, { ...options, config: configFor(follower.state, options.config) }, follower);
    if (client.#follower.isBehind || client.#hasFolders) await client.#refreshIfUnowned();
    return client;
  }

  get state(): RaceState {
    return this.#follower.state;
  }

  /** A lane or a check is running. */
  get isBusy(): boolean {
    return this.state.phase !== 'idle';
  }

  /** What runs of the race would end with this process. */
  get isTethered(): boolean {
    return this.#process?.isTethered || this.#release !== null;
  }

  /** Brings `state` up to date, with the work that this client has asked for and that may still be starting. */
  async catchUp(): Promise<void> {
    await this.#inOrder.use(undefined, async () => this.#process?.answered);
    await this.#follower.catchUp();
  }

  report(): Report {
    return reportOf(this.state, this.dir);
  }

  /**
   * The events after the one numbered `after`, in batches, until `signal` aborts. `state` is at least as new as each
   * batch, and an empty one says that there is nothing more for now. A slow reader holds nothing up.
   */
  async *subscribe(after: number, signal: AbortSignal): AsyncGenerator<RaceEvent[]> {
    for await (const events of this.#follower.subscribe(after, signal)) {
      if (this.isBusy && !this.#follower.owner) void this.#process?.attachIfShown();
      yield events;
      if (events.length === 0 && this.#follower.isAbandoned) await this.#refreshIfUnowned();
    }
  }

  /** Calls `listener` with each event from now on. The function that it gives ends that, after the last of them. */
  listen(listener: (event: RaceEvent) => void, after = this.state.seq): () => Promise<void> {
    const stop = new AbortController();
    const listening = (async () => {
      for await (const events of this.subscribe(after, stop.signal)) for (const event of events) listener(event);
    })();
    listening.catch(() => {});
    return () => {
      stop.abort();
      return listening;
    };
  }

  /** For a screen: where in a long journal to start listening, and each lane's latest events before that. */
  tail(): Tail {
    return this.#follower.tail();
  }

  /** Every event so far; with `lane`, that lane's alone. */
  history(lane?: string): AsyncGenerator<RaceEvent> {
    return this.#follower.history(lane && findLane(lanesAndExaminer(this.state), lane).id);
  }

  /** What a lane's worker remembers, with secrets masked. A damaged history is an empty one. */
  messages(lane: string, worker = findLane(lanesAndExaminer(this.state), lane).worker): Message[] {
    try {
      return readHistory(historyFile(this.dir, { id: lane, worker }));
    } catch {
      return [];
    }
  }

  /** Where a lane's worker starts. */
  workdirOf(lane: string): string {
    const { id, source, subdir } = this.state;
    return join(isInPlace(this.state) ? source : join(lanesDir(this.config.storageRoot, id), lane), subdir);
  }

  /** The user's files, as a task would name them: from the folder that the race was started in. */
  async projectFiles(): Promise<string[]> {
    const { project } = await this.#project();
    const prefix = project.subdir && `${project.subdir}/`;
    return (await project.list()).files
      .filter((path) => path.startsWith(prefix))
      .map((path) => path.slice(prefix.length));
  }

  /** Resolves once the race has the command and `state` shows it. A turn then goes on; `idle` waits for that. */
  async send<Command extends RaceCommand>(command: Command): Promise<ReplyTo<Command['type']>> {
    try {
      return (await this.#carryOut(command)) as ReplyTo<Command['type']>;
    } finally {
      await this.#follower.catchUp();
    }
  }

  /** The command `race_again`, for a view that will show the new race. That runs where this one's work would. */
  async raceAgain({ text, attachments }: Omit<CommandOf<'race_again'>, 'type'>): Promise<RaceClient> {
    if (this.state.kind !== 'race') throw new UsageError('only a race can be run again');
    const context = newRace(await this.#project(), planAgain(this.state));
    const next = await RaceClient.ofNewRace(context, this.#options.drivers);
    if (this.#process) next.useOwnProcess(this.#process.lifetime);
    await next.send({ type: 'send', text, attachments }).catch(async (error) => {
      await next.close();
      throw error;
    });
    return next;
  }

  /** Resolves when no lane and no check is running. */
  async idle(): Promise<void> {
    for await (const _events of this.subscribe(this.state.seq, new AbortController().signal)) {
      if (this.state.phase === 'idle') break;
    }
    await this.#follower.owner?.closing;
    await untilReleased(this.dir, this.config.storageRoot);
  }

  /** Has this process run the race, on its keys and agents, until `leave` or `close`. Refuses if another does. */
  async claim(): Promise<void> {
    if (!this.state.base) await this.#relocate();
    this.#release ??= (await claimRace(this.dir, this.#options)).release;
  }

  /**
   * From now on, work that this client starts runs in a process of its own, with this process's environment. That
   * process ends when the race is idle and on no screen.
   */
  useOwnProcess(lifetime: Lifetime): this {
    this.#process ??= new RaceProcess(this.dir, this.config, lifetime);
    return this;
  }

  /** For a screen on which the first task is being typed: makes the lanes' folders now. Unused, they go again. */
  expectTask(): void {
    const isWaiting = this.#isNew && this.#release !== null && !this.state.base && !isInPlace(this.state);
    if (isWaiting && this.#process?.lifetime === 'tethered') this.#process.standBy(this.state);
  }

  /** Says whether the race is on a screen. If it is, its process stays between rounds and sends no notification. */
  async setShown(isShown: boolean): Promise<void> {
    await this.#process?.setShown(isShown);
  }

  /** Not while a round runs in this process, as one does that the browser has started in a race claimed here. */
  get canDetach(): boolean {
    return this.#process !== null && !(this.isBusy && this.#follower.owner);
  }

  /** Lets the work that is running outlive this process. */
  async detach(): Promise<void> {
    await this.#inOrder.use(undefined, async () => this.#process?.detach());
  }

  /** Lets the race go. A round that is running goes on to its end. */
  async leave(): Promise<void> {
    const release = this.#release;
    this.#release = null;
    await Promise.all([release?.(), this.#process?.dismiss()]);
  }

  /** For a race that is tethered to this client: cancels what is running, saves it, and ends every child. */
  async close(reason: StopReason = 'cancelled'): Promise<void> {
    if (this.#process) await this.#inOrder.use(undefined, async () => this.#process?.close(reason));
    if (this.#release) this.#closing ??= this.#follower.owner?.close(reason) ?? null;
    await this.#closing;
    [this.#release, this.#closing] = [null, null];
    if (!this.#process || !existsSync(this.dir)) return;
    await this.#follower.catchUp();
    if (!this.#isNew || this.state.base || this.isBusy) return;
    // It was put on disk only for its process, which then refused the task.
    await this.#toOwner({ type: 'stop' });
    await removeRace(this.dir, this.config);
  }

  async #carryOut(command: RaceCommand): Promise<unknown> {
    const isAway = command.type === 'open_folder' && (!this.state.base || this.#options.workdir !== undefined);
    const started = await this.#inOrder.use(undefined, async () => {
      if (NEEDS_PROJECT.has(command.type) || isAway) await this.#relocate();
      const process = STARTS_NO_WORK.has(command.type) ? null : await this.#handOver();
      return process?.dispatch(command as OwnerCommand);
    });
    if (started) return started.reply;
    switch (command.type) {
      case 'land': {
        if (this.#hasFolders) await this.#toOwner({ type: 'refresh' }).catch(unlessOwnedElsewhere);
        await this.#follower.catchUp();
        return landLane(this.state, this.dir, await this.#project(), command).finally(() =>
          this.#toOwner({ type: 'refresh' }).catch(() => {}),
        );
      }
      case 'race_again':
        return this.#runAgain(command);
      case 'undo':
      case 'redo':
        return takeBack(command, (await this.#project()).project, this.config);
      default:
        return this.#toOwner(command);
    }
  }

  /** This process runs the new race until its round has ended. */
  async #runAgain(command: CommandOf<'race_again'>): Promise<ReplyTo<'race_again'>> {
    const next = await this.raceAgain(command);
    await next.leave();
    return { id: next.state.id };
  }

  async #toOwner(command: OwnerCommand): Promise<unknown> {
    if (this.#closing) throw new ClosedError();
    return sendToOwner(this.dir, this.#options, command);
  }

  /** Where new work is to run, unless that is here. A race that this client has claimed is put on disk and given up. */
  async #handOver(): Promise<RaceProcess | null> {
    const { owner } = this.#follower;
    if (!this.canDetach) return null;
    if (this.#release && owner instanceof RaceOwner) {
      await owner.store();
      await owner.close();
    }
    this.#release = null;
    return this.#process;
  }

  get #hasFolders(): boolean {
    return this.state.lanes.some(({ ready }) => ready);
  }

  /** If that fails, as on a full or read-only disk, `state` still shows all that can be known without writing. */
  async #refreshIfUnowned(): Promise<void> {
    if (await isHeld(lockFolder(this.dir))) return;
    await this.send({ type: 'refresh' }).catch(() => {});
  }

  async #relocate(): Promise<void> {
    const { workdir } = this.#options;
    if (this.#isRelocated || (workdir === undefined && isAtItsProject(this.state))) return;
    const command = { type: 'relocate', workdir: workdir && typedPath(workdir), near: resolve('.') } as const;
    if (!this.state.base && this.state.baseCommit !== undefined)
      await assertCommitFound(this.state, command, this.config);
    await this.#toOwner(command);
    await this.#follower.catchUp();
    this.#isRelocated = true;
  }

  async #project(needsBase = false): Promise<RaceProject> {
    if (needsBase && !this.state.base) await this.#relocate();
    const { source } = this.state;
    if (this.#located?.source !== source) this.#located = { source, opening: openProject(this.state, this.config) };
    return this.#located.opening;
  }
}

/** Closes every race that this process owns, and ends the agents that conversations have kept. */
export async function closeOwnedRaces(): Promise<void> {
  while (localOwners.size > 0) await Promise.allSettled([...localOwners.values()].map((owner) => owner.close()));
  await endKeptAgents();
}

/** An owner that is suspended or out of reach cannot save edits by hand, and that does not hold up a landing. */
function unlessOwnedElsewhere(error: unknown): void {
  if (refusalOf(error)?.code !== 'owned_elsewhere') throw error;
}
