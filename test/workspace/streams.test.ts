import fc from 'fast-check';
import { expect, test } from 'vitest';
import { secretMasker } from '../../src/process/mask.ts';
import { streamMasker } from '../../src/process/mask-stream.ts';
import { patchText } from '../../src/report/race/patch-text.ts';
import { collectUpTo } from '../../src/workspace/git/run.ts';
import { shortenPatch } from '../../src/workspace/store/shorten-patch.ts';
import { writeFiles } from '../kit/files.ts';
import { repoWith } from '../kit/repo.ts';
import { startIn } from './kit.ts';

test('a stream is masked as the whole text is, wherever its chunks end', async () => {
  const env = { A_TOKEN: 'sk-1234.5678', B_TOKEN: 'sk-1234.5678-longer', C_TOKEN: 'two\nlines é' };
  const pieces = fc.array(fc.constantFrom(...Object.values(env), 'two\n+lines é', 'sk-12', 'ü', '\n'));
  await fc.assert(
    fc.asyncProperty(pieces, fc.integer({ min: 1, max: 40 }), async (parts, size) => {
      const bytes = Buffer.from(parts.join(''));
      const chunks = Array.from({ length: bytes.length / size + 1 }, (_, at) =>
        bytes.subarray(at * size, (at + 1) * size),
      );

      expect(String(await collectUpTo(streamMasker(env)(chunks)))).toBe(secretMasker(env)(parts.join('')));
    }),
  );
});

test('a shortened patch names every file, and counts the lines that it leaves out', async () => {
  const repo = repoWith();
  const { project, base } = await startIn(repo);
  writeFiles(repo, { a: 'a line\n'.repeat(100_000), b: 'x'.repeat(1e6), c: Buffer.alloc(9), d: 'é\n' });

  const text = await shortenPatch(project.store.streamPatch(base.tree, (await project.snapshot()).tree));

  expect(text.length).toBeLessThan(300_000);
  const [a, b, c, d] = patchText(text);
  expect((a?.lines.filter((line) => line === '+a line').length ?? 0) + (a?.omitted ?? 0)).toBe(100_000);
  expect([b?.omitted, c?.lines.at(-1), d?.lines.at(-1)]).toEqual([2, 'binary', '+é']);
});
