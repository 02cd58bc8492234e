import { Zip, ZipDeflate } from 'fflate';
import type { Chunks } from '../process/mask-stream.ts';

/** A zip of these files, made piece by piece as it is read. */
export async function* zipStream(files: AsyncIterable<[name: string, content: Chunks]>): AsyncGenerator<Uint8Array> {
  const ready: Uint8Array[] = [];
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    ready.push(bytes);
  });
  for await (const [name, content] of files) {
    const entry = new ZipDeflate(name, { level: 3 });
    zip.add(entry);
    for await (const chunk of content) {
      entry.push(chunk);
      yield* ready.splice(0);
    }
    entry.push(new Uint8Array(), true);
  }
  zip.end();
  yield* ready;
}
