// A race has at most one owner: this process, another, or nobody. Whoever has a command for a race that nobody owns
// becomes its owner for as long as there is work.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { lockFolder } from '../../cohort/race-files.ts';
import { UsageError } from '../../events/errors.ts';
import { isHeld, tryLock } from '../../workspace/lock.ts';
import type { OwnerCommand } from './command.ts';
import { type OwnerOptions, RaceOwner } from './owner.ts';
import { ownerHere } from './owners.ts';
import { connectToOwner, hasAddress, type RemoteOwner } from './socket.ts';

/** How long a lock's holder that takes no commands is waited for. It is usually about to let go. */
const LOCK_WAIT_MS = 10_000;
const PAUSE_MS = 25;

interface ReachOptions extends OwnerOptions {
  /** Starts an owner in another process. With this, the sender never becomes the owner itself. */
  wake?(): Promise<void>;
  /** Called once the command is on its way, so that none sent later can pass it. */
  onSent?(): void;
}

export async function sendToOwner(dir: string, options: ReachOptions, command: OwnerCommand): Promise<unknown> {
  for (;;) {
    const outcome = await withOwner(dir, options, (owner) => {
      const sending = owner.send(command);
      options.onSent?.();
      return sending;
    });
    if (outcome) return outcome.reply;
  }
}

/** Makes this process the race's owner, and keeps it so until `release`. Refuses if another process is. */
export function claimRace(dir: string, options: OwnerOptions): Promise<{ owner: RaceOwner; release(): Promise<void> }> {
  return withOwner(dir, options, async (owner) => {
    if (owner instanceof RaceOwner) return { owner, release: owner.keep() };
    owner.hangUp();
    throw openElsewhere(basename(dir));
  });
}

/** Waits for an owner in another process that is giving the race up, so that the next command finds it free. */
export async function untilReleased(dir: string, storageRoot: string): Promise<void> {
  const start = Date.now();
  while (!ownerHere(dir) && !hasAddress(storageRoot, dir) && Date.now() - start < LOCK_WAIT_MS) {
    if (!(await isHeld(lockFolder(dir)))) return;
    await setTimeout(PAUSE_MS);
  }
}

/** `use` is called at once, so an owner in this process cannot have begun to close. */
async function withOwner<Value>(
  dir: string,
  options: ReachOptions,
  use: (owner: RaceOwner | RemoteOwner) => Promise<Value>,
): Promise<Value> {
  const race = basename(dir);
  for (let start = Date.now(); Date.now() - start < LOCK_WAIT_MS || ownerHere(dir); await setTimeout(PAUSE_MS)) {
    const here = ownerHere(dir);
    if (here instanceof RaceOwner && !here.closing && !options.wake) return use(here);
    if (here) continue;
    if (!existsSync(dir)) throw new UsageError(`race ${race} has been removed`);
    if (options.wake && !(await isHeld(lockFolder(dir)))) {
      await options.wake();
      start = Date.now();
    }
    const lock = options.wake ? null : await tryLock(lockFolder(dir), 1);
    const owner = lock
      ? await RaceOwner.open(dir, lock, options)
      : await connectToOwner(options.config.storageRoot, dir, race);
    if (owner) return use(owner);
  }
  throw openElsewhere(race);
}

function openElsewhere(race: string): UsageError {
  return new UsageError(
    `race ${race} is open in another Chimera`,
    [`use it there, or from here with \`chimera attach ${race}\` or \`chimera send\``],
    {
      code: 'owned_elsewhere',
      race,
    },
  );
}
