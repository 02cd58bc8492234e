import { ledgerOf, standingLandings } from '../../cohort/landings.ts';
import { findLane } from '../../cohort/state/find-lane.ts';
import type { LandingRecord } from '../../cohort/state/race-event.ts';
import { decidingDispute, isInPlace, type RaceLane, type RaceState, resultOf } from '../../cohort/state/race-state.ts';
import { RefusedError } from '../../events/errors.ts';
import { isBusy } from '../../events/lane-state.ts';
import { oneLine } from '../../events/plain-text.ts';
import { installCommands } from '../../profiles/check/install-commands.ts';
import { land } from '../../workspace/land.ts';
import type { Project } from '../../workspace/project.ts';
import { type Ledger, writeLedger } from '../../workspace/rewrite/ledger.ts';
import type { CommandOf, ReplyTo } from '../race/command.ts';
import { baseOf, restoreLostTrees } from '../race/context.ts';
import { assertResultIs } from './answer.ts';

const NO_WINNER = {
  tie: 'the verdict is a tie',
  none_passed: 'no lane passed',
  unverified: "the lanes' present files have not been verified",
};

/** Lands the result that `race` holds for the lane, so what was shown and what is landed cannot drift apart. */
export async function landLane(
  race: RaceState,
  dir: string,
  project: Project,
  command: CommandOf<'land'>,
): Promise<ReplyTo<'land'>> {
  const lane = command.lane === undefined ? defaultLane(race) : findLane(race.lanes, command.lane);
  const base = baseOf(race);
  const result = resultOf(race, lane) ?? base.tree;
  assertLandable(race, lane, command);
  const ledgerWith = (landing: Omit<LandingRecord, 'lane'>): Ledger =>
    ledgerOf(dir, [...standingLandings(dir, race.landings), { lane: lane.id, result, ...landing }]);

  await restoreLostTrees(race, dir, project);
  const landing = await land(project, {
    source: `${race.id}/${lane.id}`,
    base,
    tree: result,
    only: command.only,
    branch: command.branch,
    message: `${oneLine(race.title ?? '', 72)}\n\nLane ${lane.id} (${lane.label}) of cohort ${race.id}.`,
    ledgerWith: (token, files) => ledgerWith({ token, branch: null, fileCount: files.length }),
  });
  const { branch, files } = landing;
  if (branch) await writeLedger(ledgerWith({ token: null, branch, fileCount: files.length }));
  return { ...landing, lane: lane.id, install: branch ? [] : installCommands(project.root, files) };
}

/** The verdict's pick. With one lane and nothing known against it, there is no choice to make either. */
function defaultLane({ id, lanes, verdict }: RaceState): RaceLane {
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

function assertLandable(race: RaceState, lane: RaceLane, { branch, result, seenDisputes }: CommandOf<'land'>): void {
  if (isInPlace(race) && branch === undefined) {
    const message = 'this lane worked in your own folder, so its changes are already there';
    throw new RefusedError(message, ['an undo takes its last turn back'], { code: 'worked_in_place' });
  }
  if (isBusy(lane.state)) {
    throw new RefusedError(`lane ${lane.id} is still running`, ['wait for it, or cancel it'], { code: 'race_busy' });
  }
  if (result !== undefined) assertResultIs(race, lane.id, result);
  if (lane.state.files.length === 0)
    throw new RefusedError(`lane ${lane.id} changed nothing, so there is nothing to land`);
  // With two lanes, a wrong test can make the wrong one win. A branch changes no file, so it need not wait.
  const dispute = decidingDispute(race)?.id;
  if (dispute && seenDisputes && !seenDisputes.includes(dispute) && branch === undefined) {
    const message = 'a disputed test decides this race, and it has not been shown yet';
    throw new RefusedError(message, ['read it, then land again'], { code: 'dispute_unseen', dispute });
  }
}
