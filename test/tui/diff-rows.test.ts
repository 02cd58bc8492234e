import { chmodSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { diffRows, readDiff } from '../../src/tui/review/diff-rows.ts';
import { drawDiffRow } from '../../src/tui/review/draw-diff-row.ts';
import { type Line, textOf } from '../../src/tui/text/line.ts';
import { Project } from '../../src/workspace/project.ts';
import { type Files, folderWith, writeFiles } from '../kit/files.ts';
import { repoWith } from '../kit/repo.ts';
import { LOOK, NAMED } from './look.ts';

async function drawn(before: Files, change: Files | ((dir: string) => void), split = false): Promise<Line[]> {
  const dir = repoWith(before);
  const project = await Project.open(dir, folderWith());
  const from = (await project.snapshot()).tree;
  if (typeof change === 'function') change(dir);
  else writeFiles(dir, change);
  const to = (await project.snapshot()).tree;
  const diff = readDiff(await project.store.changes(from, to), (await project.store.patch(from, to)).toString());
  return diffRows(diff, split).flatMap((row) => drawDiffRow(row, 51, { ...LOOK, theme: NAMED }));
}

const texts = (lines: Line[]): string[] => lines.map((line) => textOf(line).replace(/[ ─]+$/, '')).filter(Boolean);

test('only the words that changed are marked', async () => {
  const lines = await drawn({ a: 'keep\nround the total down\n' }, { a: 'keep\nround the total up\n' });

  expect(texts(lines)).toEqual([
    'a modified +1 -1',
    '    1   keep',
    '    2 - round the total down',
    '    2 + round the total up',
  ]);
  expect(lines.flat().filter(({ style }) => style.includes('_word'))).toMatchObject([{ text: 'down' }, { text: 'up' }]);
});

test('lines that share little but their spaces have no words marked', async () => {
  const lines = await drawn({ a: '        let a = b;\n' }, { a: '        return count + more;\n' });

  expect(lines.flat().filter(({ style }) => style.includes('_word'))).toEqual([]);
});

test('side by side, a changed line faces what it replaced', async () => {
  const lines = await drawn({ a: 'old\n' }, { a: 'new\nmore\n' }, true);

  expect(texts(lines).slice(1)).toEqual([
    '    1 - old              │    1 + new',
    '                         │    2 + more',
  ]);
});

test('changes that have no visible text still show', async () => {
  const lines = await drawn({ crlf: 'a\n', end: 'a\n', link: 'a\n', run: 'a\n' }, (dir) => {
    writeFiles(dir, { crlf: 'a\r\n', end: 'a', bin: new Uint8Array([0, 1]), 'é "x" y': '-- a\n' });
    chmodSync(join(dir, 'run'), 0o755);
    rmSync(join(dir, 'link'));
    symlinkSync('run', join(dir, 'link'));
  });

  const all = texts(lines).join('\n');
  for (const wanted of ['binary', '+ a␍', 'the new file has no newline', 'a link', '100644 → 100755', '+ -- a']) {
    expect(all).toContain(wanted);
  }
});

test('prose is wrapped at words, and code at the edge', async () => {
  const line = 'Every amount is rounded to the nearest wholenumber of cents.\n';

  const lines = texts(await drawn({ keep: '' }, { 'a.md': line, 'b.js': line }));

  expect(lines.filter((text) => text.endsWith('cents.')).map((text) => text.trim())).toEqual([
    'wholenumber of cents.',
    'enumber of cents.',
  ]);
});
