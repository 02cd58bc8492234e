import { lanesAndExaminer, type RaceLane, type RaceState } from '../../cohort/state/race-state.ts';
import type { TurnExtras } from '../../events/driver.ts';
import { totalsOf } from '../../events/lane-state.ts';

/** What the lane may still spend under its own budget and the race's. Undefined if neither limits cost. */
export function costLeft(race: RaceState, lane: RaceLane): TurnExtras['costLimit'] {
  const own = { usd: leftOf(lane.budget.max_cost, [lane]), reason: 'budget_exhausted:cost' };
  const shared = { usd: leftOf(race.budget.max_cost, lanesAndExaminer(race)), reason: 'cohort_budget:cost' };
  const tighter = shared.usd < own.usd ? shared : own;
  return tighter.usd < Infinity ? tighter : undefined;
}

function leftOf(limit: number | undefined, lanes: readonly RaceLane[]): number {
  if (!limit || limit < 0) return Infinity;
  return lanes.reduce((left, { state }) => left - (totalsOf(state).costUsd.value ?? 0), limit);
}
