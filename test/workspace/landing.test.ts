import { chmodSync, existsSync, mkdirSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { carryLandings } from '../../src/workspace/landing/landed.ts';
import type { Ledger } from '../../src/workspace/rewrite/ledger.ts';
import { projectOfToken, undo } from '../../src/workspace/undo.ts';
import { contentsOf, folderWith, read, writeFiles } from '../kit/files.ts';
import { commit, git, repoWith } from '../kit/repo.ts';
import { commitLane, everythingIn, landLane, lines, startIn } from './kit.ts';

async function raceOn(files: Record<string, string | Buffer>) {
  const repo = repoWith(files);
  const start = await startIn(repo);
  return { repo, start, lane: await start.lane() };
}

test('a landing merges with later commits and edits, and leaves the index, HEAD and branches alone', async () => {
  const { repo, start, lane } = await raceOn({ 'a.txt': lines() });
  writeFiles(lane.path, { 'a.txt': lines({ 6: 'lane' }) });
  commit(repo, { 'a.txt': lines({ 1: 'committed' }) });
  writeFiles(repo, { 'a.txt': lines({ 1: 'committed', 12: 'edited' }) });
  const gitFolder = contentsOf(join(repo, '.git'));

  expect(await landLane(start, lane)).toMatchObject({ files: ['a.txt'] });

  expect(read(repo, 'a.txt')).toBe(lines({ 1: 'committed', 6: 'lane', 12: 'edited' }));
  expect(contentsOf(join(repo, '.git'))).toEqual(gitFolder);
});

test('Latin-1 with CRLF merges byte for byte', async () => {
  const latin = (replaced: Record<number, string>): Buffer => Buffer.from(lines(replaced, '\r\n'), 'latin1');
  const { repo, start, lane } = await raceOn({ 'a.txt': latin({ 4: 'é' }) });
  writeFiles(lane.path, { 'a.txt': latin({ 4: 'é', 8: 'ñ' }) });
  writeFiles(repo, { 'a.txt': latin({ 1: 'ü', 4: 'é' }) });

  await landLane(start, lane);

  expect(contentsOf(repo)['a.txt']).toBe(`644 ${lines({ 1: 'ü', 4: 'é', 8: 'ñ' }, '\r\n')}`);
});

test('a conflict names its files, changes nothing and offers the ways out', async () => {
  const { repo, start, lane } = await raceOn({ 'a.txt': lines(), 'b.bin': '\0one', 'c.txt': 'c', 'd.txt': 'd' });
  writeFiles(lane.path, { 'a.txt': lines({ 3: 'lane' }), 'b.bin': '\0two', 'd.txt': 'D', 'fine.txt': 'x' });
  rmSync(join(lane.path, 'c.txt'));
  writeFiles(repo, { 'a.txt': lines({ 3: 'mine' }), 'b.bin': '\0three', 'c.txt': 'edited' });
  rmSync(join(repo, 'd.txt'));
  const before = everythingIn(repo);

  await expect(landLane(start, lane)).rejects.toMatchObject({
    refusal: { code: 'landing_conflict', files: ['a.txt', 'b.bin', 'c.txt', 'd.txt'] },
  });
  expect(everythingIn(repo)).toEqual(before);
});

test("an ignored or untracked file of the user's is never overwritten, nor a link followed", async () => {
  const { repo, start, lane } = await raceOn({ '.gitignore': '.env\n*.log\n', 'dir/old.txt': 'old' });
  const outside = folderWith();
  rmSync(join(lane.path, 'dir'), { recursive: true });
  writeFiles(lane.path, { '.gitignore': '', '.env': 'lane', 'new.txt': 'lane', dir: 'a file', 'out/x': '', 'n/x': '' });
  writeFiles(repo, { '.env': 'mine', 'new.txt': 'mine', 'dir/keep.log': 'mine', n: 'mine' });
  symlinkSync(outside, join(repo, 'out'));
  const before = everythingIn(repo);

  await expect(landLane(start, lane)).rejects.toMatchObject({
    refusal: { files: ['.env', 'dir/keep.log', 'n', 'new.txt', 'out'] },
  });
  expect(everythingIn(repo)).toEqual(before);
  expect(everythingIn(outside)).toEqual({});
});

test('an edit follows a rename, whichever side renamed', async () => {
  const [one, two] = [lines(), lines().replaceAll('line', 'another row')];
  const { repo, start, lane } = await raceOn({ 'one.txt': one, 'two.txt': two });
  renameSync(join(lane.path, 'one.txt'), join(lane.path, 'by-lane.txt'));
  writeFiles(repo, { 'one.txt': `${one}mine\n` });
  renameSync(join(repo, 'two.txt'), join(repo, 'by-user.txt'));
  writeFiles(lane.path, { 'two.txt': `${two}lane\n` });

  await landLane(start, lane);

  expect(contentsOf(repo)).toEqual({ 'by-lane.txt': `644 ${one}mine\n`, 'by-user.txt': `644 ${two}lane\n` });
});

test('a private file stays private, and can become runnable', async () => {
  const { repo, start, lane } = await raceOn({ secret: 'a', script: 'a' });
  for (const name of ['secret', 'script']) chmodSync(join(repo, name), 0o600);
  writeFiles(lane.path, { secret: 'b' });
  chmodSync(join(lane.path, 'script'), 0o755);

  await landLane(start, lane);
  expect(contentsOf(repo)).toEqual({ secret: '600 b', script: '700 a' });

  await undo(start.project);
  expect(contentsOf(repo)).toEqual({ secret: '600 a', script: '600 a' });
});

test('--only takes chosen files and folders from different lanes, and the rest can follow', async () => {
  const { repo, start, lane: a } = await raceOn({ 'src/x.txt': 'x', 'y.txt': 'y', 'old.txt': lines() });
  const b = await start.lane('B');
  writeFiles(a.path, { 'src/x.txt': 'A', 'src/z.txt': 'A', 'rest.txt': 'A' });
  writeFiles(b.path, { 'src/x.txt': 'B', 'y.txt': 'B' });
  renameSync(join(b.path, 'old.txt'), join(b.path, 'new.txt'));

  expect((await landLane(start, a, { only: ['./src/'] })).files).toEqual(['src/x.txt', 'src/z.txt']);
  expect((await landLane(start, b, { only: [join(repo, 'y.txt'), 'new.txt'] })).files).toEqual([
    'new.txt',
    'old.txt',
    'y.txt',
  ]);
  expect((await landLane(start, a)).files).toEqual(['rest.txt']);
  await expect(landLane(start, a, { only: ['y.txt'] })).rejects.toThrow('the lane did not change y.txt');
});

test('landing again brings only what is new', async () => {
  const { repo, start, lane } = await raceOn({ 'a.txt': lines() });
  writeFiles(lane.path, { 'a.txt': lines({ 2: 'first' }), 'b.txt': 'first', 'unwanted.txt': 'x' });
  await landLane(start, lane);
  writeFiles(repo, { 'b.txt': 'reworded' });
  rmSync(join(repo, 'unwanted.txt'));
  writeFiles(lane.path, { 'a.txt': lines({ 2: 'second' }) });

  expect((await landLane(start, lane)).files).toEqual(['a.txt']);

  expect(contentsOf(repo)).toEqual({ 'a.txt': `644 ${lines({ 2: 'second' })}`, 'b.txt': '644 reworded' });
});

test('a landing that was undone, or thrown away with git, can be made again', async () => {
  const { repo, start, lane } = await raceOn({ 'a.txt': 'a' });
  writeFiles(lane.path, { 'a.txt': 'lane' });
  await landLane(start, lane);
  expect(await landLane(start, lane)).toEqual({ token: null, files: [] });

  git(repo, 'checkout', '.');
  expect((await landLane(start, lane)).files).toEqual(['a.txt']);

  await undo(start.project);
  writeFiles(lane.path, { 'b.txt': 'lane' });
  expect((await landLane(start, lane)).files).toEqual(['a.txt', 'b.txt']);
});

test('after a fork, what was landed of the one lane counts for the other', async () => {
  const { repo, start, lane: a } = await raceOn({ 'a.txt': 'base' });
  writeFiles(a.path, { 'a.txt': 'round one' });
  await landLane(start, a);
  const b = await start.lane('B', { tree: await a.snapshot() });
  await carryLandings(start.project, 'race/A', 'race/B', start.base.tree);
  writeFiles(b.path, { 'a.txt': 'round two' });

  await landLane(start, b);

  expect(read(repo, 'a.txt')).toBe('round two');
});

test("--branch commits the lane's files and touches neither the user's files nor their index", async () => {
  const repo = repoWith({ 'a.txt': 'a', 'gone.txt': 'x' });
  writeFiles(repo, { 'notes.txt': 'not for a commit' });
  const start = await startIn(repo);
  const lane = await start.lane();
  writeFiles(lane.path, { 'a.txt': 'lane' });
  rmSync(join(lane.path, 'gone.txt'));
  const [files, index] = [everythingIn(repo), read(repo, '.git/index')];

  await commitLane(start, lane, { branch: 'fix/it' });

  expect(git(repo, 'log', '--format=%s', '--name-status', 'main..fix/it')).toBe('Do the task\n\nM\ta.txt\nD\tgone.txt');
  expect([everythingIn(repo), read(repo, '.git/index')]).toEqual([files, index]);
  await expect(commitLane(start, lane, { branch: 'fix/it' })).rejects.toThrow('already exists');
  await expect(commitLane(start, lane, { branch: 'fix' })).rejects.toThrow('the branch fix/it already exists');
  await expect(commitLane(start, lane, { branch: '--force' })).rejects.toThrow('not a valid name');
});

test('undo keeps later edits, refuses one to the same lines, and goes back landing by landing', async () => {
  const { repo, start, lane } = await raceOn({ 'a.txt': lines() });
  mkdirSync(join(repo, 'empty'));
  writeFiles(lane.path, { 'a.txt': lines({ 2: 'lane' }) });
  const { token } = await landLane(start, lane);
  writeFiles(lane.path, { 'empty/new/b.txt': 'b' });
  await landLane(start, lane);

  expect(await undo(start.project)).toMatchObject({ files: ['empty/new/b.txt'], source: 'race/A' });
  expect(statSync(join(repo, 'empty')).isDirectory() && !existsSync(join(repo, 'empty/new'))).toBe(true);

  writeFiles(repo, { 'a.txt': lines({ 2: 'mine' }) });
  await expect(undo(start.project)).rejects.toMatchObject({ files: ['a.txt'] });

  writeFiles(repo, { 'a.txt': lines({ 2: 'lane', 9: 'mine' }) });
  expect((await projectOfToken(start.storage, token ?? ''))?.root).toBe(repo);
  await undo(start.project, token ?? '');
  expect(read(repo, 'a.txt')).toBe(lines({ 9: 'mine' }));
  await expect(undo(start.project)).rejects.toThrow('nothing to undo');
});

test('a file that the user saves after the plan was made is not overwritten', async () => {
  const repo = repoWith({ 'a.txt': 'a\n' });
  const start = await startIn(repo);
  const lane = await start.lane();
  writeFiles(lane.path, { 'a.txt': 'lane\n' });
  // A landing asks for its ledger between making its plan and carrying it out.
  const ledgerWith = (): Ledger => {
    writeFiles(repo, { 'a.txt': 'mine\n' });
    return { file: join(start.storage, 'ledger'), text: '' };
  };

  await expect(landLane(start, lane, { ledgerWith })).rejects.toThrow('conflict in a.txt');

  expect(read(repo, 'a.txt')).toBe('mine\n');
});
