import { isUtf8 } from 'node:buffer';
import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, statOf } from '../../workspace/disk/files.ts';
import { USUALLY_IGNORED } from '../../workspace/snapshot/folder-names.ts';
import { isScript, OUTDATED_FILE, type ProbeSet } from './probe.ts';

const MAX_PROBES = 30;
const MAX_FILES = 100;
const MAX_FILE_BYTES = 64 * 1024;

/** Each folder's own files come first, so that the limit on files never costs a script. Links are not followed. */
function* pathsIn(root: string, folder = ''): Generator<string> {
  const paths = namesIn(join(root, folder))
    .filter((name) => !USUALLY_IGNORED.includes(`${name}/`))
    .sort()
    .map((name) => join(folder, name));
  const isFolder = (path: string): boolean => lstatSync(join(root, path)).isDirectory();
  yield* paths.filter((path) => !isFolder(path));
  for (const path of paths.filter(isFolder)) yield* pathsIn(root, path);
}

function textOf(file: string): { text: string } | { fault: string } {
  const stats = lstatSync(file);
  if (!stats.isFile()) return { fault: 'is not a regular file' };
  if (stats.size > MAX_FILE_BYTES) return { fault: `is larger than the limit of ${MAX_FILE_BYTES / 1024} KiB` };
  const bytes = readFileSync(file);
  return isUtf8(bytes) ? { text: bytes.toString() } : { fault: 'is not UTF-8 text' };
}

/** To `sh` a carriage return is part of a word. Other files may be inputs that need theirs. */
function cleaned(text: string): string {
  return text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
}

/** What an examiner wrote in `folder`, and a sentence for each thing that had to be left out. */
export function readProbes(folder: string): { set: ProbeSet; leftOut: string[] } {
  const files = new Map<string, string>();
  const leftOut: string[] = [];
  let [probes, seen] = [0, 0];
  for (const path of statOf(folder)?.isDirectory() ? pathsIn(folder) : []) {
    if (++seen > MAX_FILES) {
      leftOut.push(`probes/ has more than the limit of ${MAX_FILES} files`);
      break;
    }
    const isList = path.toLowerCase() === OUTDATED_FILE;
    const read = textOf(join(folder, path));
    if ('fault' in read) leftOut.push(`probes/${path} ${read.fault}`);
    else if (isScript(path) && ++probes > MAX_PROBES) leftOut.push(`probes/ has more than ${MAX_PROBES} probes`);
    else files.set(isList ? OUTDATED_FILE : path, isList || isScript(path) ? cleaned(read.text) : read.text);
  }
  return { set: { by: 'examiner', files: Object.fromEntries(files) }, leftOut: [...new Set(leftOut)] };
}
