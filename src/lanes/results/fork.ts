import { join } from 'node:path';
import { carryLandings, forgetLandings } from '../../workspace/landing/landed.ts';
import { sourceOf } from '../../workspace/landing/source.ts';
import { maskedTree } from '../../workspace/store/masked-tree.ts';
import { savePatch } from '../../workspace/store/patches.ts';
import type { Lane } from '../lane/lane.ts';
import { savedTree, saveStart } from '../lane/workspace.ts';
import { baseOf, type RaceContext } from '../race/context.ts';

/** Journals hold this text and retention matches it, so it cannot be reworded. */
export const FORKED = 'starts afresh on';

/** Puts every lane on one lane's result. The work that this replaces is kept as a patch. */
export async function fork(context: RaceContext, from: Lane, lanes: readonly Lane[]): Promise<void> {
  const { record, project } = context;
  const tree = savedTree(context, from.id);
  const base = baseOf(record.state).tree;
  for (const lane of lanes.filter((other) => other !== from)) {
    if (savedTree(context, lane.id) !== tree) {
      const kept = await keepPatch(context, lane);
      // Its landings and its conversation are about its own files. They go first, so that a kill cannot leave them
      // standing for another lane's.
      await forgetLandings(project, sourceOf(record.state.id, lane.id), base);
      await saveStart(context, lane.id, null);
      lane.clear();
      await lane.workspace.replaceWith(tree, await from.workspace.ownDependencies());
      const where = kept ? `; its own is kept in ${kept}` : '';
      record.addToLane(lane.id, { type: 'system', data: `${FORKED} ${from.id}'s result${where}` });
    }
    await saveStart(context, lane.id, from.recorded.start ?? null);
    // What was landed of this result need not be landed again, whichever lane takes it further.
    await carryLandings(project, sourceOf(record.state.id, from.id), sourceOf(record.state.id, lane.id), base);
  }
  record.assertSaved();
}

/** Writes a lane's work to a file in the cohort, and gives its path. Null if the lane has changed nothing. */
export async function keepPatch(context: RaceContext, { id, state }: Lane): Promise<string | null> {
  const { record, project, config } = context;
  const tree = savedTree(context, id);
  const from = await maskedTree(project.store, baseOf(record.state).tree, config);
  const to = await maskedTree(project.store, tree, config);
  if (to === from) return null;
  const path = join(record.dir, `lane-${id}.turn-${state.turns}-${tree.slice(0, 8)}.diff`);
  await savePatch(project.store, { from, to }, config, path);
  return path;
}
