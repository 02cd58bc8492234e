// The process of one race: its owner, with no terminal. It ends when the race is idle and no viewer is attached.
import { readSync } from 'node:fs';
import { collectGarbageSooner } from '../../../process/heap.ts';
import { withChildrenStopped } from '../../../process/suspend.ts';
import { loadConfig } from '../../../profiles/config/config.ts';
import { hasCode } from '../../../workspace/disk/files.ts';
import type { RaceOwner } from '../owner.ts';
import type { StopReason } from '../owners.ts';
import { claimRace } from '../reach-owner.ts';
import { serializeError } from '../serialized-error.ts';
import type { ReadyMessage, StarterMessage } from './messages.ts';
import { newsWatcher, notifyDesktop } from './notify.ts';

const SUSPENDED_LOOK_MS = 100;

const [dir = '', storageRoot = '', lifetime] = process.argv.slice(2);
let isTethered = lifetime === 'tethered';

/** Ends as abruptly as the starter did. The watchdog ends the agents, and the race's next owner saves their work. */
function onStarterGone(): void {
  if (isTethered) process.exit(1);
}

/** Blocks on stdin, because a process that a signal has stopped would not notice that its starter was killed. */
function waitForStarter(): void {
  for (;;) {
    try {
      if (readSync(0, Buffer.alloc(1)) > 0) return;
      break;
    } catch (error) {
      if (!hasCode(error, 'EAGAIN')) break;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, SUSPENDED_LOOK_MS);
    }
  }
  onStarterGone();
}

function tellStarter(message: ReadyMessage): void {
  process.send?.(message, () => {});
}

/** Resolves when the owner has given the race up, and the user has been told of what no viewer saw. */
function untilClosed(owner: RaceOwner, notify: () => Promise<void>): Promise<unknown> {
  const hasNews = newsWatcher(owner.record.state);
  let notifying = Promise.resolve();
  return new Promise((resolve) => {
    owner.onChange(() => {
      if (hasNews(owner.record.state) && !owner.hasViewers && !owner.closing) notifying = notify();
      if (owner.closing) resolve(owner.closing.finally(() => notifying));
    });
  });
}

async function run(): Promise<void> {
  const config = { ...loadConfig(), storageRoot };
  const { owner, release } = await claimRace(dir, { config });
  const closed = untilClosed(owner, () => notifyDesktop(owner.record.state, config.env));
  const close = (reason: StopReason): void => void owner.close(reason).catch(() => {});
  const actions: Record<StarterMessage, () => unknown> = {
    release: () => release().catch(() => {}),
    detach: () => (isTethered = false),
    suspend: () => withChildrenStopped(waitForStarter),
    cancelled: () => close('cancelled'),
    interrupted: () => close('interrupted'),
  };
  process.on('message', (message: StarterMessage) => actions[message]()).on('disconnect', actions.release);
  if (!process.connected) actions.release();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, actions.interrupted);
  // There is no stderr to print a crash on.
  process.on('uncaughtExceptionMonitor', ({ stack }) => owner.record.warn(`the race's process crashed: ${stack}`));

  await owner.listening().catch(async (error) => {
    await owner.close();
    throw error;
  });
  tellStarter({ failure: null });
  await closed;
}

process.on('disconnect', onStarterGone);
if (!process.connected) onStarterGone();
collectGarbageSooner();
const keepAlive = setInterval(() => {}, 2 ** 30);
await run().catch((error) => tellStarter({ failure: serializeError(error) }));
clearInterval(keepAlive);
process.channel?.unref();
