import { execFileSync } from 'node:child_process';
import { createPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { notesOn, type PatchedFile, type PatchLine, readPatch, splitPatch } from '../../src/events/patch.ts';
import { repoWith } from '../kit/repo.ts';

interface File {
  mode: string;
  text: string;
}
type Tree = Record<string, File>;

const NAMES = ['a', 'b/c', 'a b', 'x b/y', 'ends in a space ', 'é', '"q"', 'tab\there', 'new\nline', 'back\\\\slash'];
const LINES = ['a', 'b', '', 'crlf\r', '-- x', '++ y', '@@ -1 +1 @@', '\\ z', 'diff --git a/a b/a', 'x\rdiff --git '];

const text = fc.oneof(
  {
    weight: 6,
    arbitrary: fc
      .tuple(fc.array(fc.constantFrom(...LINES), { maxLength: 30, size: 'max' }), fc.constantFrom('', '\n'))
      .map(([lines, end]) => lines.join('\n') + end),
  },
  fc.constant('the same text\nunder another name\n'),
  fc.constantFrom('\0binary', '\0other'),
);
const tree = fc.dictionary(
  fc.constantFrom(...NAMES),
  fc.record({ mode: fc.constantFrom('100644', '100644', '100755', '120000'), text }),
);

/** What git prints for the change from one tree to the other: the patch, and the paths in its order. */
function diffOf(repo: string, trees: [Tree, Tree], ...options: string[]): { patch: string; paths: string[] } {
  const git = (args: string[], input = ''): string => execFileSync('git', args, { cwd: repo, input, encoding: 'utf8' });
  const commits = trees.map((files, at) => {
    const entries = Object.entries(files).map(
      ([name, { mode, text }]) => `M ${mode} inline ${JSON.stringify(name)}\ndata ${text.length}\n${text}\n`,
    );
    return `commit refs/heads/t${at}\ncommitter T <t@example.invalid> 0 +0000\ndata 0\n${entries.join('')}\n`;
  });
  git(['fast-import', '--quiet', '--force'], commits.join(''));
  return {
    patch: git(['diff', '-M', ...options, 't0', 't1']),
    paths: git(['diff', '-M', '-z', '--name-only', 't0', 't1']).split('\0').slice(0, -1),
  };
}

function linesOf(files: PatchedFile[]): PatchLine[] {
  return files.flatMap(({ hunks }) => hunks.flatMap(({ lines }) => lines));
}

function splitLines(text = ''): string[] {
  return text ? text.replace(/\n$/, '').split('\n') : [];
}

function expectToDescribe(file: PatchedFile, old: File | undefined, now: File | undefined): void {
  const changed = old?.text !== now?.text || (old?.mode === '120000') !== (now?.mode === '120000');
  expect(file.binary).toBe(changed && [old, now].some((side) => side?.text.includes('\0')));
  expect([file.oldMode, file.newMode]).toEqual(
    old?.mode === now?.mode ? [null, null] : [old?.mode ?? null, now?.mode ?? null],
  );
  if (file.binary) return;
  const [before, after, lines] = [splitLines(old?.text), splitLines(now?.text), linesOf([file])];
  for (const line of lines) {
    if (line.before !== null) expect(line.text).toBe(before[line.before - 1]);
    if (line.after !== null) expect(line.text).toBe(after[line.after - 1]);
  }
  const without = (all: string[], kind: string, side: 'before' | 'after'): string[] =>
    all.filter((_, at) => !lines.some((line) => line.kind === kind && line[side] === at + 1));
  expect(without(before, 'removed', 'before')).toEqual(without(after, 'added', 'after'));
}

test("git's patch of any two trees reads back as their difference, also with CRLF line ends or cut short", () => {
  const repo = repoWith();
  const options = fc.subarray(['--binary', '-U1']);
  fc.assert(
    fc.property(tree, tree, options, fc.nat(), (old, now, flags, seed) => {
      const { patch, paths } = diffOf(repo, [old, now], ...flags);

      const files = readPatch(patch);

      expect(files.map(({ path }) => path)).toEqual(paths);
      for (const file of files) expectToDescribe(file, old[file.renamedFrom ?? file.path], now[file.path]);
      expect(splitPatch(Buffer.from(patch)).map(String)).toEqual(splitPatch(patch));
      expect(readPatch(`\ufeff${patch.replaceAll('\n', '\r\n')}`)).toEqual(files);
      const kept = linesOf(readPatch(patch.slice(0, seed % (patch.length + 1)))).slice(0, -1);
      expect(kept).toEqual(linesOf(files).slice(0, kept.length));
    }),
    { numRuns: 60 },
  );
});

test('a patch that is cut short keeps its last lines and the remark that says so', () => {
  const cut = `${createPatch('f', '', 'one\ntwo\nthree\n').split('o\n+three')[0]}\n\\ cut short\n`;

  expect(linesOf(readPatch(cut)).map(({ text }) => text)).toEqual(['one', 'tw', ' cut short']);
});

test('a patch without prefixes, or without the space before an empty line, reads as an ordinary one', () => {
  const file = (text: string): Tree => ({ 'src/a.txt': { mode: '100644', text } });
  const trees: [Tree, Tree] = [file('one\n\ntwo\n'), file('one\n\nthree\n')];
  const repo = repoWith();

  const odd = diffOf(repo, trees, '--no-prefix').patch.replace('\n \n', '\n\n');

  expect(readPatch(odd)).toEqual(readPatch(diffOf(repo, trees).patch));
});

test('a file that became a link is one file', () => {
  const { patch } = diffOf(repoWith(), [{ a: { mode: '100644', text: 'x\n' } }, { a: { mode: '120000', text: 'b' } }]);

  expect(readPatch(patch).map(notesOn)).toEqual([['a link']]);
});

test.each(['', 'added: a.txt\n', '--- a/only\n', '@@ -1'])('%j changes no file', (patch) => {
  expect(readPatch(patch)).toEqual([]);
});
