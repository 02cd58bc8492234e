import { basename } from 'node:path';
import type { RaceState } from '../../../cohort/state/race-state.ts';
import { refusalOf } from '../../../events/errors.ts';
import type { Config } from '../../../profiles/config/config.ts';
import { sweepUnusedLanes } from '../../lane/unused-lanes.ts';
import type { OwnerCommand } from '../command.ts';
import type { StopReason } from '../owners.ts';
import { sendToOwner } from '../reach-owner.ts';
import { connectToOwner, type RemoteOwner } from '../socket.ts';
import type { Lifetime } from './messages.ts';
import { type StartedProcess, startRaceProcess } from './start.ts';

/** A client's way to a race that runs in a process of its own. It starts one when there is work and no owner. */
export class RaceProcess {
  readonly lifetime: Lifetime;
  /** Resolves when every command so far has had its reply. */
  answered: Promise<void> = Promise.resolve();
  readonly #dir: string;
  readonly #config: Config;
  #started: StartedProcess | null = null;
  /** Started before the race had a task, and not given the race yet. */
  #standingBy: Promise<StartedProcess> | null = null;
  #isShown = false;
  #viewing: Promise<RemoteOwner | null> | null = null;

  constructor(dir: string, config: Config, lifetime: Lifetime) {
    this.#dir = dir;
    this.#config = config;
    this.lifetime = lifetime;
  }

  /** The race's process was started here, and would end with this one. */
  get isTethered(): boolean {
    return this.#started?.isTethered ?? false;
  }

  /** Starts the process of a race that has no task yet, and has it make the lanes' folders. */
  standBy(race: RaceState): void {
    if (this.#standingBy || this.#started) return;
    this.#standingBy = startRaceProcess(this.#dir, this.#config.storageRoot, 'tethered');
    void this.#standingBy.then((started) => started.standBy(race));
  }

  /** Ends a process that was never given the race, and resolves when what it made is gone. */
  async dismiss(): Promise<void> {
    const unused = this.#standingBy;
    this.#standingBy = null;
    await (await unused)?.stop('cancelled');
    if (unused) await sweepUnusedLanes(this.#config.storageRoot);
  }

  /** Resolves once the command is on its way. */
  async dispatch(command: OwnerCommand): Promise<{ reply: Promise<unknown> }> {
    let onSent = (): void => {};
    const sent = new Promise<void>((resolve) => (onSent = resolve));
    const reply = this.#send(command, onSent);
    this.answered = Promise.allSettled([this.answered, reply]).then(() => {});
    await Promise.race([sent, reply]);
    return { reply };
  }

  /** While the race is on a screen, its process keeps the agents and their folders between rounds. */
  async setShown(isShown: boolean): Promise<void> {
    this.#isShown = isShown;
    if (isShown) return;
    const viewing = this.#viewing;
    this.#viewing = null;
    (await viewing)?.hangUp();
  }

  /** An owner that cannot be reached is still watched through the journal, so this never rejects. */
  async attachIfShown(): Promise<void> {
    if (!this.#isShown || this.#viewing) return void (await this.#viewing);
    const forget = (): void => {
      if (this.#viewing === viewing) this.#viewing = null;
    };
    const viewing = connectToOwner(this.#config.storageRoot, this.#dir, basename(this.#dir)).then(
      async (owner) => {
        await (owner ? owner.attach(forget) : forget());
        return owner;
      },
      () => null,
    );
    this.#viewing = viewing;
    await viewing;
  }

  async detach(): Promise<void> {
    await this.answered;
    await this.#started?.detach();
  }

  /** Stops the race if it is tethered to this process. */
  async close(reason: StopReason): Promise<void> {
    await this.answered;
    await this.dismiss();
    if (this.isTethered) await this.#started?.stop(reason);
    await this.setShown(false);
  }

  async #send(command: OwnerCommand, onSent: () => void): Promise<unknown> {
    const before = this.#started;
    try {
      return await sendToOwner(this.#dir, { config: this.#config, wake: () => this.#start(), onSent }, command);
    } finally {
      await this.attachIfShown();
      if (this.#started !== before) this.#started?.release();
    }
  }

  async #start(): Promise<void> {
    this.#started?.release();
    if (!(await this.#standingBy)?.isTethered) await this.dismiss();
    this.#started = await (this.#standingBy ?? startRaceProcess(this.#dir, this.#config.storageRoot, this.lifetime));
    this.#standingBy = null;
    await this.#started.open().catch((error) => {
      // Another Chimera woke the race at the same moment, and the command goes to that one.
      if (refusalOf(error)?.code !== 'owned_elsewhere') throw error;
    });
    await this.attachIfShown();
  }
}
