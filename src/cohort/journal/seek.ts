import { closeSync, openSync, readSync } from 'node:fs';
import { ifPresent, statOf } from '../../workspace/disk/files.ts';

export const NEWLINE = 10;
const WINDOW_BYTES = 128 * 1024;
/** JSON escapes a newline in a string, so this can only be the start of a line. */
const LINE_START = /\n\{"seq":(\d+),/;

/** At most `length` bytes, in `into` if that is given. A file that is not there has none. */
export function readBytes(path: string, position: number, length: number, into?: Buffer): Buffer {
  const file = ifPresent(() => openSync(path, 'r'));
  if (file === null) return Buffer.alloc(0);
  try {
    const buffer = into ?? Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(file, buffer, 0, length, position));
  } finally {
    closeSync(file);
  }
}

/** The first line of a journal that starts after `position`. Null if there is none before `end`. */
export function firstLineAt(path: string, position: number, end = Infinity): { position: number; seq: number } | null {
  // The windows overlap, so that no line's start falls between two.
  for (let at = position; at < end; at += WINDOW_BYTES - 64) {
    const bytes = readBytes(path, at, WINDOW_BYTES);
    const found = LINE_START.exec(bytes.toString('latin1'));
    if (found) return at + found.index < end ? { position: at + found.index + 1, seq: Number(found[1]) } : null;
    if (bytes.length < WINDOW_BYTES) break;
  }
  return null;
}

/** By bisection, the start of a line at or after `from` that is shortly before the event after the one numbered `seq`. */
export function positionNear(path: string, seq: number, from: number): number {
  let [low, high] = [from, statOf(path)?.size ?? 0];
  while (high - low > WINDOW_BYTES) {
    const middle = Math.floor((low + high) / 2);
    const line = firstLineAt(path, middle, high);
    if (line && line.seq <= seq) low = line.position;
    else high = middle;
  }
  return low;
}

/** The lines before `end`, the last one first, down to the first that starts after `limit` or at the file's start. */
export function* linesBackwards(
  path: string,
  end: number,
  limit: number,
): Generator<{ text: string; position: number }> {
  let [position, rest] = [end, Buffer.alloc(0)];
  while (position > limit) {
    // The window doubles within a long line, so that the line is not copied again and again.
    const length = Math.min(position - limit, Math.max(WINDOW_BYTES, rest.length));
    position -= length;
    rest = Buffer.concat([readBytes(path, position, length), rest]);
    for (let at = rest.lastIndexOf(NEWLINE); at >= 0; at = rest.lastIndexOf(NEWLINE)) {
      yield { text: rest.toString('utf8', at + 1), position: position + at + 1 };
      rest = rest.subarray(0, at);
    }
  }
  if (position === 0) yield { text: rest.toString(), position };
}
