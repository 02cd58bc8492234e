// Nothing in a lane or a scratch copy leads back to the user's files, and a reused folder is as good as a new one.
import {
  chmodSync,
  existsSync,
  linkSync,
  readdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { LaneFolder } from '../../src/workspace/lane-folder.ts';
import { Scratch } from '../../src/workspace/scratch.ts';
import { contentsOf, folderWith, read, writeFiles } from '../kit/files.ts';
import { commit, git, repoWith } from '../kit/repo.ts';
import { everythingIn, startIn } from './kit.ts';

test("a write through any link misses the user's files, and no redirected link is a change", async () => {
  const repo = repoWith({ '.gitignore': 'node_modules\n', 'data/own': 'mine' });
  const outside = folderWith({ file: 'mine', 'folder/file': 'mine' });
  const further = folderWith({ file: 'mine' });
  symlinkSync(join(further, 'file'), join(outside, 'folder/further'));
  symlinkSync(join(repo, 'data/own'), join(repo, 'absolute'));
  symlinkSync(`../../${basename(repo)}/data`, join(repo, 'data/round'));
  symlinkSync(`../${basename(outside)}/folder`, join(repo, 'escaping'));
  commit(repo, {});
  symlinkSync(join(outside, 'absent'), join(repo, 'dangling'));
  writeFiles(repo, { 'node_modules/a.js': '' });
  symlinkSync(join(outside, 'file'), join(repo, 'node_modules/linked'));
  const before = [repo, outside, further].map((dir) => contentsOf(dir));
  const { project, base, lane } = await startIn(repo);
  const a = await lane();
  const scratch = await Scratch.create(project, { base, copy: [] });
  await scratch.load(base.tree, a.path);

  expect(git(a.path, 'status', '--short')).toBe('');
  git(a.path, 'reset', '-q', '--hard');
  const links = ['absolute', 'data/round/own', 'escaping/file', 'escaping/further', 'node_modules/linked'];
  for (const { path } of [a, scratch]) {
    expect(links.map((link) => read(path, link))).toEqual(links.map(() => 'mine'));
    writeFiles(path, Object.fromEntries([...links, 'dangling'].map((link) => [link, 'theirs'])));
  }

  expect([repo, outside, further].map((dir) => contentsOf(dir))).toEqual(before);
  const reopened = await LaneFolder.open(project, { path: a.path, base });
  expect(await project.store.changedPaths(base.tree, (await reopened?.snapshot()) ?? '')).toEqual(['data/own']);
  renameSync(join(a.path, 'absolute'), join(a.path, 'moved'));
  expect(String(await project.store.read(await a.snapshot(), 'moved'))).toBe(join(repo, 'data/own'));
  await a.reset(base.tree);
  expect(readlinkSync(join(a.path, 'absolute'))).toBe(join(a.path, 'data/own'));
  expect(await a.snapshot()).toBe(base.tree);
});

test.for(['.venv', '.venv/'])('a linked dependency folder is copied, with %s in .gitignore', async (pattern) => {
  const shared = folderWith({ 'pyvenv.cfg': '' });
  writeFiles(shared, { 'bin/pip': `#!${shared}/bin/python` });
  symlinkSync(process.execPath, join(shared, 'bin/python'));
  const repo = repoWith({ '.gitignore': pattern });
  symlinkSync(shared, join(repo, '.venv'));
  const { base, lane } = await startIn(repo);
  const a = await lane();

  expect(read(a.path, '.venv/bin/pip')).toBe(`#!${a.path}/.venv/bin/python`);
  expect(readlinkSync(join(a.path, '.venv/bin/python'))).toBe(process.execPath);
  expect(await a.snapshot()).toBe(base.tree);
  rmSync(join(a.path, '.venv/bin'), { recursive: true });
  expect(readdirSync(shared)).toContain('bin');
  rmSync(join(a.path, '.venv'), { recursive: true });
  expect(await a.snapshot()).toBe(base.tree);
});

test('a link to more than can be copied leads nowhere, with a warning', async () => {
  const [repo, data] = [repoWith(), folderWith({ huge: '' })];
  truncateSync(join(data, 'huge'), 1e9);
  symlinkSync(data, join(repo, 'data'));
  const a = await (await startIn(repo)).lane();

  expect(existsSync(join(a.path, 'data'))).toBe(false);
  expect((await a.capture()).warnings).toEqual([expect.stringContaining(`links to ${data} lead nowhere`)]);
});

test("no git object of the user's gets a hard link", async () => {
  const repo = repoWith();
  await (await startIn(repo)).lane();

  const objects = join(repo, '.git/objects');
  expect(Object.keys(contentsOf(objects)).map((path) => statSync(join(objects, path)).nlink)).toEqual([1, 1, 1]);
});

test('a reused folder has no mode, hard link, disguised edit or commit from its last use', async () => {
  const repo = repoWith({ '.gitignore': 'node_modules\n', 'src/a': 'a', b: 'b', c: 'c' });
  writeFiles(repo, { 'node_modules/dep/index.js': 'dep' });
  const misuse = (path: string): void => {
    const { atimeMs, mtimeMs } = statSync(join(path, 'node_modules/dep/index.js'));
    writeFiles(path, { 'node_modules/dep/index.js': 'DEP' });
    utimesSync(join(path, 'node_modules/dep/index.js'), atimeMs / 1000, mtimeMs / 1000);
    commit(path, { 'hidden.test.js': 'hidden' });
    rmSync(join(path, 'b'));
    linkSync(join(repo, 'b'), join(path, 'b'));
    chmodSync(join(path, 'c'), 0o400);
    for (const folder of ['src', 'node_modules/dep']) chmodSync(join(path, folder), 0o500);
  };
  const expectAsNew = (path: string): void => {
    expect(everythingIn(path)).toEqual(everythingIn(repo));
    expect(statSync(join(path, 'b')).nlink).toBe(1);
    expect(git(path, 'log', '--all', '--format=%s')).toBe('first');
  };
  const { project, base, lane } = await startIn(repo);
  const used = await lane('A');
  const untouched = statSync(join(used.path, 'src/a')).ctimeMs;
  misuse(used.path);
  await used.snapshot();
  await used.retire();

  const next = await lane('B');
  expectAsNew(next.path);
  expect(statSync(join(next.path, 'src/a')).ctimeMs).toBe(untouched);

  const scratch = await Scratch.create(project, { base, copy: [] });
  misuse(scratch.path);
  await scratch.load(base.tree, null);
  expectAsNew(scratch.path);

  writeFiles(scratch.path, { 'hidden.test.js': 'hidden' });
  await scratch.remove();
  expect(Object.keys(contentsOf(project.store.home.path('spares'))).join()).not.toContain('hidden');
});

test("the project's ignore rules hold in a repository that an agent makes", async () => {
  const repo = repoWith({ '.gitignore': '.env\n/app/build\n', '.git/info/exclude': 'app/*.private' });
  const { project, base, lane } = await startIn(repo);
  const a = await lane();

  const made = ['app/.env', 'app/build/x', 'app/a.private', 'app/n.js', 'app/lib/.env', 'app/lib/m.js'];
  writeFiles(a.path, Object.fromEntries(made.map((path) => [path, ''])));
  for (const folder of ['app', 'app/lib']) git(join(a.path, folder), 'init', '-q');

  expect(await project.store.changedPaths(base.tree, await a.snapshot())).toEqual(['app/lib/m.js', 'app/n.js']);
});
