import { suspend } from '../process/suspend.ts';
import { EXIT } from './exit-status.ts';

/** `interrupted` is the loss of the terminal. */
type Reason = 'cancelled' | 'interrupted';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** A terminal and a wrapper such as npm may each pass on the same Ctrl+C. */
const SAME_PRESS_MS = 500;

/**
 * Calls `handler` once when the user or the system asks Chimera to stop, or when nobody reads its output any more.
 * A second request ends the process at once; the watchdog then ends its children. Returns a function that stops listening.
 */
function onInterrupt(handler: (reason: Reason) => void, onHangup?: () => void): () => void {
  let firstAt: number | undefined;
  const stop = (reason: Reason): void => {
    if (reason === 'interrupted' && onHangup) onHangup();
    else if (firstAt === undefined) {
      firstAt = Date.now();
      handler(reason);
    }
  };
  const onSignal = (signal: NodeJS.Signals): void => {
    const isRepeat = firstAt !== undefined && Date.now() - firstAt > SAME_PRESS_MS;
    if (isRepeat && signal !== 'SIGHUP') process.exit(EXIT.interrupted);
    stop(signal === 'SIGHUP' ? 'interrupted' : 'cancelled');
  };
  // A write to a lost terminal may fail before its SIGHUP comes.
  const onError = ({ code }: NodeJS.ErrnoException): void => stop(code === 'EIO' ? 'interrupted' : 'cancelled');
  const streams = [process.stdout, process.stderr];
  for (const signal of SIGNALS) process.on(signal, onSignal);
  for (const stream of streams) stream.on('error', onError);
  return () => {
    for (const signal of SIGNALS) process.off(signal, onSignal);
    for (const stream of streams) stream.off('error', onError);
  };
}

/**
 * Runs `work` with a signal that an interrupt aborts, and sets the exit status if one did. Ctrl+Z suspends all of it.
 * With `onHangup`, the loss of the terminal calls that and aborts nothing.
 */
export async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>, onHangup?: () => void): Promise<T> {
  const stop = new AbortController();
  const release = onInterrupt((reason) => stop.abort(reason === 'interrupted' ? reason : undefined), onHangup);
  const onSuspend = (): void => void suspend(process.pid);
  process.on('SIGTSTP', onSuspend);
  try {
    return await work(stop.signal);
  } finally {
    release();
    process.off('SIGTSTP', onSuspend);
    if (stop.signal.aborted) process.exitCode = EXIT.interrupted;
  }
}
