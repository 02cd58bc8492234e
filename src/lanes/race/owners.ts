import type { RaceRecord } from '../../cohort/race-record.ts';

/** Why a race's turns are cut short: the user asked for that, or the terminal or the system did. */
export type StopReason = 'cancelled' | 'interrupted';

/** What a viewer needs of a race's owner in the same process. */
export interface LocalOwner {
  readonly record: RaceRecord;
  /** Set once the owner has begun to give the race up. */
  readonly closing: Promise<void> | null;
  /** Calls `listener` after each event, and when the race has been given up. Gives the way to stop. */
  onChange(listener: () => void): () => void;
  /** Cancels what is running, saves it, and ends every child. */
  close(reason?: StopReason): Promise<void>;
}

/** The races that this process owns, by their folder. */
export const localOwners = new Map<string, LocalOwner>();

export function ownerHere(dir: string): LocalOwner | null {
  return localOwners.get(dir) ?? null;
}
