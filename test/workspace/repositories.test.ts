import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commitToBranch } from '../../src/workspace/landing/branch.ts';
import { LaneFolder } from '../../src/workspace/lane-folder.ts';
import { Project } from '../../src/workspace/project.ts';
import { undo } from '../../src/workspace/undo.ts';
import { contentsOf, type Files, folderWith, read, writeFiles } from '../kit/files.ts';
import { needs } from '../kit/needs.ts';
import { commit, git, repoWith } from '../kit/repo.ts';
import { newUser } from '../kit/user.ts';
import { commitLane, landLane, type Start, startIn, withEnvironment } from './kit.ts';

interface Story {
  edit?: Files;
  /** What the user does while the lane works. */
  meanwhile?(): void;
}

/** A lane, a resume, a landing and an undo. Returns the resumed lane. */
async function raceResumeLandUndo(dir: string, { edit = { 'a.txt': 'from the lane\n' }, meanwhile }: Story = {}) {
  const first = await startIn(dir);
  const { root, repository } = first.project;
  const userGit = (): unknown => repository && contentsOf(repository.commonDir);
  const gitAtStart = userGit();
  await first.project.assertRaceable();
  const lane = await first.lane();
  expect(contentsOf(lane.path)).toEqual(contentsOf(root));
  expect(userGit()).toEqual(gitAtStart);

  meanwhile?.();
  const [files, gitFolder] = [contentsOf(root), userGit()];
  expect(git(lane.workdir, 'status', '--short')).toBe('');
  writeFiles(lane.path, edit);
  execFileSync('git', ['commit', '-qa', '--allow-empty', '-m', 'by the agent'], { cwd: lane.workdir });
  git(lane.path, 'log', '--oneline');
  const [tree, work] = [await lane.snapshot(), contentsOf(lane.path)];
  await lane.retire();

  const project = await Project.open(dir, first.storage);
  const resumed = await LaneFolder.create(project, { path: lane.path, base: first.base, tree, copy: [] });
  expect(contentsOf(resumed.path)).toEqual(work);
  const start: Start = { ...first, project };
  expect((await landLane(start, resumed)).files).toEqual(Object.keys(edit));
  for (const path of Object.keys(edit)) expect(contentsOf(root)[path]).toBe(work[path]);

  await undo(project);
  expect([contentsOf(root), userGit()]).toEqual([files, gitFolder]);
  return { start, lane: resumed };
}

function cloneOf(origin: string, ...options: string[]): string {
  const dir = folderWith();
  git(origin, 'config', 'uploadpack.allowFilter', 'true');
  git(dir, 'clone', '-q', ...options, `file://${origin}`, '.');
  return dir;
}

function withHistory(): string {
  const repo = repoWith({ 'a.txt': 'first\n', 'in/b.txt': 'b\n', 'out/c.txt': 'c\n' });
  commit(repo, { 'a.txt': 'second\n' });
  return repo;
}

test('a feature branch with staged, unstaged and untracked changes', async () => {
  const repo = withHistory();
  git(repo, 'switch', '-qc', 'feature');
  writeFiles(repo, { 'a.txt': 'staged\n', '.gitignore': '*.log\n', 'forced.log': 'x' });
  git(repo, 'add', '-f', '.');
  writeFiles(repo, { 'a.txt': 'unstaged\n', 'new.txt': 'untracked\n' });
  await raceResumeLandUndo(repo, { edit: { 'a.txt': 'lane', 'forced.log': 'lane', 'new.txt': 'lane' } });
});

test('a detached HEAD', async () => {
  const repo = withHistory();
  git(repo, 'checkout', '-q', 'HEAD~');
  const { lane } = await raceResumeLandUndo(repo);
  expect(git(lane.path, 'rev-parse', 'HEAD')).toBe(git(repo, 'rev-parse', 'HEAD'));
});

test.for(['merge', 'rebase'])('a %s under way is refused by name', async (operation) => {
  const repo = withHistory();
  git(repo, 'switch', '-qc', 'other', 'HEAD~');
  commit(repo, { 'a.txt': 'clash\n' });
  expect(() => git(repo, operation, 'main')).toThrow();
  const project = await Project.open(repo, folderWith());
  await expect(project.assertRaceable()).rejects.toThrow(`a git ${operation} is under way`);
});

test('no commits yet', async () => {
  const repo = folderWith({ 'a.txt': 'a' });
  git(repo, 'init', '-q');
  const { start, lane } = await raceResumeLandUndo(repo);
  await commitLane(start, lane, { branch: 'first' });
  expect(git(repo, 'show', 'first:a.txt')).toBe('from the lane');
});

test('no git at all', async () => {
  const dir = folderWith({ 'a.txt': 'a', 'node_modules/dep.js': 'dep' });
  const { start } = await raceResumeLandUndo(dir);
  expect(await start.project.store.list(start.base.tree)).toEqual(['a.txt']);
  expect(existsSync(join(dir, '.git'))).toBe(false);
});

test('a folder that the repository around it ignores is a project of its own', async () => {
  const home = repoWith({ '.gitignore': '/work\n' });
  writeFiles(home, { 'work/app/a.txt': 'a' });
  expect(await Project.open(join(home, 'work/app'), folderWith())).toMatchObject({
    root: join(home, 'work/app'),
    isGit: false,
  });
});

test('started in a subfolder', async () => {
  const { start, lane } = await raceResumeLandUndo(join(withHistory(), 'in'), { edit: { 'in/b.txt': 'lane' } });
  expect(lane.workdir).toBe(join(lane.path, 'in'));
  expect((await landLane(start, lane, { only: ['b.txt'] })).files).toEqual(['in/b.txt']);
});

test('a linked worktree', async () => {
  const linked = join(folderWith(), 'linked');
  git(withHistory(), 'worktree', 'add', '-q', linked);
  const { lane } = await raceResumeLandUndo(linked);
  expect(git(lane.path, 'branch', '--show-current')).toBe('linked');
});

test('a shallow clone', () => raceResumeLandUndo(cloneOf(withHistory(), '--depth=1')));

test('a sparse, partial clone', async () => {
  const repo = cloneOf(withHistory(), '--filter=blob:none', '--sparse');
  git(repo, 'sparse-checkout', 'set', '--sparse-index', 'in');
  const { start, lane } = await raceResumeLandUndo(repo);
  expect(git(lane.path, 'diff', '--name-only', 'origin/main')).toBe('a.txt');
  await commitLane(start, lane, { branch: 'result' });
  expect(git(repo, 'diff', '--name-only', 'main', 'result')).toBe('a.txt');
});

test('a repository that names objects by SHA-256', async () => {
  const repo = folderWith();
  git(repo, 'init', '-q', '--object-format=sha256');
  commit(repo, { 'a.txt': 'a' });
  const { lane } = await raceResumeLandUndo(repo);
  expect(git(lane.path, 'rev-parse', 'HEAD')).toBe(git(repo, 'rev-parse', 'HEAD'));
});

test('submodules, checked out or not, and a nested repository', async () => {
  const repo = withHistory();
  for (const name of ['lib', 'unused'])
    git(repo, '-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', withHistory(), name);
  commit(repo, {});
  git(repo, 'submodule', 'deinit', '-q', 'unused');
  writeFiles(repo, { 'lib/a.txt': 'dirty\n', 'nested/n.txt': 'n' });
  git(join(repo, 'nested'), 'init', '-q');

  const { start, lane } = await raceResumeLandUndo(repo, { edit: { 'lib/a.txt': 'lane', 'nested/n.txt': 'lane' } });

  expect(git(join(lane.path, 'lib'), 'log', '--format=%s')).toContain('first');
  expect(git(lane.path, 'ls-files', 'lib', 'unused')).toBe('lib\nunused');
  await expect(commitLane(start, lane, { branch: 'b' })).rejects.toThrow('lib/a.txt, nested/n.txt');
});

test('Git LFS', async (context) => {
  needs(context, 'git-lfs');
  const repo = repoWith({ '.gitattributes': '*.bin filter=lfs diff=lfs merge=lfs -text\n' });
  git(repo, 'lfs', 'install', '--local');
  commit(repo, { 'model.bin': '\0weights' });

  const { start, lane } = await raceResumeLandUndo(repo, { edit: { 'model.bin': '\0better weights' } });

  await commitLane(start, lane, { branch: 'result' });
  expect(git(repo, 'show', 'result:model.bin')).toContain('git-lfs.github.com');
  expect(git(repo, 'cat-file', '--filters', 'result:model.bin')).toBe('\0better weights');
  git(lane.path, 'checkout', '.');
  expect(read(lane.path, 'model.bin')).toBe('\0weights');
});

test('Git LFS without git-lfs is refused by name', async () => {
  const repo = repoWith({ '.gitattributes': '*.bin filter=lfs\n', 'model.bin': 'pointer' });
  const project = await Project.open(repo, folderWith());
  await withEnvironment({ PATH: newUser().bin }, () =>
    expect(project.assertRaceable()).rejects.toThrow('git-lfs is not installed'),
  );
});

test('clean and smudge filters', async () => {
  const repo = repoWith({ '.gitattributes': '*.txt filter=case\n' });
  git(repo, 'config', 'filter.case.clean', 'tr a-z A-Z');
  git(repo, 'config', 'filter.case.smudge', 'tr A-Z a-z');
  commit(repo, { 'a.txt': 'Mixed\n' });
  const { start, lane } = await raceResumeLandUndo(repo);
  await commitLane(start, lane, { branch: 'result' });
  expect(git(repo, 'show', 'result:a.txt')).toBe('FROM THE LANE');
});

test("a filter that works only in the user's own repository", async () => {
  const repo = repoWith({ '.gitattributes': '*.txt filter=locked\n' });
  writeFiles(repo, { '.git/key': '' });
  git(repo, 'config', 'filter.locked.clean', 'test -f .git/key && tr a-z A-Z');
  git(repo, 'config', 'filter.locked.required', 'true');
  commit(repo, { 'a.txt': 'plain\n' });
  await raceResumeLandUndo(repo);
});

test('autocrlf', async () => {
  const repo = cloneOf(withHistory(), '--config=core.autocrlf=true');
  const { start, lane } = await raceResumeLandUndo(repo, { edit: { 'a.txt': 'second\r\nthird\r\n' } });
  expect(read(lane.path, 'in/b.txt')).toBe('b\r\n');
  await commitLane(start, lane, { branch: 'result' });
  expect(git(repo, 'show', 'result:a.txt')).toBe('second\nthird');
});

test('failing hooks, required signing, a diff tool, no user.name, a stale index.lock and GIT_DIR', async () => {
  const [repo, elsewhere] = [withHistory(), repoWith()];
  for (const hook of ['pre-commit', 'post-checkout', 'reference-transaction', 'post-index-change']) {
    writeFiles(repo, { [`.git/hooks/${hook}`]: `#!/bin/sh\ntouch "${elsewhere}/ran"\nexit 1\n` });
    chmodSync(join(repo, '.git/hooks', hook), 0o755);
  }
  const settings = {
    'commit.gpgsign': 'true',
    'gpg.program': 'false',
    'diff.external': 'false',
    'diff.noprefix': 'true',
  };
  for (const setting of Object.entries({ ...settings, 'user.useConfigOnly': 'true' })) git(repo, 'config', ...setting);
  writeFiles(repo, { '.git/index.lock': '', 'a.txt': 'dirty\n' });
  const { start, lane } = await raceResumeLandUndo(repo);
  git(repo, 'config', 'commit.gpgsign', 'false');

  await withEnvironment({ GIT_DIR: join(elsewhere, '.git'), GIT_EXTERNAL_DIFF: 'false' }, async () => {
    const { project, base } = await startIn(repo, start.storage);
    const tree = await lane.snapshot();
    expect(String(await project.store.patch(base.tree, tree))).toContain('+++ b/a.txt');
    await commitToBranch(project, { base, tree, branch: 'result', message: 'Fix' });
  });
  expect(git(repo, 'log', '-1', '--format=%an %s', 'result')).toBe('Chimera Fix');
  expect(existsSync(join(elsewhere, 'ran'))).toBe(false);
});

test("spaces, quotes and non-ASCII in any path, the repository's own included", async () => {
  const repo = join(folderWith(), `it's "my" répo: 日本\n$x\\`);
  mkdirSync(repo);
  git(repo, 'init', '-q');
  commit(repo, { 'a "b"/ü *.txt': 'a' });
  const { lane } = await raceResumeLandUndo(repo, { edit: { 'a "b"/ü *.txt': 'lane' } });
  expect(git(lane.path, 'rev-parse', 'HEAD')).toBe(git(repo, 'rev-parse', 'HEAD'));
});

test('the user amends, switches branch and prunes during the race', async () => {
  const repo = withHistory();
  const meanwhile = (): void => {
    git(repo, 'checkout', '-q', '--orphan', 'rewritten');
    commit(repo, { 'in/b.txt': 'later\n' });
    git(repo, 'commit', '-q', '--amend', '-m', 'amended');
    git(repo, 'branch', '-D', 'main');
    git(repo, 'reflog', 'expire', '--expire=now', '--all');
    git(repo, 'gc', '-q', '--prune=now');
  };
  const { start, lane } = await raceResumeLandUndo(repo, { meanwhile });
  await commitLane(start, lane, { branch: 'result' });
  expect(git(repo, 'diff', '--name-only', 'rewritten', 'result')).toBe('a.txt');
});

test("a race's results can be read and reopened when the user's folder is gone", async () => {
  const repo = withHistory();
  const { base, storage } = await startIn(repo);
  rmSync(repo, { recursive: true });

  const project = await Project.open(repo, storage);
  const lane = await LaneFolder.create(project, { path: join(storage, 'A'), base, copy: [] });

  expect(read(lane.path, 'a.txt')).toBe('second\n');
});

test("a write into the user's tree is noticed", async () => {
  const repo = withHistory();
  const { project, base } = await startIn(repo);
  writeFiles(repo, { 'a.txt': 'SECOND\n', 'stray.txt': '' });
  expect(await project.changedSince(base)).toEqual(['a.txt', 'stray.txt']);
});
