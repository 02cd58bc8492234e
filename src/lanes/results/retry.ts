import { RETRY_HEADING } from '../../cohort/import/released-files.ts';
import type { RaceRecord } from '../../cohort/race-record.ts';
import { canRetry, failureOf, type RaceLane } from '../../cohort/state/race-state.ts';

/** What to send a lane so that it can do better, or null if nothing failed it. */
export function retryTask({ state: race, masker }: RaceRecord, lane: RaceLane): string | null {
  const task = masker.reveal(lane.state.task, lane.maskedInTask);
  if (task === null || !canRetry(race, lane)) return null;
  if (lane.state.reason !== 'completed') return task;
  // Some agents start each turn with no memory of the last, so the task is said again.
  return `${task.split(RETRY_HEADING)[0]}${RETRY_HEADING}${failureOf(race, lane.id)}`;
}
