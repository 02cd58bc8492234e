// The one reader of unified diffs: git's, and those that a worker's tools report. It accepts any text.
import { parsePatch, type StructuredPatch } from 'diff';

const FILE_HEADER = 'diff --git ';
const NAME_LINE = /^(---|\+\+\+)\s/;
const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,\d+)? @@/;
/** After this line, git gives a binary file's bytes. */
export const BINARY_DATA = 'GIT binary patch';

export interface PatchLine {
  /** A `remark` is about the line before it, such as "No newline at end of file". */
  kind: 'added' | 'removed' | 'same' | 'remark';
  /** Without its sign. A line of a CRLF file ends in its carriage return. */
  text: string;
  /** Its numbers in the old and the new file, where it has them. */
  before: number | null;
  after: number | null;
}

export interface Hunk {
  header: string;
  lines: PatchLine[];
}

export interface PatchedFile {
  /** The path after the change, or before it for a file that was deleted. Empty if the patch names none. */
  path: string;
  renamedFrom: string | null;
  /** Git gives only the new mode of a new file, only the old one of a deleted file, and both when they differ. */
  oldMode: string | null;
  newMode: string | null;
  binary: boolean;
  hunks: Hunk[];
}

export const SIGNS = { added: '+', removed: '-', same: ' ', remark: '\\' } as const;
const KINDS: Record<string, PatchLine['kind']> = { '+': 'added', '-': 'removed', ' ': 'same', '\\': 'remark' };

/** A string or a Buffer. A patch with binary files can be too large for a string. */
interface Sliceable<Self> {
  length: number;
  indexOf(text: string, from: number): number;
  slice(start: number, end?: number): Self;
}

/** One part for each changed file, in git's order. */
export function splitPatch<Patch extends Sliceable<Patch>>(patch: Patch): Patch[] {
  const starts: number[] = [];
  let lastHeader: string | null = null;
  for (let start = 0; start < patch.length; start = patch.indexOf(`\n${FILE_HEADER}`, start) + 1 || patch.length) {
    const header = String(patch.slice(start, patch.indexOf('\n', start) + 1 || patch.length));
    // A file that became a link is one change, but git prints it as a removal and an addition.
    if (header !== lastHeader) starts.push(start);
    lastHeader = header;
  }
  return starts.map((start, at) => patch.slice(start, starts[at + 1]));
}

/** The files that a patch changes, in its order. A patch that was cut short gives all that it still holds. */
export function readPatch(patch: string): PatchedFile[] {
  const text = patch.replace(/^\ufeff/, '');
  // A header never ends in a carriage return, unless the whole patch was saved with CRLF line ends.
  const savedWithCrlf = text[text.indexOf('\n') - 1] === '\r';
  return splitPatch(savedWithCrlf ? text.replaceAll('\r\n', '\n') : text)
    .map(readFile)
    .filter(({ path, hunks }) => path || hunks.length > 0);
}

function readFile(part: string): PatchedFile {
  // Every line inside a hunk starts with a sign, so none can be mistaken for the start of a header.
  const sections = part.split(/(?<=\n)(?=@@|diff --git )/).map((text) => text.replace(/\n$/, '').split('\n'));
  const headers = sections.filter(([first]) => !first?.startsWith('@@')).flat();
  return { ...readHeader(headers), hunks: sections.flatMap((lines) => readHunk(lines) ?? []) };
}

/** `parsePatch` throws on a hunk that was cut short, and drops the function's name from a hunk's header. */
function readHunk([header = '', ...texts]: string[]): Hunk | null {
  const numbers = HUNK_HEADER.exec(header);
  if (!numbers) return null;
  let [before, after] = [Number(numbers[1]), Number(numbers[3])];
  const oldEnd = before + Number(numbers[2] ?? 1);
  const lines: PatchLine[] = [];
  for (const text of texts) {
    // Editors, and git with `diff.suppressBlankEmpty`, drop the space before an unchanged empty line.
    const kind = text === '' && before < oldEnd ? 'same' : KINDS[text.charAt(0)];
    if (!kind) continue;
    lines.push({
      kind,
      text: text.slice(1),
      before: kind === 'removed' || kind === 'same' ? before++ : null,
      after: kind === 'added' || kind === 'same' ? after++ : null,
    });
  }
  return { header, lines };
}

function readHeader(lines: string[]): Omit<PatchedFile, 'hunks'> {
  // `parsePatch` trims the names in `---` and `+++` lines, so those count only when git's own lines give no name.
  const parts = parseHeaders(lines.filter((line) => !NAME_LINE.test(line)));
  const [first, last] = [parts[0], parts.at(-1)];
  const names =
    first?.newFileName === undefined ? parseHeaders(lines.filter((line) => NAME_LINE.test(line)))[0] : first;
  const pathOf = (name = ''): string => name.replace(/^[ab]\//, '');
  return {
    path: pathOf(names?.newFileName === '/dev/null' ? names.oldFileName : names?.newFileName),
    renamedFrom: first?.isRename ? pathOf(first.oldFileName) : null,
    oldMode: first?.oldMode ?? null,
    newMode: last?.newMode ?? null,
    binary: lines.includes(BINARY_DATA) || parts.some(({ isBinary }) => isBinary),
  };
}

function parseHeaders(lines: string[]): StructuredPatch[] {
  try {
    return parsePatch(lines.join('\n'));
  } catch {
    // The patch was cut between the old name and the new one.
    return [];
  }
}

/** What a file's hunks do not show, in a few words each. */
export function notesOn({ renamedFrom, oldMode, newMode, binary }: PatchedFile): string[] {
  const modeChange = oldMode && newMode && `mode ${oldMode} → ${newMode}`;
  const mode = newMode === '120000' ? 'a link' : modeChange || (newMode === '100755' && 'executable');
  return [renamedFrom && `renamed from ${renamedFrom}`, mode, binary && 'binary'].flatMap((note) => note || []);
}
