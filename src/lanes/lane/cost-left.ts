import { lanesAndExaminer, type RaceLane, type RaceState } from '../../cohort/state/race-state.ts';
import { totalsOf } from '../../events/lane-state.ts';

/** What the lane may still spend under its own budget and the race's. Undefined if neither limits cost. */
export function costLeft(race: RaceState, lane: RaceLane): number | undefined {
  const left = [...leftOf(lane.budget.max_cost, [lane]), ...leftOf(race.budget.max_cost, lanesAndExaminer(race))];
  return left.length > 0 ? Math.min(...left) : undefined;
}

function leftOf(limit: number | undefined, lanes: readonly RaceLane[]): number[] {
  if (!limit || limit < 0) return [];
  return [lanes.reduce((left, { state }) => left - (totalsOf(state).costUsd.value ?? 0), limit)];
}
