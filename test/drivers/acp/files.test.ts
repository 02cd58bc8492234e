import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { applyPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readTextFile, writeTextFile } from '../../../src/drivers/acp/files.ts';
import { toPatch } from '../../../src/drivers/acp/tool-calls.ts';
import { folderWith } from '../../kit/files.ts';

test('a read gives the exact text, or the lines that were asked for', async () => {
  const path = join(folderWith({ file: '\uFEFFone\r\ntwo\r\nthree' }), 'file');

  expect(await readTextFile(path)).toBe('\uFEFFone\r\ntwo\r\nthree');
  expect(await readTextFile(path, 2, 1)).toBe('two\r\n');
  expect(await readTextFile(path, 2)).toBe('two\r\nthree');
});

test('a file that is not UTF-8 is refused, because writing it back would damage it', async () => {
  const dir = folderWith({ latin1: Buffer.from('café', 'latin1') });

  await expect(readTextFile(join(dir, 'latin1'))).rejects.toThrow('utf-8');
});

test('a named pipe blocks neither a read nor a write', async () => {
  const pipe = join(folderWith(), 'pipe');
  execFileSync('mkfifo', [pipe]);

  await expect(readTextFile(pipe)).rejects.toThrow('not a file');
  await expect(writeTextFile(pipe, 'x')).rejects.toThrow('ENXIO');
});

function patched(oldText: string | undefined, newText: string): string | false {
  return applyPatch(oldText ?? '', toPatch({ type: 'diff', path: '/lane/a', oldText, newText }, '/lane').patch);
}

test("a diff block's patch turns the old text into the new", () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '-', ' ', '\n'), maxLength: 40 });
  fc.assert(
    fc.property(fc.option(text, { nil: undefined }), text, (before, after) => patched(before, after) === after),
  );
});

test('so does the patch of a rewrite that is too large to compare line by line', () => {
  const lines = (word: string): string => Array.from({ length: 2000 }, (_, n) => `${word} ${n}`).join('\n');

  expect(patched(`${lines('old')}\n`, lines('new'))).toBe(lines('new'));
  expect(patched(undefined, `${lines('new')}\n`)).toBe(`${lines('new')}\n`);
});
