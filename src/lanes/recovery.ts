import { isBusy, type LaneState } from '../events/lane-state.ts';
import type { TurnResult } from '../events/loop-event.ts';
import { restoreTrees } from '../workspace/restore-trees.ts';
import { LaneWorkspace } from './lane-workspace.ts';
import { NOTHING_REPORTED, resultOf } from './turn.ts';
import { endUnworkedTurn } from './unworked-turn.ts';
import { isInPlace, type Venue } from './venue.ts';

export const EDITED_BY_HAND = 'edited by hand';

/**
 * Brings a cohort up to date with what happened while no Chimera had it open: turns that a kill cut short, and
 * results edited by hand. The caller holds its lock.
 */
export async function catchUp(venue: Venue): Promise<void> {
  const { cohort } = venue;
  if (!cohort.manifest.base) return;
  const results = cohort.lanes.flatMap(({ id, state: { tree }, files }) =>
    tree ? { name: id, tree, patchFile: files.diff } : [],
  );
  await restoreTrees(venue.project, cohort.id, cohort.manifest.base, results);
  for (const record of cohort.lanes) {
    const cutShort = isBusy(record.state);
    const result = interruptedResult(record.state);
    // The user's own folder goes on changing after a turn, and none of that is the lane's work.
    const changed = (cutShort || !isInPlace(venue)) && (await new LaneWorkspace(venue, record).capture());
    if (cutShort) endUnworkedTurn(record, cohort.manifest.task ?? '', result);
    else if (changed) record.add({ type: 'system', data: EDITED_BY_HAND });
    if (cutShort || changed) cohort.save();
  }
}

/** A turn that was killed counts up to its last event, with what it had reported by then. */
function interruptedResult({ open, lastEventAt }: LaneState): TurnResult {
  if (!open) return resultOf('interrupted', null);
  return resultOf('interrupted', null, open.progress ?? NOTHING_REPORTED, lastEventAt - open.startedAt);
}
