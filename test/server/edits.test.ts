import { createPatch } from 'diff';
import { expect, test } from 'vitest';
import { readablePatch } from '../../src/lanes/results/patched-files.ts';
import { notYetShown } from '../../src/server/code/edits.ts';

const edit = (from: string, to: string) => ({ path: 'a.txt', patch: createPatch('a.txt', from, to) });
const change = (from: string, to: string) =>
  ({ ...edit(from, to), status: 'modified', added: 1, removed: 1, binary: false }) as const;

test('a file that tools changed in several steps is not shown again', () => {
  expect(notYetShown([change('one\n', 'three\n')], [edit('one\n', 'two\n'), edit('two\n', 'three\n')])).toEqual([]);
});

test('a file that a command changed after a tool had is shown again, whole', () => {
  expect(notYetShown([change('one\n', 'two\nhidden\n')], [edit('one\n', 'two\n')])).toEqual([
    edit('one\n', 'two\nhidden\n'),
  ]);
});

test('a huge patch is cut short, and says so', async () => {
  const patch = await readablePatch([Buffer.from(`@@ -0,0 +1,1000000 @@\n${'+line\n'.repeat(1_000_000)}`)]);

  expect(patch.length).toBeLessThan(600_000);
  expect(patch).toMatch(/\+line\n\\ \d{6} more lines\n$/);
});
