import { BINARY_DATA } from '../../events/patch.ts';
import type { Chunks } from '../../process/mask-stream.ts';

const MAX_BYTES_A_FILE = 256 * 1024;
const MAX_BYTES = 2 * 1024 * 1024;

/**
 * A patch of any size as text for a reader. Every file keeps its header, and binary data is dropped. Where a file's
 * lines do not fit, they end in `\ N more lines`.
 */
export async function shortenPatch(patch: Chunks): Promise<string> {
  const short = new ShortPatch();
  for await (const lines of linesOf(patch)) for (const line of lines) short.add(line);
  return short.finish();
}

class ShortPatch {
  /** Bytes, because a slice of a string would keep its whole chunk in memory. */
  readonly #kept: Buffer[] = [];
  #part: 'header' | 'hunks' | 'binary' = 'header';
  #room = MAX_BYTES;
  #roomInFile = MAX_BYTES_A_FILE;
  #omitted = 0;

  add(line: string): void {
    if (line.startsWith('diff --git ')) this.#endFile();
    if (this.#part === 'hunks') this.#addIfItFits(line);
    else if (this.#part === 'header') this.#keep(line);

    if (this.#part === 'header' && line.startsWith('@@')) this.#part = 'hunks';
    if (line === BINARY_DATA) this.#part = 'binary';
  }

  finish(): string {
    this.#endFile();
    return Buffer.concat(this.#kept).toString();
  }

  #addIfItFits(line: string): void {
    if (this.#omitted > 0 || line.length >= Math.min(this.#room, this.#roomInFile)) this.#omitted++;
    else {
      this.#room -= line.length + 1;
      this.#roomInFile -= line.length + 1;
      this.#keep(line);
    }
  }

  #endFile(): void {
    if (this.#omitted > 0) this.#keep(`\\ ${this.#omitted} more lines`);
    this.#part = 'header';
    this.#roomInFile = MAX_BYTES_A_FILE;
    this.#omitted = 0;
  }

  #keep(line: string): void {
    this.#kept.push(Buffer.from(`${line}\n`, 'latin1'));
  }
}

/** The lines that end in each chunk, as Latin-1. A line that is too long to be kept is not read whole. */
async function* linesOf(chunks: Chunks): AsyncGenerator<string[]> {
  let unfinished = '';
  for await (const chunk of chunks) {
    const lines = chunk.toString('latin1').split('\n');
    lines[0] = unfinished.length > MAX_BYTES_A_FILE ? unfinished : unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    yield lines;
  }
  if (unfinished) yield [unfinished];
}
