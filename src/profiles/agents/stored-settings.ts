// Reading what an agent has stored. A file or folder that is missing or broken says nothing, as it does to the agent.

import type * as z from 'zod';
import { parseJsonAs } from '../../events/parse-json.ts';
import { readTextFile } from '../config/text-file.ts';

/** ~/.claude.json also holds the history of every project. */
const MAX_MIB = 256;

export function textOf(path: string): string {
  try {
    return readTextFile(path, MAX_MIB);
  } catch {
    return '';
  }
}

export function readJson<Value>(path: string, schema: z.ZodType<Value>): Value | undefined {
  return parseJsonAs(schema, textOf(path)) ?? undefined;
}
