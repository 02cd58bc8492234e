import { existsSync } from 'node:fs';
import * as z from 'zod';
import type { Message } from '../events/message.ts';
import type { Masker } from '../process/masker.ts';
import { COHORT_FORMAT } from './manifest.ts';
import { messageSchema } from './state/lane-event-schema.ts';
import { parseStored, readJson, writeJson } from './stored-file.ts';

/** `masked` names the variables whose values were masked in a message, in order. */
const historySchema = z.array(z.intersection(messageSchema, z.object({ masked: z.array(z.string()).optional() })));

/** With `masker`, the history is as the worker had it, as far as its secrets are still set. */
export function readHistory(path: string, masker?: Masker): Message[] {
  const stored = existsSync(path) ? parseStored(path, readJson(path), historySchema, COHORT_FORMAT) : [];
  return stored.map(({ masked, ...message }) => masker?.reveal(message, masked) ?? message);
}

export function writeHistory(path: string, history: readonly Message[], masker: Masker): void {
  const stored = history.map((message) => {
    // In the order in which reading gives the fields, which is the order that `masked` has to follow.
    const { role, content, tool_calls, ...rest } = message;
    const { value, names } = masker.hide({ role, content, tool_calls, ...rest });
    return names.length > 0 ? { ...value, masked: names } : message;
  });
  writeJson(path, stored);
}
