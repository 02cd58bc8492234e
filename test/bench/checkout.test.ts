import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Repositories } from '../../src/bench/checkout/repository.ts';
import { checkOutTask } from '../../src/bench/checkout/task-checkout.ts';
import { pack, unpack, withoutLocalPaths } from '../../src/bench/queue/job-data.ts';
import type { Task } from '../../src/bench/suite/task.ts';
import { loadConfig } from '../../src/profiles/config/config.ts';
import { contentsOf, folderWith, read, writeFiles } from '../kit/files.ts';
import { commit, git, repoWith } from '../kit/repo.ts';

function taskOn(repo: string, more: Partial<Task> = {}): Task {
  const none = { check: null, setup: null, timeoutS: null, hiddenTests: null, testPatch: null, mustPass: [] };
  return { name: 't', repo, ref: 'HEAD', subdir: '', prompt: 'p', ...none, ...more };
}

test('a task in a folder of a repository reaches a worker byte for byte, less what is withheld', async () => {
  const repo = repoWith({ 'pkg/a b.txt': 'one\r\n', 'pkg/logo': Buffer.from([0, 255]), 'pkg/run.sh': '' });
  chmodSync(join(repo, 'pkg/run.sh'), 0o755);
  symlinkSync('run.sh', join(repo, 'pkg/link'));
  commit(repo, {});
  const visible = contentsOf(repo);
  commit(repo, { 'hidden[1]/test/a.sh': 'secret\r\n' });
  writeFiles(repo, { 'pkg/uncommitted': '' });
  const hiddenTests = join(repo, 'hidden[1]');
  const repositories = new Repositories(folderWith());
  const task = await repositories.pin(taskOn(join(repo, 'pkg'), { hiddenTests }));

  const payload = await pack(
    task,
    { config: loadConfig(), repositories, dir: '', withheld: [hiddenTests] },
    folderWith(),
  );
  const arrived = await unpack(withoutLocalPaths(task), payload, folderWith());
  const checkout = await checkOutTask(arrived, arrived.repo, folderWith(), []);

  expect(JSON.stringify(withoutLocalPaths(task))).not.toContain(repo);
  expect(contentsOf(checkout.root)).toEqual(visible);
  expect(checkout.workdir).toBe(join(checkout.root, 'pkg/'));
  expect(contentsOf(checkout.hiddenTests ?? '')).toEqual(contentsOf(hiddenTests));
  expect(git(join(arrived.repo), 'cat-file', '--batch-all-objects', '--batch')).not.toContain('secret');
});

test('a URL travels as it is, unless it holds a password', () => {
  const travels = (url: string): boolean => withoutLocalPaths(taskOn(url)).repo === url;

  expect(['https://a.test/x.git', 'git@a.test:x.git', 'ssh://git@a.test/x'].map(travels)).toEqual([true, true, true]);
  expect(['https://token@a.test/x.git', 'ssh://me:pw@a.test/x'].map(travels)).toEqual([false, false]);
});

test('a test patch becomes hidden files, and leaves no object in the repository', async () => {
  const repo = repoWith({ 'test_a.py': 'old\n', 'test_gone.py': '' });
  git(repo, 'rm', '-q', 'test_gone.py');
  commit(repo, { 'test_a.py': 'secret\n', 'tests/test_b.py': 'secret too\n' });
  const task = taskOn(repo, { ref: 'HEAD~', testPatch: git(repo, 'diff', 'HEAD~') });

  const { root, hiddenTests = '' } = await checkOutTask(task, repo, folderWith(), []);

  expect(Object.keys(contentsOf(hiddenTests))).toEqual(['test_a.py', 'tests/test_b.py']);
  expect([read(root, 'test_a.py'), read(hiddenTests, 'test_a.py')]).toEqual(['old\n', 'secret\n']);
  expect(git(root, 'cat-file', '--batch-all-objects', '--batch')).not.toContain('secret');
});

test('a new bench sees what was pushed to a URL since it was cloned', async () => {
  const [repo, storageRoot] = [repoWith(), folderWith()];
  const pinned = async (): Promise<string> => (await new Repositories(storageRoot).pin(taskOn(`file://${repo}`))).ref;
  await pinned();

  commit(repo, { later: '' });

  expect(await pinned()).toBe(git(repo, 'rev-parse', 'HEAD'));
});
