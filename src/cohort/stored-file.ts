import { readFileSync } from 'node:fs';
import { writeFileSync } from 'atomically';
import * as z from 'zod';
import { ChimeraError, describeError, UsageError } from '../events/errors.ts';
import { fullDiskHints } from '../workspace/disk/full-disk.ts';

const versioned = z.looseObject({ format: z.number() });

export function readJson(path: string): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    throw new UsageError(`cannot read ${path}: ${describeError(error)}`);
  }
}

export class NewerFormatError extends UsageError {}

export function assertKnownFormat(what: string, format: number, latest: number): void {
  if (format <= latest) return;
  throw new NewerFormatError(`${what} has format ${format}, and this Chimera reads up to ${latest}`, [
    'upgrade Chimera to open it',
  ]);
}

/** Checks what `path` holds against its schema, after making sure that it is not from a later Chimera. */
export function parseStored<T>(path: string, data: unknown, schema: z.ZodType<T>, latestFormat: number): T {
  assertKnownFormat(path, versioned.safeParse(data).data?.format ?? 0, latestFormat);
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new UsageError(`${path} is damaged at ${issue?.path.join('.') || 'its top level'}: ${issue?.message}`);
}

/** Replaces the file in one step, so that a kill leaves the old content or the new. */
export function writeWhole(path: string, content: string | Uint8Array): void {
  try {
    writeFileSync(path, content, { fsync: false, mode: 0o600 });
  } catch (error) {
    const cause = describeError(error);
    throw new ChimeraError(`cannot write ${path}: ${cause}`, fullDiskHints(cause));
  }
}

export function jsonText(data: unknown): string {
  return `${JSON.stringify(data, null, 2)}\n`;
}

export function writeJson(path: string, data: unknown): void {
  writeWhole(path, jsonText(data));
}
