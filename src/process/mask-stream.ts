import type { Env } from './environment.ts';
import { escapeRegExp } from './escape-regexp.ts';
import { MASK, secretSpellings } from './mask.ts';

export type Chunks = AsyncIterable<Buffer> | Iterable<Buffer>;
export type StreamMasker = (chunks: Chunks) => AsyncGenerator<Buffer>;

/** Like `secretMasker`, for bytes of any length. */
export function streamMasker(env: Env, moreNames: readonly string[] = []): StreamMasker {
  const replacements = new Map([...secretSpellings(env, moreNames).keys()].map((spelling) => [spelling, MASK]));
  return (chunks) => replaceInStream(chunks, replacements);
}

/** Replaces each key with its value, also across the end of a chunk. Both are Latin-1: a character for each byte. */
export async function* replaceInStream(
  chunks: Chunks,
  replacements: ReadonlyMap<string, string>,
): AsyncGenerator<Buffer> {
  const keys = [...replacements.keys()].sort((a, b) => b.length - a.length);
  const [longest] = keys;
  if (longest === undefined) return yield* chunks;
  const anyKey = new RegExp(keys.map(escapeRegExp).join('|'), 'g');
  let pending = '';
  const takeUpTo = (limit: number): Buffer => {
    let [output, end] = ['', 0];
    for (const { 0: key, index } of pending.matchAll(anyKey)) {
      if (index >= limit) break;
      output += pending.slice(end, index) + replacements.get(key);
      end = index + key.length;
    }
    output += pending.slice(end, Math.max(end, limit));
    pending = pending.slice(Math.max(end, limit));
    return Buffer.from(output, 'latin1');
  };
  for await (const chunk of chunks) {
    pending += chunk.toString('latin1');
    // A key that starts after this point may end in the next chunk.
    yield takeUpTo(pending.length - longest.length + 1);
  }
  yield takeUpTo(pending.length);
}
