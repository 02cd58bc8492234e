// Evidence is stored and shown, so what it keeps of a long list or a long test is bounded.
import { createHash } from 'node:crypto';
import { oneLine } from '../events/plain-text.ts';
import type { Sample } from './evidence.ts';

const MAX_NAMES = 20;
const MAX_NAME_CHARS = 200;
const MAX_CODE_CHARS = 1500;
const ID_CHARS = 6;

export function sampleOf(names: readonly string[]): Sample {
  return { count: names.length, names: names.slice(0, MAX_NAMES).map((name) => oneLine(name, MAX_NAME_CHARS)) };
}

export function excerpt(code: string | null): string | null {
  return code && (code.length > MAX_CODE_CHARS ? `${code.slice(0, MAX_CODE_CHARS)}…` : code);
}

/** An id that a user can type, and that is the same in every round for the same `identity`. */
export function shortId(identity: readonly unknown[]): string {
  return createHash('sha256').update(JSON.stringify(identity)).digest('hex').slice(0, ID_CHARS);
}
