// The process of one race: its owner, with no terminal. It ends when the race is idle and no viewer is attached.
import { once } from 'node:events';
import { readSync } from 'node:fs';
import { keepHeapSmall } from '../../../process/heap.ts';
import { withChildrenStopped } from '../../../process/suspend.ts';
import { type Config, loadConfig } from '../../../profiles/config/config.ts';
import { hasCode } from '../../../workspace/disk/files.ts';
import type { OwnerOptions, RaceOwner } from '../owner.ts';
import type { StopReason } from '../owners.ts';
import { claimRace } from '../reach-owner.ts';
import { serializeError } from '../serialized-error.ts';
import type { ReadyMessage, StandByMessage, StarterMessage } from './messages.ts';
import { newsWatcher, notifyDesktop } from './notify.ts';
import { type StandBy, standBy } from './stand-by.ts';

const SUSPENDED_LOOK_MS = 100;

const [dir = '', storageRoot = '', lifetime] = process.argv.slice(2);
let isTethered = lifetime === 'tethered';
let isOpened = false;
/** What the starter and the signals have said. Each is a promise, so that none is missed while the race is opening. */
const told = {
  open: heard('open'),
  release: Promise.race([heard('release'), starterGone()]),
  stop: Promise.race([heard('cancelled'), heard('interrupted'), signalled()]),
};

function heard<Message extends StarterMessage>(wanted: Message): Promise<Message> {
  return new Promise((resolve) => process.on('message', (message) => message === wanted && resolve(wanted)));
}

async function starterGone(): Promise<void> {
  if (process.connected) await once(process, 'disconnect');
}

function signalled(): Promise<StopReason> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve('interrupted'));
  });
}

/** Ends as abruptly as the starter did. The watchdog ends the agents, and the race's next owner saves their work. */
function onStarterGone(): void {
  if (isTethered && isOpened) process.exit(1);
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

/** Until the race is opened, makes its lanes if it is told to. Null if it never is, as when its screen is closed unused. */
async function untilOpened(config: Config): Promise<OwnerOptions | null> {
  let standingBy: Promise<StandBy | null> | undefined;
  process.on('message', (message: StarterMessage | StandByMessage) => {
    // Without it the race only starts later. A fault that matters comes again then, and is reported.
    if (typeof message === 'object') standingBy = standBy(message.standBy, config).catch(() => null);
  });
  if ((await Promise.race(Object.values(told))) !== 'open') {
    await (await standingBy)?.dismiss();
    return null;
  }
  isOpened = true;
  if (!process.connected) onStarterGone();
  return { config, readyFolders: await (await standingBy)?.use() };
}

async function run(): Promise<void> {
  const options = await untilOpened({ ...loadConfig(), storageRoot });
  if (!options) return;
  const { owner, release } = await claimRace(dir, options);
  const closed = untilClosed(owner, () => notifyDesktop(owner.record.state, options.config.env));
  told.release.then(release).catch(() => {});
  told.stop.then((reason) => owner.close(reason)).catch(() => {});
  // There is no stderr to print a crash on.
  process.on('uncaughtExceptionMonitor', ({ stack }) => owner.record.warn(`the race's process crashed: ${stack}`));

  await owner.listening().catch(async (error) => {
    await owner.close();
    throw error;
  });
  tellStarter({ failure: null });
  await closed;
}

process.on('disconnect', onStarterGone).on('message', (message: StarterMessage) => {
  if (message === 'detach') isTethered = false;
  if (message === 'suspend') void withChildrenStopped(waitForStarter);
});
keepHeapSmall();
const keepAlive = setInterval(() => {}, 2 ** 30);
await run().catch((error) => tellStarter({ failure: serializeError(error) }));
clearInterval(keepAlive);
process.channel?.unref();
