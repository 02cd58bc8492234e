// Git's listings of trees, of their differences and of their contents, as values.
import { decodePath, encodePath, joinFields, splitFields } from '../git/paths.ts';

/** A file's content, and its mode as `stat` gives it: the kind of file and the permissions. */
export interface FileState {
  blob: string;
  mode: number;
}

/** What becomes of one path. Null stands for no file. */
export interface Edit {
  path: string;
  before: FileState | null;
  after: FileState | null;
}

export interface FileChange {
  path: string;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  oldPath?: string;
  added: number;
  removed: number;
  binary: boolean;
}

export const LINK_MODE = 0o120000;

const STATUS: Record<string, FileChange['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

function stateOf(mode = '', blob = ''): FileState | null {
  return /^0+$/.test(mode) ? null : { blob, mode: Number.parseInt(mode, 8) };
}

/** Reads `ls-tree -r -z`. */
export function parseTree(output: Buffer): Map<string, FileState> {
  const files = new Map<string, FileState>();
  for (const field of splitFields(output)) {
    const tab = field.indexOf('\t');
    const [mode = '', , blob = ''] = field.slice(0, tab).split(' ');
    files.set(field.slice(tab + 1), { blob, mode: Number.parseInt(mode, 8) });
  }
  return files;
}

/** In git's order, which is that of the bytes. */
export function pathsThatDiffer(one: ReadonlyMap<string, FileState>, other: ReadonlyMap<string, FileState>): string[] {
  const paths: string[] = [];
  for (const [path, { blob, mode }] of one) {
    const counterpart = other.get(path);
    if (counterpart?.blob !== blob || counterpart.mode !== mode) paths.push(path);
  }
  for (const path of other.keys()) if (!one.has(path)) paths.push(path);
  return paths.map(encodePath).sort(Buffer.compare).map(decodePath);
}

/** What `update-index -z --index-info` takes to put these files in, or take them out. */
export function indexEntries(files: ReadonlyMap<string, FileState | null>): Buffer {
  const entryOf = (state: FileState | null): string =>
    state ? `${state.mode.toString(8)} ${state.blob}` : `0 ${'0'.repeat(40)}`;
  return joinFields([...files].map(([path, state]) => `${entryOf(state)}\t${path}`));
}

/** Reads `cat-file --batch`, which puts a line of id, kind and size before each object. */
export function parseBlobs(output: Buffer): Map<string, Buffer> {
  const blobs = new Map<string, Buffer>();
  for (let at = 0; at < output.length; ) {
    const start = output.indexOf('\n', at) + 1;
    const [id = '', kind, size] = output.toString('latin1', at, start - 1).split(' ');
    if (kind === 'blob') blobs.set(id, output.subarray(start, start + Number(size)));
    at = size === undefined ? start : start + Number(size) + 1;
  }
  return blobs;
}

/** Reads `diff-tree -r -z --no-renames`. */
export function parseEdits(output: Buffer): Edit[] {
  const fields = splitFields(output).reverse();
  const edits: Edit[] = [];
  while (fields.length > 0) {
    const [oldMode, newMode, oldBlob, newBlob] = (fields.pop() ?? '').slice(1).split(' ');
    edits.push({ path: fields.pop() ?? '', before: stateOf(oldMode, oldBlob), after: stateOf(newMode, newBlob) });
  }
  return edits;
}

/** Reads `diff-tree -r -z -M --raw --numstat`, which lists every file twice: its status first, its counts later. */
export function parseChanges(output: Buffer): FileChange[] {
  const fields = splitFields(output).reverse();
  const next = (): string => fields.pop() ?? '';
  const named: Pick<FileChange, 'path' | 'status' | 'oldPath'>[] = [];
  while (fields.at(-1)?.startsWith(':')) {
    const status = STATUS[next().split(' ')[4]?.[0] ?? ''] ?? 'modified';
    named.push(status === 'renamed' ? { status, oldPath: next(), path: next() } : { status, path: next() });
  }
  return named.map((change) => {
    const [added, removed] = next().split('\t');
    if (change.status === 'renamed') fields.length -= 2;
    return { ...change, added: Number(added) || 0, removed: Number(removed) || 0, binary: added === '-' };
  });
}

/** Git has this tree without being given it. */
export const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';
