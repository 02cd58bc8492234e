import { createWriteStream, renameSync, rmSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { ChimeraError, describeError } from '../../events/errors.ts';
import { fullDiskHints } from './full-disk.ts';

/** Writes a file of any size and puts it in place in one step, so that a kill leaves the old content or the new. */
export async function writeStreamed(file: string, chunks: AsyncIterable<Uint8Array>): Promise<void> {
  const draft = `${file}.${process.pid}.part`;
  try {
    await pipeline(chunks, createWriteStream(draft, { mode: 0o600 }));
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    if (error instanceof ChimeraError) throw error;
    const cause = describeError(error);
    throw new ChimeraError(`cannot write ${file}: ${cause}`, fullDiskHints(cause));
  }
}
