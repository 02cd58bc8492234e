import { ledgerOf, standingLandings } from '../../cohort/landings.ts';
import { laneToLand } from '../../cohort/state/lane-to-land.ts';
import {
  decidingDispute,
  isInPlace,
  type RaceLane,
  type RaceState,
  resultOf,
  startOf,
} from '../../cohort/state/race-state.ts';
import { RefusedError, UsageError } from '../../events/errors.ts';
import { isBusy } from '../../events/lane-state.ts';
import { showReason } from '../../events/reason.ts';
import { installCommands } from '../../profiles/check/install-commands.ts';
import { land } from '../../workspace/land.ts';
import { sourceOf } from '../../workspace/landing/source.ts';
import type { Ledger } from '../../workspace/rewrite/ledger.ts';
import type { CommandOf, ReplyTo } from '../race/command.ts';
import { baseOf, type RaceProject, restoreLostTrees } from '../race/context.ts';
import { assertResultIs } from './answer.ts';
import { commitLane, proposeLane } from './commit.ts';

/** Lands the result that `race` holds for the lane, so what was shown and what is landed cannot drift apart. */
export async function landLane(
  race: RaceState,
  dir: string,
  { project, config }: RaceProject,
  command: CommandOf<'land'>,
): Promise<ReplyTo<'land'>> {
  const lane = laneToLand(race, command.lane);
  const base = startOf(lane, baseOf(race));
  const tree = resultOf(race, lane) ?? base.tree;
  const { only, except, branch, pullRequest } = command;
  assertLandable(race, lane, command);
  await restoreLostTrees(race, dir, project);

  const chosen = { race, dir, project, config, lane, base, tree };
  if (pullRequest) return proposeLane(chosen, command);
  if (branch !== undefined) return commitLane(chosen, { ...command, branch });
  const ledgerWith = (token: string, files: string[]): Ledger => {
    const landing = { lane: lane.id, token, branch: null, result: tree, fileCount: files.length };
    return ledgerOf(dir, [...standingLandings(dir, race.landings), landing]);
  };
  const landing = await land(project, { source: sourceOf(race.id, lane.id), base, tree, only, except, ledgerWith });
  const install = installCommands(project.root, landing.files);
  return { ...landing, install, branch: null, lane: lane.id, withUncommitted: [], pullRequest: null };
}

function assertLandable(race: RaceState, lane: RaceLane, command: CommandOf<'land'>): void {
  const { branch, pullRequest, result, seenDisputes, ifFit } = command;
  const isCommit = branch !== undefined || pullRequest !== undefined;
  if (command.message !== undefined && !isCommit)
    throw new UsageError('a message is for a commit, and a landing into your files makes none', ['name a branch']);
  if (isInPlace(race) && !isCommit) {
    const message = 'this lane worked in your own folder, so its changes are already there';
    throw new RefusedError(message, ['an undo takes its last turn back'], { code: 'worked_in_place' });
  }
  if (isBusy(lane.state)) {
    throw new RefusedError(`lane ${lane.id} is still running`, ['wait for it, or cancel it'], { code: 'race_busy' });
  }
  if (result !== undefined) assertResultIs(race, lane.id, result);
  if (lane.state.files.length === 0)
    throw new RefusedError(`lane ${lane.id} changed nothing, so there is nothing to land`);
  const why = ifFit && whyUnfit(race, lane);
  if (why) {
    const refusal = { code: 'lane_unfit', lane: lane.id, why } as const;
    throw new RefusedError(`lane ${lane.id} ${why}`, ['land it all the same, or have it try again'], refusal);
  }
  // With two lanes, a wrong test can make the wrong one win. A branch changes no file, so it need not wait.
  const dispute = decidingDispute(race)?.id;
  if (dispute && seenDisputes && !seenDisputes.includes(dispute) && branch === undefined) {
    const message = 'a disputed test decides this race, and it has not been shown yet';
    throw new RefusedError(message, ['read it, then land again'], { code: 'dispute_unseen', dispute });
  }
}

function whyUnfit({ verdict }: RaceState, { id, state }: RaceLane): string | null {
  if (state.reason !== 'completed') return `did not finish (${showReason(String(state.reason))})`;
  const judged = verdict?.lanes.find((lane) => lane.id === id);
  return judged?.failure && !judged.fit ? `has failed: ${judged.why}` : null;
}
