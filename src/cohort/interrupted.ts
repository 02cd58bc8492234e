// A race that is stopped by the loss of its terminal has nowhere to say so. It leaves a note for the next command.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn } from '../workspace/disk/files.ts';
import { cohortDir } from './race-files.ts';

const notesFolder = (storageRoot: string): string => join(storageRoot, 'interrupted');

export function noteInterruption(storageRoot: string, id: string): void {
  try {
    mkdirSync(notesFolder(storageRoot), { recursive: true });
    writeFileSync(join(notesFolder(storageRoot), id), '');
  } catch {
    // The race's report says it too.
  }
}

/** The ids of the interrupted races that the user has not been told of. Each is given once. */
export function takeInterruptions(storageRoot: string): string[] {
  return namesIn(notesFolder(storageRoot)).filter((id) => {
    try {
      rmSync(join(notesFolder(storageRoot), id));
      return existsSync(cohortDir(storageRoot, id));
    } catch {
      return false;
    }
  });
}
