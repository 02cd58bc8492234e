import { join } from 'node:path';
import type { Env } from '../../process/environment.ts';
import { knownSecrets } from '../../process/mask.ts';
import { streamMasker } from '../../process/mask-stream.ts';
import { writeStreamed } from '../disk/write-stream.ts';
import { splitFields } from '../git/paths.ts';
import { line, orNull } from '../git/run.ts';
import type { Store } from '../store.ts';
import type { FileState } from './tree-output.ts';

/** Where the known secrets come from. A `Config` is one. */
export interface Secrets {
  env: Env;
  secretNames: readonly string[];
}

/** `tree` with known secrets masked in its files, such as a key that an agent wrote into one. Mostly it is `tree`. */
export async function maskedTree(store: Store, tree: string, { env, secretNames }: Secrets): Promise<string> {
  const secrets = knownSecrets(env, secretNames).flatMap((secret) => secret.split('\n').filter(Boolean));
  if (secrets.length === 0) return tree;
  const found = await orNull(store.git(['grep', '-l', '-z', '-F', '-f', '-', tree], { input: secrets.join('\n') }));
  if (!found) return tree;

  const mask = streamMasker(env, secretNames);
  const files = await store.files(tree);
  const masked = new Map<string, FileState>();
  await store.home.withTemporaryFolder(async (temporary) => {
    const draft = join(temporary, 'masked');
    for (const path of splitFields(found).map((name) => name.slice(`${tree}:`.length))) {
      const file = files.get(path);
      if (!file) continue;
      await writeStreamed(draft, mask(store.stream(['cat-file', 'blob', file.blob])));
      masked.set(path, { ...file, blob: await line(store.git(['hash-object', '-w', '--no-filters', draft])) });
    }
  });
  return store.build(tree, masked);
}
