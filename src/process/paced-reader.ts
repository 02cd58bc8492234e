// An agent may write hundreds of times a second, and waking for each write costs more than all that is done with
// the text. So a pipe is read once a frame, every pipe on the same clock, and the system holds the text in between.
import type { Readable } from 'node:stream';

const FRAME_MS = 60;
/** A pipe that yields more than this in one frame is close to blocking its writer, and is read without a pause. */
const BACKLOG_CHARS = 8 * 1024;
const BACKLOG_LINES = 64;

const dueNextFrame = new Set<() => void>();

function onNextFrame(wake: () => void): void {
  if (dueNextFrame.size === 0) setTimeout(startFrame, FRAME_MS);
  dueNextFrame.add(wake);
}

function startFrame(): void {
  const due = [...dueNextFrame];
  dueNextFrame.clear();
  for (const wake of due) wake();
}

interface Valve {
  readStop(): void;
  readStart(): void;
}

/** `pause()` goes on reading into the stream's buffer. Node's private handle does not; without it, only CPU is lost. */
function valveOf(pipe: Readable & { _handle?: Partial<Valve> | null }): Valve {
  if (!pipe._handle?.readStop) return { readStop: () => pipe.pause(), readStart: () => pipe.resume() };
  return { readStop: () => pipe._handle?.readStop?.(), readStart: () => pipe._handle?.readStart?.() };
}

/**
 * Hands the text of `pipe` to `onText` in batches. While a promise that `onText` returned is pending, nothing more is
 * read, so the writer has to wait. Once `writersGone` resolves, the little that is left is read at once.
 */
export function readPaced(
  pipe: Readable,
  writersGone: Promise<void>,
  onText: (text: string) => Promise<void> | void,
): void {
  const valve = valveOf(pipe);
  let paced = true;
  let hasBacklog = false;
  const endBacklog = (): void => {
    hasBacklog = false;
  };
  // Even under a backlog, keys and the other lanes get a turn between two reads.
  const readAgain = (): void => void (hasBacklog ? setImmediate(valve.readStart) : onNextFrame(valve.readStart));

  pipe.setEncoding('utf8').on('data', (text: string) => {
    const taken = onText(text);
    if (!paced) return;
    valve.readStop();
    if (text.length > BACKLOG_CHARS || text.split('\n', BACKLOG_LINES).length === BACKLOG_LINES) {
      hasBacklog = true;
      onNextFrame(endBacklog);
    }
    if (taken) void taken.then(readAgain);
    else readAgain();
  });
  void writersGone.then(() => {
    paced = false;
    valve.readStart();
  });
}
