import { once } from 'node:events';
import { join } from 'node:path';
import { packageRoot } from '#root';
import type { RaceState } from '../../../cohort/state/race-state.ts';
import { ChimeraError } from '../../../events/errors.ts';
import { alsoSuspend } from '../../../process/suspend.ts';
import type { StopReason } from '../owners.ts';
import { deserializeError } from '../serialized-error.ts';
import type { Lifetime, ReadyMessage, StandByMessage, StarterMessage } from './messages.ts';

/** Nearly all that it allocates is text on its way to the journal. Its heap is too small to be worth shrinking, or more threads. */
const SMALL_HEAP = ['--max-semi-space-size=2', '--no-memory-reducer', '--v8-pool-size=1'];

/** A race's process, as the Chimera that started it has it. */
export interface StartedProcess {
  /** Has it make the lanes of a race that has no task yet. If it is stopped before `open`, it removes them. */
  standBy(race: RaceState): void;
  /** Has it take over the stored race, and resolves when it takes commands. */
  open(): Promise<void>;
  /** It is running, and would end with this process. */
  readonly isTethered: boolean;
  /** Until this is called, it stays even if the race is idle. */
  release(): void;
  detach(): Promise<void>;
  /** Stops the race for this reason, and resolves when the process has ended. */
  stop(reason: StopReason): Promise<void>;
}

/** Starts a race's process, in a session of its own. */
export async function startRaceProcess(dir: string, storageRoot: string, lifetime: Lifetime): Promise<StartedProcess> {
  const { execa } = await import('execa');
  const child = execa(
    process.execPath,
    [...SMALL_HEAP, join(packageRoot, 'bin', 'race.js'), dir, storageRoot, lifetime],
    {
      stdio: ['pipe', 'ignore', 'ignore'],
      ipc: true,
      detached: true,
      buffer: false,
      reject: false,
    },
  );
  let isTethered = lifetime === 'tethered';
  const tell = (message: StarterMessage | StandByMessage): Promise<void> => child.sendMessage(message).catch(() => {});
  const forgetSuspend = alsoSuspend(async () => {
    if (!isTethered) return () => {};
    await tell('suspend');
    return () => void child.stdin.write('\n');
  });
  child.stdin.on('error', () => {});
  const exited = child.then(({ exitCode, signal }) => {
    isTethered = false;
    forgetSuspend();
    return signal ?? `exit status ${exitCode ?? 'none'}`;
  });
  const letGo = (): void => {
    isTethered = false;
    if (child.connected) child.disconnect();
    child.stdin.destroy();
    child.unref();
  };

  return {
    standBy: (race) => void tell({ standBy: race }),
    async open() {
      void tell('open');
      const first = await Promise.race([once(child, 'message') as Promise<[ReadyMessage]>, exited]);
      if (typeof first === 'string') throw new ChimeraError(`the race's process ended as it started (${first})`);
      if (first[0].failure) throw deserializeError(first[0].failure);
    },
    get isTethered() {
      return isTethered;
    },
    release: () => void (isTethered ? tell('release') : letGo()),
    detach: () => tell('detach').then(letGo),
    async stop(reason) {
      await tell(reason);
      await exited;
    },
  };
}
