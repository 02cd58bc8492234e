// After a power cut a new file can be there and empty. Git takes an empty object for one that it has, and would never
// write it again.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, statOf } from '../disk/files.ts';
import { GitError } from '../git/run.ts';

const LOSS_STAMP = 'objects-lost';
const NAMES_LOST_OBJECT =
  /bad (tree )?object|not a tree object|Not a valid object name [0-9a-f]{40}$|unable to read (tree|sha1|[0-9a-f]{40})|failed to unpack tree|is corrupt|object file .* is empty/m;

/** The store lacks something that was saved in it. */
export class LostObjectError extends GitError {
  constructor(store: string, { message, exitCode }: GitError) {
    super(`files that Chimera saved in ${store} are missing or damaged (${message.split('\n')[0]})`, exitCode, [
      "a lane's patch is also in its race's folder, as lane-<letter>.diff, for `git apply`",
      'new races are not affected; `chimera cohorts rm ID` removes one that cannot be read',
    ]);
  }
}

export function explainLoss(store: string, error: unknown): unknown {
  return error instanceof GitError && NAMES_LOST_OBJECT.test(error.message) ? new LostObjectError(store, error) : error;
}

export function removeEmptyObjects(store: string): void {
  const objects = join(store, 'objects');
  const empty = namesIn(objects)
    .flatMap((folder) => namesIn(join(objects, folder)).map((name) => join(objects, folder, name)))
    .filter((file) => /\/([0-9a-f]{38}|pack-\w+\.(pack|idx))$/.test(file) && statOf(file)?.size === 0);
  if (empty.length > 0) noteLoss(store);
  for (const file of empty) rmSync(file, { force: true });
}

export function noteLoss(store: string): void {
  writeFileSync(join(store, LOSS_STAMP), `${new Date().toISOString()}\n`);
}

/** Whether `file`, an index or a pin, is missing or may name objects that the store has lost since it was written. */
export function predatesLoss(store: string, file: string): boolean {
  return (statOf(file)?.mtimeMs ?? -1) < (statOf(join(store, LOSS_STAMP))?.mtimeMs ?? 0);
}
