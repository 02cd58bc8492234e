import { execFileSync } from 'node:child_process';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Files, folderWith, writeFiles } from '../kit/files.ts';
import { needs } from '../kit/needs.ts';
import { git, repoWith } from '../kit/repo.ts';
import { commitLane, lines, startIn } from './kit.ts';

/** Commits what `work` does in a lane of a project that has the `uncommitted` files. */
async function committed(repo: string, uncommitted: Files, work: (lane: string) => void): Promise<string[]> {
  writeFiles(repo, uncommitted);
  const start = await startIn(repo);
  const lane = await start.lane();
  work(lane.path);
  return (await commitLane(start, lane, { branch: 'fix' })).withUncommitted;
}

const everyObject = (repo: string): string => git(repo, 'cat-file', '--batch-all-objects', '--batch');

test("a commit has the lane's lines alone, through a rename too, and the user's never reach the repository", async () => {
  const other = (changes = {}): string => lines(changes).toUpperCase();
  const repo = repoWith({ 'a.txt': lines(), 'old.txt': other(), 'gone.txt': 'x\n' });
  const mine = { 'a.txt': lines({ 1: 'private' }), 'old.txt': other({ 1: 'private' }), 'gone.txt': 'private\n' };

  const held = await committed(repo, { ...mine, 'notes.txt': 'private\n' }, (lane) => {
    writeFiles(lane, { 'a.txt': lines({ 1: 'private', 8: 'lane' }) });
    renameSync(join(lane, 'old.txt'), join(lane, 'new.txt'));
    for (const name of ['gone.txt', 'notes.txt']) rmSync(join(lane, name));
  });

  expect(held).toEqual([]);
  expect(git(repo, 'ls-tree', '--name-only', 'fix')).toBe('a.txt\nnew.txt');
  expect(`${git(repo, 'show', 'fix:a.txt', 'fix:new.txt')}\n`).toBe(lines({ 8: 'lane' }) + other());
  expect(everyObject(repo)).not.toMatch(/private/i);
  git(repo, 'fsck', '--strict');
});

test('files in which the change builds on uncommitted work are committed whole, and named', async () => {
  const repo = repoWith({ 'same-line.txt': 'a\n', 'b.bin': '\0one' });
  const mine = { 'same-line.txt': 'mine\n', 'b.bin': '\0two', 'untracked.txt': 'mine\n' };

  const held = await committed(repo, mine, (lane) =>
    writeFiles(lane, {
      'same-line.txt': 'mine, lane\n',
      'b.bin': '\0three',
      'untracked.txt': 'mine\nlane\n',
      'new.txt': 'n',
    }),
  );

  expect(held).toEqual(['b.bin', 'same-line.txt', 'untracked.txt']);
  expect(git(repo, 'show', 'fix:untracked.txt')).toBe('mine\nlane');
});

test("line endings that git converts are not taken for the user's work", async () => {
  const repo = repoWith({ '.gitattributes': '* text=auto\n', 'a.txt': lines() });

  const held = await committed(repo, { 'a.txt': lines({ 1: 'private' }, '\r\n') }, (lane) =>
    writeFiles(lane, { 'a.txt': lines({ 1: 'private', 8: 'lane' }, '\r\n') }),
  );

  expect([held, `${git(repo, 'show', 'fix:a.txt')}\n`]).toEqual([[], lines({ 8: 'lane' })]);
});

test('the commit is signed if the user signs theirs, and no branch is made if that fails', async (context) => {
  needs(context, 'ssh-keygen');
  const [repo, key] = [repoWith(), join(folderWith(), 'key')];
  const settings = { 'commit.gpgSign': 'true', 'gpg.format': 'ssh', 'user.signingKey': key };
  for (const setting of Object.entries(settings)) git(repo, 'config', ...setting);
  const work = (lane: string): void => writeFiles(lane, { 'a.txt': 'a' });

  await expect(committed(repo, {}, work)).rejects.toThrow(key);
  expect(git(repo, 'branch', '--list', 'fix')).toBe('');

  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  await committed(repo, {}, work);
  expect(git(repo, 'cat-file', 'commit', 'fix')).toContain('BEGIN SSH SIGNATURE');
});
