import { existsSync } from 'node:fs';
import { describeError } from '../../events/errors.ts';
import { Project } from '../project.ts';
import { Home } from '../store/home.ts';
import { openTurnFile } from '../turn/turn-record.ts';
import { holdingLock, recoverHoldingLock } from './exclusive.ts';
import { pendingFile } from './transaction.ts';

function needsRecovery(home: Home): boolean {
  return [pendingFile(home), openTurnFile(home)].some(existsSync) && existsSync(home.projectRoot);
}

/** Completes what a killed Chimera left half done in this project, and says what it did. Null if there was nothing. */
export async function recover(project: Project): Promise<string | null> {
  return needsRecovery(project.store.home) ? holdingLock(project, () => recoverHoldingLock(project)) : null;
}

/** The same for every project. One that cannot be recovered is reported, and does not stop work in the others. */
export async function recoverAll(storageRoot: string): Promise<string[]> {
  const messages: string[] = [];
  for (const { projectRoot } of Home.all(storageRoot).filter(needsRecovery)) {
    const message = await Project.open(projectRoot, storageRoot)
      .then(recover)
      .catch((error) => `An interrupted change could not be completed: ${describeError(error)}`);
    if (message) messages.push(`${projectRoot}: ${message}`);
  }
  return messages;
}
