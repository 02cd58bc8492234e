import { join } from 'node:path';
import { carryLandings, forgetLandings } from '../workspace/landing/landed.ts';
import { maskedTree } from '../workspace/store/masked-tree.ts';
import { savePatch } from '../workspace/store/patches.ts';
import type { Lane } from './lane.ts';
import { baseOf, type Venue } from './venue.ts';

export const FORKED = 'starts afresh on';

/** Puts every lane on one lane's result. The work that this replaces is kept as a patch. */
export async function fork(venue: Venue, from: Lane, lanes: readonly Lane[]): Promise<void> {
  const { cohort, project } = venue;
  const { tree } = from.workspace;
  const base = baseOf(venue).tree;
  const maskedBase = await maskedTree(project.store, base, venue.config);
  const sourceOf = ({ id }: Lane): string => `${cohort.id}/${id}`;
  for (const lane of lanes.filter((other) => other !== from)) {
    if (lane.workspace.tree !== tree) {
      const kept = await keepPatch(venue, lane, maskedBase);
      // Its landings and its conversation are about its own files. They go first, so that a kill cannot leave them
      // standing for another lane's.
      await forgetLandings(project, sourceOf(lane), base);
      lane.clear();
      await lane.workspace.replaceWith(tree);
      const where = kept ? `; its own is kept in ${kept}` : '';
      lane.workspace.record.add({ type: 'system', data: `${FORKED} ${from.id}'s result${where}` });
    }
    // What was landed of this result need not be landed again, whichever lane takes it further.
    await carryLandings(project, sourceOf(from), sourceOf(lane), base);
  }
  cohort.save();
}

/** Writes a lane's work to a file in the cohort, and gives its path. Null if the lane has changed nothing. */
async function keepPatch(venue: Venue, { id, state, workspace }: Lane, maskedBase: string): Promise<string | null> {
  const { cohort, project, config } = venue;
  const to = await maskedTree(project.store, workspace.tree, config);
  if (to === maskedBase) return null;
  const path = join(cohort.dir, `lane-${id}.turn-${state.turns}-${workspace.tree.slice(0, 8)}.diff`);
  await savePatch(project.store, { from: maskedBase, to }, config, path);
  return path;
}
