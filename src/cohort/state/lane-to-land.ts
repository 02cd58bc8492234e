import { RefusedError } from '../../events/errors.ts';
import { findLane } from './find-lane.ts';
import type { RaceLane, RaceState } from './race-state.ts';

const NO_WINNER = {
  tie: 'the verdict is a tie',
  none_passed: 'no lane passed',
  unverified: "the lanes' present files have not been verified",
};

/** The named lane, or the verdict's pick. With one lane and nothing known against it, there is no choice to make either. */
export function laneToLand({ id, lanes, verdict }: RaceState, name?: string): RaceLane {
  if (name !== undefined) return findLane(lanes, name);
  const outcome = verdict?.verdict ?? 'unverified';
  const lane = lanes.find((each) => each.id === verdict?.pick || (lanes.length === 1 && outcome === 'unverified'));
  if (lane) return lane;
  const why = NO_WINNER[outcome === 'winner' ? 'unverified' : outcome];
  throw new RefusedError(
    `there is no winner to land: ${why}`,
    [`name a lane${verdict ? '' : ', or check them again'}`],
    {
      code: 'no_winner',
      ...{ race: id, lanes: lanes.map((each) => each.id), checked: verdict !== null },
    },
  );
}
