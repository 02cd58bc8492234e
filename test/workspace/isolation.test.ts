import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LaneFolder } from '../../src/workspace/lane-folder.ts';
import { Scratch } from '../../src/workspace/scratch.ts';
import { contentsOf, folderWith, read, writeFiles } from '../kit/files.ts';
import { commit, git, repoWith } from '../kit/repo.ts';
import { startIn } from './kit.ts';

test("a lane is a worktree with the user's files as they are, its history and a clean status", async () => {
  const repo = repoWith({ 'a.txt': 'one\n', 'gone.txt': 'x', '.gitignore': '*.log\n' });
  git(repo, 'switch', '-qc', 'feature');
  rmSync(join(repo, 'gone.txt'));
  writeFiles(repo, { 'a.txt': 'edited\n', 'new.txt': 'untracked\n', 'debug.log': 'ignored' });

  const lane = await (await startIn(repo)).lane();

  expect(Object.keys(contentsOf(lane.path))).toEqual(['.gitignore', 'a.txt', 'new.txt']);
  expect(read(lane.path, 'a.txt')).toBe('edited\n');
  expect(git(lane.path, 'status', '--short', '--branch')).toBe('## feature');
  expect(git(lane.path, 'diff', '--name-only', 'main').split('\n')).toEqual(['a.txt', 'gone.txt', 'new.txt']);
  expect(git(lane.path, 'worktree', 'list', '--porcelain')).toContain(`worktree ${lane.path}\n`);
});

test('no stash, branch, tag or config change reaches the user or another lane', async () => {
  const repo = repoWith();
  const before = contentsOf(join(repo, '.git'));
  const { lane } = await startIn(repo);
  const [a, b] = await Promise.all([lane('A'), lane('B')]);

  writeFiles(a.path, { 'README.md': 'changed\n' });
  git(a.path, 'stash');
  git(a.path, 'branch', 'mine');
  git(a.path, 'tag', 'v9');
  git(a.path, 'config', 'lane.was', 'here');
  commit(a.path, { 'new.txt': 'x' });
  git(a.path, 'gc', '-q', '--prune=now');

  expect(git(b.path, 'for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
  expect(git(b.path, 'config', '--list')).not.toContain('lane.was');
  expect(contentsOf(join(repo, '.git'))).toEqual(before);
});

test('every way to push fails', async () => {
  const [repo, remote] = [repoWith(), folderWith()];
  git(remote, 'init', '-q', '--bare');
  git(repo, 'remote', 'add', 'origin', remote);
  git(repo, 'remote', 'add', 'split', '/nowhere');
  git(repo, 'remote', 'set-url', '--push', 'split', `${remote}/.`);
  git(repo, 'remote', 'add', 'short', 'hub:');
  git(repo, 'config', `url.${remote}.pushInsteadOf`, 'hub:');
  const lane = await (await startIn(repo)).lane();

  for (const target of ['origin', 'split', 'short', remote, repo]) {
    expect(() => git(lane.path, 'push', target, 'HEAD:refs/heads/leak')).toThrow('a-chimera-lane-cannot-push');
  }
  expect(git(remote, 'for-each-ref')).toBe('');
  expect(() => git(lane.path, 'fetch', 'origin')).not.toThrow();
});

test("a lane's result is its files, whatever the agent does to its repository", async () => {
  const repo = repoWith({ 'a.txt': 'a\n' });
  writeFiles(repo, { 'draft.txt': 'my work\n' });
  const { project, base, lane } = await startIn(repo);
  const a = await lane();

  git(a.path, 'reset', '-q', '--hard');
  git(a.path, 'clean', '-fdq');
  git(a.path, 'switch', '-qc', 'elsewhere');
  commit(a.path, { 'committed.txt': 'c\n' });
  rmSync(join(a.path, '.git'));
  rmSync(a.gitDir, { recursive: true });
  writeFiles(a.path, { 'made/inner.txt': 'i\n' });
  git(join(a.path, 'made'), 'init', '-q');

  expect(await project.store.changedPaths(base.tree, await a.snapshot())).toEqual(['committed.txt', 'made/inner.txt']);
});

test('with its .git deleted, an agent does not reach a repository that holds the storage root', async () => {
  const dotfiles = repoWith({ '.profile': 'committed\n' });
  writeFiles(dotfiles, { '.profile': 'edited\n' });
  const lane = await (await startIn(repoWith(), join(dotfiles, '.chimera'))).lane();
  rmSync(join(lane.path, '.git'));

  spawnSync('git', ['reset', '--hard'], { cwd: lane.path, env: { ...process.env, ...lane.env } });

  expect(read(dotfiles, '.profile')).toBe('edited\n');
});

test('what is ignored stays out of a result, whenever it was first seen', async () => {
  const repo = repoWith({ '.gitignore': '.env\n', 'kept.out': 'tracked' });
  writeFiles(repo, { '.env': 'KEY=1', '.git/info/exclude': '*.private\n' });
  writeFiles(process.env.HOME ?? '', { '.config/git/ignore': '*.swp\n' });
  const { project, base, lane } = await startIn(repo);
  const a = await lane('A', { copy: ['.env'] });

  writeFiles(a.path, { 'build.out': 'x', 'a.private': 'x', 'a.swp': 'x' });
  await a.snapshot();
  writeFiles(a.path, { '.gitignore': '*.out\n' });

  expect(await project.store.changedPaths(base.tree, await a.snapshot())).toEqual(['.gitignore']);
});

test("a pnpm workspace's packages and shims resolve to the lane's copy", async () => {
  const repo = repoWith({ '.gitignore': 'node_modules\n', 'packages/lib/index.js': 'lib', 'packages/app/app.js': '' });
  const sibling = folderWith({ 'index.js': 'outside' });
  writeFiles(repo, {
    'node_modules/.pnpm/dep@1/node_modules/dep/index.js': 'dep',
    'packages/app/node_modules/.bin/tool': `export NODE_PATH="${repo}/node_modules/.pnpm:${repo}-other"`,
  });
  const modules = join(repo, 'packages/app/node_modules');
  chmodSync(join(modules, '.bin/tool'), 0o755);
  symlinkSync('../../lib', join(modules, 'lib'));
  symlinkSync(join(repo, 'packages/lib'), join(modules, 'absolute'));
  symlinkSync('../../../node_modules/.pnpm/dep@1/node_modules/dep', join(modules, 'dep'));
  symlinkSync(`../../../../${sibling.split('/').at(-1)}`, join(modules, 'sibling'));

  const lane = await (await startIn(repo)).lane();

  const copied = join(lane.path, 'packages/app/node_modules');
  expect(realpathSync(join(copied, 'lib'))).toBe(join(lane.path, 'packages/lib'));
  expect(realpathSync(join(copied, 'absolute'))).toBe(join(lane.path, 'packages/lib'));
  expect(realpathSync(join(copied, 'sibling'))).not.toBe(sibling);
  expect(read(copied, 'sibling/index.js')).toBe('outside');
  expect(contentsOf(copied)['.bin/tool']).toBe(`755 export NODE_PATH="${lane.path}/node_modules/.pnpm:${repo}-other"`);
  writeFiles(copied, { 'dep/index.js': 'patched' });
  expect(read(modules, 'dep/index.js')).toBe('dep');
});

test('`copy` and .worktreeinclude bring ignored files in, as people save the list', async () => {
  const repo = repoWith({ '.gitignore': '.env*\ndata/\n*.pem\n', '.worktreeinclude': '\ufeff*.pem\r\n\r\n# keys\r\n' });
  writeFiles(repo, { '.env': 'no', '.env.test': 'yes', 'data/big/set.csv': 'yes', 'certs/dev.pem': 'yes' });

  const lane = await (await startIn(repo)).lane('A', { copy: ['./.env.test', 'data', 'absent'] });

  const files = Object.keys(contentsOf(lane.path));
  expect(files).toEqual(['.env.test', '.gitignore', '.worktreeinclude', 'certs/dev.pem', 'data/big/set.csv']);
});

test('a .worktreeinclude that git would misread is refused by name', async () => {
  const repo = repoWith({ '.worktreeinclude': Buffer.from('\ufeff.env\r\n', 'utf16le') });

  await expect((await startIn(repo)).lane()).rejects.toThrow('.worktreeinclude is not UTF-8 text');
});

test("the next race gets a retired folder with nothing of the last lane's in it", async () => {
  const repo = repoWith({ '.gitignore': 'node_modules\n*.log\n', 'src/a.txt': 'a', 'b.txt': 'b' });
  writeFiles(repo, { 'node_modules/dep/index.js': 'dep' });
  const first = await startIn(repo);
  const used = await first.lane();
  writeFiles(used.path, { 'src/a.txt': 'A', 'c.txt': '', 'x.log': '', 'node_modules/dep/index.js': 'DEP' });
  writeFiles(used.path, { 'node_modules/extra/index.js': '' });
  git(join(used.path, 'src'), 'init', '-q');
  git(used.path, 'branch', 'left-over');
  await used.retire();
  expect(existsSync(used.path)).toBe(false);

  commit(repo, { 'b.txt': 'later' });
  const next = await (await startIn(repo, first.storage)).lane('B');

  expect(contentsOf(next.path)).toEqual(contentsOf(repo));
  expect(existsSync(join(next.path, 'src/.git'))).toBe(false);
  expect(git(next.path, 'status', '--short')).toBe('');
  expect(git(next.path, 'branch')).toBe('* main');
});

test('a folder opens as it was left, and half a folder does not open', async () => {
  const { project, base, lane } = await startIn(repoWith());
  const { path } = await lane();
  writeFiles(path, { 'half-done.txt': 'x' });

  const reopened = await LaneFolder.open(project, { path, base });
  expect(await project.store.changedPaths(base.tree, (await reopened?.snapshot()) ?? '')).toEqual(['half-done.txt']);

  await expect(lane('A', { tree: '1'.repeat(40) })).rejects.toThrow();
  expect(await LaneFolder.open(project, { path, base })).toBeNull();
});

test("reset gives a lane another's result and keeps its dependencies", async () => {
  const { lane } = await startIn(repoWith({ '.gitignore': 'node_modules\n' }));
  const [a, b] = await Promise.all([lane('A'), lane('B')]);
  writeFiles(a.path, { 'a.txt': 'a' });
  writeFiles(b.path, { 'b.txt': 'b', 'node_modules/dep.js': '' });

  await b.reset(await a.snapshot());

  expect(Object.keys(contentsOf(b.path))).toEqual(['.gitignore', 'a.txt', 'node_modules/dep.js']);
});

test("a scratch copy holds each tree with its lane's dependencies, and nothing that an earlier check wrote", async () => {
  const repo = repoWith({ '.gitignore': 'node_modules\ntarget\n', 'a.txt': 'a' });
  writeFiles(repo, { 'node_modules/old.js': '' });
  const { project, base, lane } = await startIn(repo);
  const a = await lane();
  writeFiles(a.path, { 'a.txt': 'A', 'node_modules/new.js': '' });
  const scratch = await Scratch.create(project, { base, copy: [] });

  await scratch.load(await a.snapshot(), a.path);
  expect(contentsOf(scratch.path)).toEqual(contentsOf(a.path));

  writeFiles(scratch.path, { 'target/binary': '', '.gitignore': 'rewritten' });
  await scratch.load(base.tree, null);
  expect(contentsOf(scratch.path)).toEqual(contentsOf(repo));

  await scratch.remove();
  expect(existsSync(scratch.path)).toBe(false);
});

test('a sealed lane holds no later commit and no other object of the store', async () => {
  const repo = repoWith({ 'sum.js': 'wrong' });
  commit(repo, { 'sum.js': 'the answer' });
  git(repo, 'remote', 'add', 'origin', repo);
  git(repo, 'checkout', '-q', 'HEAD~');
  const { project, lane } = await startIn(repo);
  await project.store.importFolder(folderWith({ 'hidden.test.js': 'hidden' }));
  const earlier = await lane('A');
  writeFiles(earlier.path, { 'answer.js': 'the answer' });
  await earlier.snapshot();
  await earlier.retire();

  const sealed = await lane('B', { sealed: true });

  const objects = git(sealed.path, 'cat-file', '--batch-all-objects', '--batch-check=%(objecttype)');
  expect(objects.split('\n').sort()).toEqual(['blob', 'commit', 'tree']);
  expect(contentsOf(sealed.path)).toEqual({ 'sum.js': '644 wrong' });
  expect(git(sealed.path, 'config', '--list')).not.toContain(repo);
  expect(git(sealed.path, 'status', '--short')).toBe('');
});
