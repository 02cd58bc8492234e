import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { beginTurn } from '../../src/workspace/in-place-turn.ts';
import { Project } from '../../src/workspace/project.ts';
import { undo } from '../../src/workspace/undo.ts';
import { contentsOf, folderWith, read, writeFiles } from '../kit/files.ts';
import { repoWith } from '../kit/repo.ts';
import { everythingIn, lines } from './kit.ts';

const LARGE = randomBytes(1_100_000);

async function turnIn(dir: string, work: () => void, storage = folderWith()) {
  const project = await Project.open(dir, storage);
  const turn = await beginTurn(project, 'tidy up');
  work();
  return { project, storage, turn, finished: await turn.finish() };
}

test('a turn on a dirty tree is undone byte for byte after a restart', async () => {
  const repo = repoWith({ '.gitignore': '.env\ndist\n', 'a.txt': 'a', 'run.sh': '', 'lib/b.txt': 'b' });
  writeFiles(repo, { 'a.txt': 'dirty', 'large.bin': LARGE, '.env': 'KEY=1', 'dist/out.js': 'built' });
  chmodSync(join(repo, '.env'), 0o600);
  mkdirSync(join(repo, 'empty'), { mode: 0o700 });
  const [before, gitFolder] = [everythingIn(repo), contentsOf(join(repo, '.git'))];

  const { storage } = await turnIn(repo, () => {
    for (const name of ['lib', 'large.bin', '.env', 'empty']) rmSync(join(repo, name), { recursive: true });
    writeFiles(repo, { 'a.txt': 'agent', 'new/deep/c.bin': '\0', 'dist/out.js': LARGE, 'dist/more.js': '' });
    chmodSync(join(repo, 'run.sh'), 0o640);
    symlinkSync('a.txt', join(repo, 'lib'));
    mkdirSync(join(repo, 'hollow'));
  });
  await undo(await Project.open(repo, storage));

  expect(everythingIn(repo)).toEqual(before);
  expect(contentsOf(join(repo, '.git'))).toEqual(gitFolder);
});

test('outside git, later edits stay and no .git is left behind', async () => {
  const dir = folderWith({ 'a.txt': lines(), 'b.txt': 'b' });
  const { project } = await turnIn(dir, () => writeFiles(dir, { 'a.txt': lines({ 1: 'agent' }), 'new/c.txt': 'c' }));
  writeFiles(dir, { 'a.txt': lines({ 1: 'agent', 9: 'mine' }), 'b.txt': 'mine', 'new/mine.txt': 'mine' });

  expect((await undo(project)).files).toEqual(['a.txt', 'new/c.txt']);

  expect(contentsOf(dir)).toEqual({
    'a.txt': `644 ${lines({ 9: 'mine' })}`,
    'b.txt': '644 mine',
    'new/mine.txt': '644 mine',
  });
  expect(existsSync(join(dir, '.git'))).toBe(false);
});

test("a turn's patch never shows an ignored file, even one that it takes off .gitignore", async () => {
  const repo = repoWith({ '.gitignore': '.env\n' });
  writeFiles(repo, { '.env': 'KEY=old-secret' });

  const { project, finished } = await turnIn(repo, () =>
    writeFiles(repo, { '.gitignore': '', '.env': 'KEY=new-secret' }),
  );

  expect(finished.changes.map((change) => change.path)).toEqual(['.gitignore']);
  expect(String(await project.store.patch(finished.before, finished.after))).not.toContain('secret');
  await undo(project);
  expect(read(repo, '.env')).toBe('KEY=old-secret');
});

test("what a snapshot left out is named, and never taken for the turn's own", async () => {
  const repo = repoWith({ '.gitignore': '*.db\nnode_modules\n' });
  writeFiles(repo, { 'shrinks.db': LARGE, 'goes.db': LARGE, 'node_modules/dep.js': 'dep' });

  const { project } = await turnIn(repo, () => {
    rmSync(join(repo, 'goes.db'));
    writeFiles(repo, { '.gitignore': '', 'shrinks.db': 'small now' });
  });

  expect(await undo(project)).toMatchObject({ files: ['.gitignore'], leftAlone: ['goes.db'] });
  expect(Object.keys(contentsOf(repo))).toEqual(['.gitignore', 'node_modules/dep.js', 'shrinks.db']);
});

test('a file that a turn replaced with what no snapshot holds is named, and does not stop the undo', async () => {
  const repo = repoWith({ 'a.txt': 'a', pipe: 'a file' });
  const { project } = await turnIn(repo, () => execFileSync('sh', ['-c', 'rm a.txt pipe; mkfifo pipe'], { cwd: repo }));

  expect(await undo(project)).toMatchObject({ files: ['a.txt'], leftAlone: ['pipe'] });
});

test('a turn that changes nothing has nothing to undo', async () => {
  const { project, finished } = await turnIn(repoWith(), () => {});

  expect(finished).toMatchObject({ token: null, changes: [] });
  await expect(undo(project)).rejects.toThrow('nothing to undo');
});

test('while a turn is open, another turn and an undo are refused', async () => {
  const [repo, storage] = [repoWith(), folderWith()];
  const turn = await beginTurn(await Project.open(repo, storage), 'first');
  const other = await Project.open(repo, storage);

  await expect(beginTurn(other, 'second')).rejects.toThrow('an agent is working');
  await expect(undo(other)).rejects.toThrow('an agent is working');

  await turn.finish();
  await (await beginTurn(other, 'second')).finish();
});

test('a storage root inside the project is in no snapshot', async () => {
  const dir = folderWith({ 'a.txt': 'a' });

  const { project, finished } = await turnIn(dir, () => writeFiles(dir, { 'a.txt': 'b' }), join(dir, '.chimera'));

  expect(await project.store.list(finished.after)).toEqual(['a.txt']);
  expect((await undo(project)).files).toEqual(['a.txt']);
});

test('a turn that removes .git and every file is still undone, but for .git', async () => {
  const repo = repoWith({ 'src/a.txt': 'a' });

  const { project } = await turnIn(repo, () => {
    for (const name of ['.git', 'src']) rmSync(join(repo, name), { recursive: true });
  });
  await undo(project);

  expect(read(repo, 'src/a.txt')).toBe('a');
});
