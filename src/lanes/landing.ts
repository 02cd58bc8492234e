import type { Cohort } from '../cohort/cohort.ts';
import { COHORT_ID, cohortDir } from '../cohort/id.ts';
import { ledgerWith, ledgerWithout } from '../cohort/landings.ts';
import type { LaneRecord } from '../cohort/lane-record.ts';
import { RefusedError } from '../events/errors.ts';
import { isBusy } from '../events/lane-state.ts';
import { oneLine } from '../events/plain-text.ts';
import type { Config } from '../profiles/config/config.ts';
import { type Landing, land } from '../workspace/land.ts';
import type { Project } from '../workspace/project.ts';
import { type Ledger, writeLedger } from '../workspace/rewrite/ledger.ts';
import { type LedgerFor, redo, type Undone, type UndoOptions, undo } from '../workspace/undo.ts';
import { baseOf, isInPlace, type Venue } from './venue.ts';

export interface LandOptions {
  /** Only these files or folders. */
  only?: string[];
  /** Commit to this new branch, and leave the user's files alone. */
  branch?: string;
}

const NO_WINNER = {
  tie: 'the verdict is a tie',
  none_passed: 'no lane passed',
  unverified: "the lanes' present files have not been verified",
};

/** The verdict's pick. With one lane and nothing known against it, there is no choice to make either. */
function defaultLane({ id, lanes, verdict }: Cohort): LaneRecord {
  const state = verdict?.verdict ?? 'unverified';
  const lane = lanes.find((each) => each.id === verdict?.pick || (lanes.length === 1 && state === 'unverified'));
  if (lane) return lane;
  throw new RefusedError(`there is no winner to land: ${NO_WINNER[state === 'winner' ? 'unverified' : state]}`, [
    `name a lane: chimera land ${id} ${lanes.map((each) => each.id).join('|')}`,
    ...(verdict ? [] : [`or check them: chimera verdict ${id} --recheck`]),
  ]);
}

export async function landLane(
  venue: Venue,
  name: string | undefined,
  options: LandOptions,
): Promise<Landing & { lane: string }> {
  const { cohort, project } = venue;
  const lane = name === undefined ? defaultLane(cohort) : cohort.lane(name);
  const base = baseOf(venue);
  if (isInPlace(venue) && options.branch === undefined) {
    throw new RefusedError('this lane worked in your own folder, so its changes are already there', [
      '`chimera undo` takes its last turn back',
    ]);
  }
  if (isBusy(lane.state)) throw new RefusedError(`lane ${lane.id} is still running`, ['wait for it, or cancel it']);
  if (lane.state.files.length === 0)
    throw new RefusedError(`lane ${lane.id} changed nothing, so there is nothing to land`);

  const landing = await land(project, {
    source: `${cohort.id}/${lane.id}`,
    base,
    tree: lane.state.tree ?? base.tree,
    only: options.only,
    branch: options.branch,
    message: `${oneLine(cohort.manifest.task ?? '', 72)}\n\nLane ${lane.id} (${lane.label}) of cohort ${cohort.id}.`,
    ledgerWith: (token) => ledgerWith(cohort.dir, { lane: lane.id, token, branch: null }),
  });
  const { branch } = landing;
  if (branch) await writeLedger(ledgerWith(cohort.dir, { lane: lane.id, token: null, branch }));
  return { ...landing, lane: lane.id };
}

/** Takes back a landing or an in-place turn, by default the last. An undone landing no longer counts as landed. */
export function undoIn(project: Project, config: Config, token?: string, options?: UndoOptions): Promise<Undone> {
  return undo(
    project,
    token,
    inCohort(config, (dir, _lane, token) => ledgerWithout(dir, token)),
    options,
  );
}

/** Takes back an undo, by default the last. */
export function redoIn(project: Project, config: Config, token?: string, options?: UndoOptions): Promise<Undone> {
  return redo(
    project,
    token,
    inCohort(config, (dir, lane, token) => ledgerWith(dir, { lane, token, branch: null })),
    options,
  );
}

function inCohort(config: Config, ledger: (dir: string, lane: string, token: string) => Ledger): LedgerFor {
  return (source, token) => {
    const [id = '', lane = ''] = source.split('/');
    return COHORT_ID.test(id) ? ledger(cohortDir(config.storageRoot, id), lane, token) : undefined;
  };
}
