import { readFileSync, renameSync } from 'node:fs';
import { writeFile } from 'atomically';
import type { ZodType } from 'zod';
import { RefusedError } from '../../events/errors.ts';
import { ifPresent } from './files.ts';

const FORMAT = 1;

/** A file that means nothing after a power cut need not wait for the disk. */
export function writeStored(file: string, value: object, { fsync = true } = {}): Promise<void> {
  return writeFile(file, JSON.stringify({ format: FORMAT, ...value }), { mode: 0o600, fsync });
}

/** What `writeStored` wrote, or null when the file is not there. */
export function readStored<T>(file: string, schema: ZodType<T>): T | null {
  const value = readUnlessDamaged(file, schema);
  if (value === DAMAGED) throw new RefusedError(`${file} is damaged`, ['move it away to go on without it']);
  return value;
}

export const DAMAGED = Symbol('damaged');

/** The same, for a caller that can repair the file or do without it. */
export function readUnlessDamaged<T>(file: string, schema: ZodType<T>): T | null | typeof DAMAGED {
  const text = ifPresent(() => readFileSync(file, 'utf8'));
  if (text === null) return null;
  const value = parseJson(text);
  if (Number(value?.format) > FORMAT) {
    throw new RefusedError(`${file} was written by a newer Chimera (format ${value?.format})`, ['upgrade Chimera']);
  }
  const parsed = schema.safeParse(value);
  return parsed.success ? parsed.data : DAMAGED;
}

/** Moves a damaged file out of the way, and returns its new path. */
export function moveDamagedAway(file: string): string {
  renameSync(file, `${file}.damaged`);
  return `${file}.damaged`;
}

/** For a file that Chimera can do without or write again: a damaged one counts as missing. */
export function readStoredIfSound<T>(file: string, schema: ZodType<T>): T | null {
  const value = readUnlessDamaged(file, schema);
  return value === DAMAGED ? null : value;
}

function parseJson(text: string): { format?: unknown } | null {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
