import type { LaneState } from '../../events/lane-state.ts';
import { oneLine } from '../../events/plain-text.ts';
import type { RaceEvent } from './race-event.ts';
import type { RaceLane, TurnSummary } from './race-state.ts';

const QUOTE_CHARS = 1200;

/** What an event changes in a lane's list of turns and workers. `state` already has the event folded in. */
export function foldTurns(lane: RaceLane, state: LaneState, event: RaceEvent): Partial<RaceLane> | null {
  switch (event.type) {
    case 'turn_start': {
      const { worker, label } = lane;
      const task = oneLine(event.data.task, QUOTE_CHARS);
      const turn: TurnSummary = {
        worker,
        label,
        task,
        answer: '',
        reason: null,
        files: '',
        token: null,
        revised: null,
      };
      return { turns: [...lane.turns, turn], maskedInTask: event.masked ?? [] };
    }
    case 'turn_end': {
      const outcome = {
        answer: oneLine(state.answer, QUOTE_CHARS),
        reason: state.reason,
        files: oneLine(event.data?.files_changed.join(', ') ?? '', QUOTE_CHARS),
        token: event.data?.revert_token ?? null,
      };
      const turns = lane.turns.map((turn) => (turn === lane.turns.at(-1) ? { ...turn, ...outcome } : turn));
      // After an error the task may not have reached the worker.
      return { turns, workers: withWorker(lane, state, state.error === null) };
    }
    case 'cleared':
      return { workers: withWorker(lane, state, true) };
    case 'snapshot':
      return { check: null };
    default:
      return null;
  }
}

function withWorker(
  { worker, workers, turns }: RaceLane,
  { session }: LaneState,
  isUpToDate: boolean,
): RaceLane['workers'] {
  const known = workers.find(({ key }) => key === worker);
  const heard = isUpToDate ? turns.length : (known?.heard ?? 0);
  return [...workers.filter((other) => other !== known), { key: worker, session, heard }];
}

/** Notes that the lane's turn with this token, if it has one, was undone or redone. */
export function reviseTurn(lane: RaceLane, token: string, undone: boolean): RaceLane {
  const revised = { after: lane.turns.length, undone };
  return { ...lane, turns: lane.turns.map((turn) => (turn.token === token ? { ...turn, revised } : turn)) };
}
