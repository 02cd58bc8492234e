import { existsSync, readFileSync } from 'node:fs';
import * as z from 'zod';
import { ChimeraError } from '../../../events/errors.ts';
import { waitForLock } from '../../../workspace/lock.ts';

const FORMAT = 1;
const LOCK_TIMEOUT_MS = 30_000;

const factSchema = z.object({ id: z.string(), text: z.string(), created_at: z.string() });
const fileSchema = z.object({ format: z.literal(FORMAT), project: z.string(), facts: z.array(factSchema) });

export type Fact = z.output<typeof factSchema>;

/**
 * The facts in a memory file, oldest first. A file that cannot be understood is an error, so it is never overwritten.
 */
export function readFacts(path: string): Fact[] {
  if (!existsSync(path)) return [];
  const stored = parseJson(readFileSync(path, 'utf8'));
  const format = z.object({ format: z.number() }).safeParse(stored).data?.format ?? FORMAT;
  if (format > FORMAT) {
    throw new ChimeraError(`${path} has memory format ${format}, from a newer Chimera`, ['update Chimera to read it']);
  }
  const facts = fileSchema.safeParse(stored).data?.facts;
  if (!facts) throw new ChimeraError(`the memory file ${path} is damaged`, ['mend it, or delete it to start afresh']);
  return facts;
}

/** Lanes of one race save at the same moment, so the file is read and written under a lock. */
export async function changeFacts(path: string, project: string, change: (facts: Fact[]) => Fact[]): Promise<void> {
  const { writeFile } = await import('atomically');
  const lock = await waitForLock(`${path}.lock`, LOCK_TIMEOUT_MS);
  if (!lock) throw new ChimeraError(`another Chimera keeps the memory file ${path} locked`, ['try again']);
  try {
    const stored = { format: FORMAT, project, facts: change(readFacts(path)) };
    await writeFile(path, `${JSON.stringify(stored, null, 2)}\n`, { mode: 0o600 });
  } finally {
    await lock.release();
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
