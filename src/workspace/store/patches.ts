// Patches with known secrets masked. None is ever held in memory whole.
import { rm } from 'node:fs/promises';
import { streamMasker } from '../../process/mask-stream.ts';
import { writeStreamed } from '../disk/write-stream.ts';
import type { Store } from '../store.ts';
import type { Secrets } from './masked-tree.ts';

export interface TreePair {
  from: string;
  to: string;
}

/** A binary patch is compressed, so a secret in one stays unless both trees come from `maskedTree`. */
export function maskedPatch(store: Store, { from, to }: TreePair, secrets: Secrets): AsyncGenerator<Buffer> {
  return streamMasker(secrets.env, secrets.secretNames)(store.streamPatch(from, to));
}

/** Writes the masked patch to `file`, or removes `file` when the trees are the same. */
export function savePatch(store: Store, trees: TreePair, secrets: Secrets, file: string): Promise<void> {
  return trees.from === trees.to ? rm(file, { force: true }) : writeStreamed(file, maskedPatch(store, trees, secrets));
}
