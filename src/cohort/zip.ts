import { readFileSync, statSync } from 'node:fs';
import { type UnzipFileInfo, unzipSync } from 'fflate';
import { ChimeraError, describeError, UsageError } from '../events/errors.ts';
import { oneLine } from '../events/plain-text.ts';

const MIB = 1024 * 1024;
const MAX_ZIP_BYTES = 256 * MIB;
const MAX_UNPACKED_BYTES = 512 * MIB;
const MAX_ENTRIES = 2000;

/** The trees of the base and the lanes, as a git pack. */
export const PACK = 'trees.pack';

/** The files that an export holds. Locks, held folders and landings belong to one machine. */
export const EXPORTED_FILE =
  /^((manifest|summary|evidence)\.json|trees\.pack|lane-[A-Z]\d{0,4}\.(events\.jsonl|transcript\.txt|history\.json|(turn-[\w-]+\.)?diff))$/;

/** The cohort's files in a zip. The limits are checked on its directory, before anything is unpacked. */
export function readCohortZip(path: string): Map<string, Uint8Array> {
  const refuse = (why: string): never => {
    throw new UsageError(`cannot import ${path}: ${why}`, [
      '`chimera cohorts export ID` makes a zip that can be imported',
    ]);
  };
  const stat = statSync(path, { throwIfNoEntry: false });
  if (!stat?.isFile()) return refuse('there is no such file');
  if (stat.size > MAX_ZIP_BYTES) refuse(`it is larger than the limit of ${MAX_ZIP_BYTES / MIB} MiB`);

  let [entries, bytes] = [0, 0];
  const inspect = ({ name, size, originalSize }: UnzipFileInfo): false => {
    bytes += Math.max(size, originalSize);
    if (++entries > MAX_ENTRIES) refuse(`it has more than the limit of ${MAX_ENTRIES} files`);
    if (bytes > MAX_UNPACKED_BYTES) refuse(`it unpacks to more than the limit of ${MAX_UNPACKED_BYTES / MIB} MiB`);
    if (/^[/\\]|(^|[/\\])\.\.([/\\]|$)/.test(name))
      refuse(`"${oneLine(name, 80)}" would lie outside the race's folder`);
    return false;
  };
  try {
    const zip = readFileSync(path);
    unzipSync(zip, { filter: inspect });
    const files = new Map(Object.entries(unzipSync(zip, { filter: ({ name }) => EXPORTED_FILE.test(name) })));
    return files.has('manifest.json') ? files : refuse('it has no manifest.json at its top level');
  } catch (error) {
    if (error instanceof ChimeraError) throw error;
    return refuse(describeError(error));
  }
}
