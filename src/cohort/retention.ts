import type { Config } from '../profiles/config/config.ts';
import { cohortIds } from './id.ts';

const DAY_MS = 24 * 3600 * 1000;

function createdAt(id: string): number {
  return Date.parse(id.replace(/^(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d).*/, '$1-$2-$3T$4:$5:$6Z'));
}

/** The cohorts that the retention settings let go: beyond the newest `retain`, and too old if an age is set. */
export function expiredCohorts({ storageRoot, retention }: Config, now = Date.now()): string[] {
  const { retain, maxAgeDays } = retention;
  if (retain === undefined && maxAgeDays === undefined) return [];
  return cohortIds(storageRoot)
    .slice(retain ?? 0)
    .filter((id) => maxAgeDays === undefined || now - createdAt(id) > maxAgeDays * DAY_MS);
}
