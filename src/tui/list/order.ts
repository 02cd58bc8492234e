import type { CohortSummary } from '../../cohort/listing.ts';
import { isAtWork } from '../../cohort/state/race-state.ts';

/** A result that nobody has landed stops asking for attention after this long. */
const FRESH_MS = 24 * 3600 * 1000;

/** From the most urgent. `review` is a recent race that has ended, with nothing landed. */
const NEEDS = ['answer', 'review', 'running', 'none'] as const;
export type Need = (typeof NEEDS)[number];

export function needOf({ state, landed, created_at: createdAt }: CohortSummary, now = Date.now()): Need {
  if (state === 'waiting') return 'answer';
  if (isAtWork(state)) return 'running';
  return landed.length === 0 && now - Date.parse(createdAt) < FRESH_MS ? 'review' : 'none';
}

/** Those that need the user come first. Within each kind the order stays. */
export function byNeed(races: readonly CohortSummary[]): CohortSummary[] {
  return races.toSorted((a, b) => NEEDS.indexOf(needOf(a)) - NEEDS.indexOf(needOf(b)));
}
