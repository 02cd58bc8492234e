import { describeError } from '../../events/errors.ts';
import type { Workspace } from '../lane/workspace.ts';
import type { RaceContext } from '../race/context.ts';
import { Checks } from './checks.ts';
import { patchedFiles } from './patched-files.ts';

/** Ends a conversation's turn that changed the folder, however it ended: records what changed, and checks it. */
export async function checkTurn(context: RaceContext, workspace: Workspace, signal: AbortSignal): Promise<void> {
  const { record, project } = context;
  if (!workspace.lastTurn?.token) return;
  // Found after the turn, which may have given the project its first test.
  const checks = new Checks(context);
  const check = checks.check && { command: checks.check.command, source: checks.check.source };
  record.add({ type: 'turn_changes', data: { changes: await patchedFiles(project.store, workspace.lastTurn), check } });
  try {
    record.add({ type: 'turn_checked', data: check ? await checks.checkLane(workspace, signal) : { state: 'none' } });
  } catch (error) {
    if (record.state.checksSkipped) record.add({ type: 'turn_checked', data: { state: 'none' } });
    else if (!signal.aborted)
      record.add({ type: 'turn_checked', data: { state: 'abstained', output: describeError(error) } });
  } finally {
    await checks.close();
  }
}
