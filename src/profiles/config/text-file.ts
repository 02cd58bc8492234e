import { readFileSync, statSync } from 'node:fs';
import { describeError, UsageError } from '../../events/errors.ts';

/** The text of a file that a person wrote, without its byte-order mark. */
export function readTextFile(path: string, maxMiB = 1): string {
  const bytes = readBounded(path, maxMiB);
  if (bytes.includes('\r') && !bytes.includes('\n')) {
    throw new UsageError(`${path} ends its lines with a bare carriage return`, ['save it again with LF or CRLF']);
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new UsageError(`${path} is not UTF-8 text`, ['save it again with the encoding UTF-8']);
  }
}

function readBounded(path: string, maxMiB: number): Buffer {
  try {
    // A cloned repository can make this path a link to a device or a pipe, which would never end.
    const stat = statSync(path);
    if (!stat.isFile()) throw new Error('it is not a regular file');
    if (stat.size > maxMiB * 2 ** 20) throw new Error(`it is larger than the limit of ${maxMiB} MiB`);
    return readFileSync(path);
  } catch (error) {
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw new UsageError(`cannot read ${path}: ${missing ? 'there is no such file' : describeError(error)}`);
  }
}
