// The folded state of a long journal, saved so that a reader need only fold what came after. It is a cache: the state
// is derived by this build's rules, so no other build trusts it, and without it the whole journal is folded. It is in
// V8's own format, which reads long answers many times faster than JSON.
import { readFileSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { deserialize, serialize } from 'node:v8';
import { statOf } from '../../workspace/disk/files.ts';
import { checkpointFile, journalFile } from '../race-files.ts';
import type { RaceState } from '../state/race-state.ts';
import { writeWhole } from '../stored-file.ts';

const FORMAT = 1;

interface Checkpoint {
  format: number;
  build: string;
  /** Tell the journal from one that has replaced it, or has been cut. */
  inode: number;
  bytes: number;
  state: RaceState;
}

function thisBuild(): string {
  return `${import.meta.url} ${statSync(fileURLToPath(import.meta.url)).ctimeMs}`;
}

/** The journal must hold every event of `state`. */
export function writeCheckpoint(dir: string, state: RaceState): void {
  try {
    const { ino: inode, size: bytes } = statSync(journalFile(dir));
    const checkpoint: Checkpoint = { format: FORMAT, build: thisBuild(), inode, bytes, state };
    writeWhole(checkpointFile(dir), serialize(checkpoint));
  } catch {
    // The one before it, or none, will do.
  }
}

export function readCheckpoint(dir: string): RaceState | null {
  try {
    const { format, build, inode, bytes, state }: Checkpoint = deserialize(readFileSync(checkpointFile(dir)));
    const journal = statOf(journalFile(dir));
    return format === FORMAT && build === thisBuild() && journal?.ino === inode && journal.size >= bytes ? state : null;
  } catch {
    return null;
  }
}
