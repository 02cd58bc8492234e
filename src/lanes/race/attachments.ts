import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import * as z from 'zod';
import { describeError, UsageError } from '../../events/errors.ts';
import { typedPath } from '../../profiles/config/paths.ts';

const MAX_FILES = 20;
const MAX_MIB = 20;
const MAX_BYTES = MAX_MIB * 1024 * 1024;

/** A file as a command carries it. The sender reads it, so a race's owner never opens a path that a client names. */
export const attachedFileSchema = z.strictObject({
  name: z.string().min(1),
  data: z.base64().describe('Its bytes.'),
});
export type AttachedFile = z.infer<typeof attachedFileSchema>;

function assertWithinLimits(sizes: readonly number[]): void {
  const wayOut = ['put the files in the project, and name them in the task'];
  if (sizes.length > MAX_FILES) throw new UsageError(`a message takes at most ${MAX_FILES} attachments`, wayOut);
  if (sizes.reduce((total, size) => total + size, 0) <= MAX_BYTES) return;
  throw new UsageError(`the attachments of one message may have ${MAX_MIB} MiB in all`, wayOut);
}

export function assertAttachable(files: readonly AttachedFile[]): void {
  assertWithinLimits(files.map(({ data }) => Buffer.byteLength(data, 'base64')));
}

/** Reads the files that the user named. Throws a UsageError for one that cannot be attached. */
export function readAttachments(typed: readonly string[]): AttachedFile[] {
  const paths = typed.map(typedPath);
  assertWithinLimits(paths.map((path) => attempt(path, () => sizeOfFile(path))));
  return paths.map((path) => ({ name: basename(path), data: attempt(path, () => readFileSync(path, 'base64')) }));
}

function sizeOfFile(path: string): number {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found?.isFile()) throw new Error(found ? 'it is not a file' : 'there is no such file');
  return found.size;
}

function attempt<Value>(path: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw new UsageError(`cannot attach ${path}: ${describeError(error)}`, [
      '--attach takes every word after it as a file, so put the task first or after -p',
    ]);
  }
}
