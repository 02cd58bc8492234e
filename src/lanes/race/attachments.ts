import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import * as z from 'zod';
import { assertAttachmentSizes } from '../../events/attachment.ts';
import { describeError, UsageError } from '../../events/errors.ts';
import { typedPath } from '../../profiles/config/paths.ts';

/** A file as a command carries it. The sender reads it, so a race's owner never opens a path that a client names. */
export const attachedFileSchema = z.strictObject({
  name: z.string().min(1),
  data: z.base64().describe('Its bytes.'),
});
export type AttachedFile = z.infer<typeof attachedFileSchema>;

export function assertAttachable(files: readonly AttachedFile[]): void {
  assertAttachmentSizes(files.map(({ data }) => Buffer.byteLength(data, 'base64')));
}

/** Reads the files that the user named. Throws a UsageError for one that cannot be attached. */
export function readAttachments(typed: readonly string[]): AttachedFile[] {
  const paths = typed.map(typedPath);
  assertAttachmentSizes(paths.map((path) => attempt(path, () => sizeOfFile(path))));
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
