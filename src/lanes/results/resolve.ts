// A lane whose landing conflicts is brought up to the user's files, and is then asked to resolve what is left.

import { startOf } from '../../cohort/state/race-state.ts';
import { assertSameProject } from '../../workspace/identity.ts';
import { startingPoint } from '../../workspace/land.ts';
import { forgetLandings } from '../../workspace/landing/landed.ts';
import { type RebasedTree, rebaseTree } from '../../workspace/landing/rebase-tree.ts';
import { sourceOf } from '../../workspace/landing/source.ts';
import type { Lane } from '../lane/lane.ts';
import { savedTree, saveStart } from '../lane/workspace.ts';
import { baseOf, type RaceContext } from '../race/context.ts';
import { keepPatch } from './fork.ts';
import { hideTests } from './hidden-tests.ts';

/** Gives the lane's task, or null if its change fitted with no conflict. The result that it had is kept as a patch. */
export async function bringLaneUp(context: RaceContext, lane: Lane): Promise<string | null> {
  const { record, project } = context;
  const [source, tree] = [sourceOf(record.state.id, lane.id), savedTree(context, lane.id)];
  const base = startOf(lane.recorded, baseOf(record.state));
  await assertSameProject(project, base);
  await project.assertRaceable();
  const usersFiles = await hideTests(context, await project.snapshot());
  const from = await startingPoint(project, { source, base, tree }, () => true);
  const rebased = await rebaseTree(project, from, tree, usersFiles.tree);
  const kept = await keepPatch(context, lane);
  // The start moves last. Before the result has the user's changes, it would make their absence the lane's work.
  await lane.workspace.replaceWith(rebased.tree);
  await forgetLandings(project, source, usersFiles.tree);
  await saveStart(context, lane.id, usersFiles);
  const where = kept ? `; its earlier result is kept in ${kept}` : '';
  record.addToLane(lane.id, { type: 'system', data: `brought up to your present files${where}` });
  return conflictTask(rebased, kept, record.state.tasks[0] ?? '');
}

function conflictTask({ marked, unmerged }: RebasedTree, patch: string | null, task: string): string | null {
  if (marked.length + unmerged.length === 0) return null;
  const list = (heading: string, files: string[]): string[] =>
    files.length > 0 ? [[heading, ...files].join('\n- ')] : [];
  return [
    'The project has changed since you started. Your folder now has its present files with your change merged in, and the two conflict. Keep what both sides intend, and run the tests.',
    ...list('Resolve the conflict markers in:', marked),
    ...list(
      `These are as the project has them. Make your change to them again if it is still needed (it is in ${patch}):`,
      unmerged,
    ),
    `The task was:\n${task}`,
  ].join('\n\n');
}
