// Compiling a project's modules can be half of a Python test run, and every run starts in a clean copy. So what the base
// compiled is lent to later runs, for the files that are as the base has them. Nothing that a lane's run wrote is lent.
import { mkdirSync, readFileSync, type Stats, writeFileSync } from 'node:fs';
import { statIfPermitted } from '../../workspace/disk/files.ts';
import { FolderView } from '../../workspace/disk/folder-view.ts';
import { childOf, onDisk, parentOf } from '../../workspace/git/paths.ts';

const CACHE = '__pycache__';
/** Plain compilations only. pytest and other tools that rewrite code add to the name. */
const COMPILED = /__pycache__\/([^/]+)\.cpython-\d+\.pyc$/;
/** Since Python 3.7 the header has, after the version, these three words: no flags, and the source's time and size. */
const STAMP_AT = 4;
const MAX_BYTES = 100 * 2 ** 20;

export interface Bytecode {
  path: string;
  source: string;
  bytes: Buffer;
}

const inSeconds = (ms: number): number => Math.floor(ms / 1000);

function stampOf({ mtimeMs, size }: Stats): Buffer {
  const stamp = Buffer.alloc(12);
  stamp.writeUInt32LE(inSeconds(mtimeMs) >>> 0, 4);
  stamp.writeUInt32LE(size >>> 0, 8);
  return stamp;
}

/** What Python has compiled in `root` from those of `files` that nothing has written since `time`. */
export function readBytecode(root: string, files: readonly string[], time: number): Bytecode[] {
  const sources = new Set(files.filter((path) => path.endsWith('.py')));
  const view = new FolderView(root);
  const caches = new Set([...sources].map((path) => childOf(parentOf(path), CACHE)));
  const found: Bytecode[] = [];
  let room = MAX_BYTES;
  for (const path of [...caches].flatMap((cache) => view.pathsIn(cache))) {
    const source = path.replace(COMPILED, '$1.py');
    if (source === path || !sources.has(source) || view.kindOf(path) !== 'file') continue;
    const stats = statIfPermitted(onDisk(root, source));
    if (!stats?.isFile() || stats.ctimeMs > time) continue;
    const bytes = readFileSync(onDisk(root, path));
    room -= bytes.length;
    if (room < 0) break;
    if (bytes.indexOf(stampOf(stats), STAMP_AT) === STAMP_AT) found.push({ path, source, bytes });
  }
  return found;
}

/** Puts bytecode into a copy in which nothing has run yet. The caller leaves out that of sources which differ there. */
export function writeBytecode(root: string, compiled: readonly Bytecode[]): void {
  const view = new FolderView(root);
  for (const { path, source, bytes } of compiled) {
    const stats = view.kindOf(source) === 'file' && statIfPermitted(onDisk(root, source));
    // Python compares whole seconds, and would miss that a set-up rewrites the file within this one.
    if (!stats || inSeconds(stats.mtimeMs) >= inSeconds(Date.now()) || view.kindOf(parentOf(path))) continue;
    stampOf(stats).copy(bytes, STAMP_AT);
    mkdirSync(onDisk(root, parentOf(path)), { recursive: true });
    writeFileSync(onDisk(root, path), bytes);
  }
}
