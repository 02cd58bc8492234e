// A landing or an undo writes landings.json in the same transaction as the user's files, and needs no lock on the race.
// The race's owner then records what the file says.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Ledger } from '../workspace/rewrite/ledger.ts';
import { COHORT_FORMAT } from './manifest.ts';
import { type LandingRecord, landingSchema } from './state/race-event.ts';
import type { RaceState } from './state/race-state.ts';
import { jsonText, parseStored, readJson, writeWhole } from './stored-file.ts';

const fileSchema = z.object({ format: z.literal(COHORT_FORMAT), landings: z.array(landingSchema) });

const fileIn = (dir: string): string => join(dir, 'landings.json');

/** The landings that have not been undone. Null if the file is missing or damaged, and so says nothing. */
export function readLandings(dir: string): LandingRecord[] | null {
  try {
    return existsSync(fileIn(dir))
      ? parseStored(fileIn(dir), readJson(fileIn(dir)), fileSchema, COHORT_FORMAT).landings
      : null;
  } catch {
    return null;
  }
}

/** The file as it is to read once `landings` stand. */
export function ledgerOf(dir: string, landings: readonly LandingRecord[]): Ledger {
  return { file: fileIn(dir), text: jsonText({ format: COHORT_FORMAT, landings }) };
}

/** From the file, or else from the race's own record. */
export function standingLandings(dir: string, recorded: RaceState['landings']): LandingRecord[] {
  return readLandings(dir) ?? recorded.flatMap(({ undone, ...landing }) => (undone ? [] : landing));
}

export function repairLandings(dir: string, recorded: RaceState['landings']): void {
  if (readLandings(dir) || (recorded.length === 0 && !existsSync(fileIn(dir)))) return;
  const { file, text } = ledgerOf(dir, standingLandings(dir, recorded));
  writeWhole(file, text);
}
