import type { CohortSummary } from '../../cohort/listing.ts';
import { addFigures, NO_FIGURE, showCost } from '../../events/figure.ts';

/** In a word or two, for a list: what the race is doing, or else how it ended. */
export function outcomeOf({ state, landed, winner, verdict, lanes }: CohortSummary): string {
  if (state !== 'idle') return state;
  if (landed.length > 0) return `${landed.join(',')} landed`;
  if (winner !== null) return `${winner} won`;
  if (verdict !== 'unverified') return verdict.replace('_', ' ');
  const wasStopped = lanes.find(({ reason }) => reason === 'interrupted' || reason === 'cancelled');
  return wasStopped?.reason ?? verdict;
}

export function costOf({ lanes, examiner_cost: examiner = NO_FIGURE }: CohortSummary): string {
  return showCost(lanes.map(({ totals }) => totals.costUsd).reduce(addFigures, examiner));
}

/** How long ago the race was started, in its largest unit. */
export function ageOf({ created_at: createdAt }: CohortSummary, now = Date.now()): string {
  const minutes = Math.floor((now - Date.parse(createdAt)) / 60_000);
  if (!(minutes >= 1)) return 'now';
  if (minutes < 60) return `${minutes}m`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)}h` : `${Math.floor(minutes / (24 * 60))}d`;
}
