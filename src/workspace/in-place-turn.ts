import type { WriteLog } from '../events/driver.ts';
import type { Project } from './project.ts';
import { agentIsWorking, assertNoTurnNearby, exclusively, lockTurn } from './rewrite/exclusive.ts';
import type { FileChange } from './store.ts';
import { markWhileAlive } from './turn/last-alive.ts';
import { type ClosedTurn, closeTurn, openTurn, openTurnFile } from './turn/turn-record.ts';
import { WorkLog } from './turn/work-log.ts';

export interface OpenTurn {
  before: string;
  /** For the worker. Unless it reports its writes here, every change until `finish` counts as its own. */
  writes: WriteLog;
  finish(): Promise<FinishedTurn>;
}

export interface FinishedTurn extends ClosedTurn {
  /** From `before` to `after`. */
  changes: FileChange[];
}

/** Takes the snapshot before a turn in the user's own folder. One turn at a time may be open in a project. */
export function beginTurn(project: Project, description: string): Promise<OpenTurn> {
  return exclusively(project, async () => {
    const lock = await lockTurn(project);
    if (!lock) throw agentIsWorking(project.root);
    // Asked again with the lock held, so that of two turns that start together at least one sees the other.
    const turn = await assertNoTurnNearby(project)
      .then(() => openTurn(project, description))
      .catch(async (error) => {
        await lock.release();
        throw error;
      });
    const stopMarking = await markWhileAlive(openTurnFile(project.store.home));
    const writes = new WorkLog(project, turn);
    const finish = async (): Promise<FinishedTurn> => {
      const work = await writes.settled();
      const closed = await closeTurn(project, turn, work).finally(() => stopMarking().then(lock.release));
      return { ...closed, changes: await project.store.changes(closed.before, closed.after) };
    };
    return { before: turn.before.tree, writes, finish };
  });
}
