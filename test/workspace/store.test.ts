import { existsSync, mkdirSync, readdirSync, statSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TABLE_SOURCE } from '../../src/process/tree/process-table.ts';
import { ownedName } from '../../src/workspace/disk/owner.ts';
import { beginTurn } from '../../src/workspace/in-place-turn.ts';
import { tryLock } from '../../src/workspace/lock.ts';
import { Project } from '../../src/workspace/project.ts';
import type { Store } from '../../src/workspace/store.ts';
import { undo } from '../../src/workspace/undo.ts';
import { contentsOf, folderWith, read, writeFiles } from '../kit/files.ts';
import { git, repoWith } from '../kit/repo.ts';
import { lines, startIn } from './kit.ts';

const LONG_AGO = new Date('2001-01-01');
/** Above the highest process id that Linux or macOS gives out. */
const DEAD_OWNER = '99999999-1-dead';

const newStore = async (): Promise<Store> => (await Project.open(folderWith(), folderWith())).store;

function ageEverythingIn(dir: string): void {
  for (const name of readdirSync(dir, { recursive: true, encoding: 'utf8' }))
    utimesSync(join(dir, name), LONG_AGO, LONG_AGO);
}

async function twoTrees(store: Store): Promise<[string, string]> {
  const from = { 'old\tname': lines(), 'edit.txt': 'a\r\nb\r\n', 'gone.txt': 'x\n', 'image.bin': '\0a' };
  const to = { 'new name': lines({ 1: 'x' }), 'edit.txt': 'a\r\nB\r\nc', ':é*': 'y\n', 'image.bin': '\0b' };
  return [await store.importFolder(folderWith(from)), await store.importFolder(folderWith(to))];
}

test('changes are counted, and a rename is one change', async () => {
  const store = await newStore();
  expect(await store.changes(...(await twoTrees(store)))).toEqual([
    { path: ':é*', status: 'added', added: 1, removed: 0, binary: false },
    { path: 'edit.txt', status: 'modified', added: 2, removed: 1, binary: false },
    { path: 'gone.txt', status: 'deleted', added: 0, removed: 1, binary: false },
    { path: 'image.bin', status: 'modified', added: 0, removed: 0, binary: true },
    { path: 'new name', oldPath: 'old\tname', status: 'renamed', added: 1, removed: 1, binary: false },
  ]);
});

test('a patch leads from one tree to the other, whole or for chosen paths', async () => {
  const store = await newStore();
  const [from, to] = await twoTrees(store);
  const patchFile = join(folderWith(), 'patch');

  writeFileSync(patchFile, await store.patch(from, to));
  expect(await store.applyPatchFile(from, patchFile)).toBe(to);
  writeFileSync(patchFile, await store.patch(from, to, [':é*', 'gone.txt']));
  const part = await store.applyPatchFile(from, patchFile);
  expect(part).toBe(
    await store.compose(from, [
      { path: ':é*', from: to },
      { path: 'gone.txt', from: null },
    ]),
  );
});

test('a pack carries trees to another machine', async () => {
  const [here, there, file] = [await newStore(), await newStore(), join(folderWith(), 'pack')];
  const [from, to] = await twoTrees(here);

  await here.pack([from, to], file);
  await there.unpack(file);

  expect(String(await there.read(to, 'image.bin'))).toBe('\0b');
  expect(await there.read(to, 'gone.txt')).toBeNull();
});

test.for(['..', '.git'])('a pack with a folder named %s is refused', async (name) => {
  const [here, there, file] = [await newStore(), await newStore(), join(folderWith(), 'pack')];
  const inner = await here.importFolder(folderWith({ config: 'x' }));
  const tree = String(await here.git(['mktree'], { input: `040000 tree ${inner}\t${name}\n` })).trim();
  await here.pack([tree], file);

  await expect(there.unpack(file)).rejects.toThrow(/hasDot/);
});

test("a commit's tree is copied from the user's repository", async () => {
  const repo = repoWith({ 'a.txt': 'a' });
  const { store } = await Project.open(repo, folderWith());

  expect(await store.list((await store.treeOf(git(repo, 'rev-parse', 'HEAD'))) ?? '')).toEqual(['a.txt']);
  expect(await store.treeOf('1'.repeat(40))).toBeNull();
});

test('collecting garbage frees what is unpinned, and spares cohorts, undo records and open lanes', async () => {
  const dir = folderWith({ 'a.txt': 'mine', '.gitignore': '.env', '.env': 'KEY=1' });
  const { project, base, lane } = await startIn(dir);
  const { store } = project;
  const [kept, dropped] = await twoTrees(store);
  await Promise.all([store.pin('one', 'A', kept), store.pin('one', 'base', base.tree), store.pin('two', 'A', dropped)]);
  const open = await lane();
  writeFiles(open.path, { 'unsaved.txt': 'work' });
  ageEverythingIn(open.path);
  await open.snapshot();
  const turn = await beginTurn(project, 'a turn');
  writeFiles(dir, { '.env': 'KEY=2' });
  await turn.finish();
  await (await beginTurn(project, 'another')).finish();
  await store.unpin('two');
  ageEverythingIn(store.home.path('store.git', 'objects'));

  await store.collectGarbage();

  expect(await store.read(dropped, 'edit.txt')).toBeNull();
  expect(String(await store.read(kept, 'gone.txt'))).toBe('x\n');
  expect(String(await store.read(await open.snapshot(), 'unsaved.txt'))).toBe('work');
  await undo(project);
  expect(read(dir, '.env')).toBe('KEY=1');
});

test('an edit of the same size, in the same second as a snapshot, is in the next one', async () => {
  const dir = folderWith({ 'a.txt': 'one' });
  const { project, base } = await startIn(dir);
  writeFiles(dir, { 'a.txt': 'two' });
  expect(await project.changedSince(base)).toEqual(['a.txt']);
});

test('twelve lanes of two races in one repository stay apart, and six folders are kept', async () => {
  const [repo, storage] = [repoWith(), folderWith()];
  const races = await Promise.all([startIn(repo, storage), startIn(repo, storage)]);
  const lanes = await Promise.all(races.flatMap((race, at) => [...'ABCDEF'].map((id) => race.lane(`${at}${id}`))));
  for (const [number, lane] of lanes.entries()) writeFiles(lane.path, { [`${number}.txt`]: '' });

  const { store } = races[0].project;
  const results = await Promise.all(lanes.map(async (lane) => store.list(await lane.snapshot())));
  await Promise.all(lanes.map((lane) => lane.retire()));

  expect(results).toEqual(lanes.map((_, number) => [`${number}.txt`, 'README.md']));
  expect(readdirSync(store.home.path('spares'))).toHaveLength(6);
  expect([...readdirSync(store.home.path('tmp')), ...readdirSync(join(storage, 'lanes'))]).toEqual([]);
});

test('old spares and what a killed process left are removed, in projects no longer visited too', async () => {
  const storage = folderWith();
  const [{ project: forgotten }, current] = [await startIn(repoWith(), storage), await startIn(repoWith(), storage)];
  writeFiles(forgotten.store.home.path(), {
    'spares/1000-old/folder/a.txt': '',
    [`tmp/${DEAD_OWNER}/check/a.txt`]: '',
  });
  utimesSync(current.project.store.home.path('project.json'), LONG_AGO, LONG_AGO);

  await (await current.lane()).retire();

  expect(['spares', 'tmp'].flatMap((name) => readdirSync(forgotten.store.home.path(name)))).toEqual([]);
});

test("a newer Chimera's records are refused by name", async () => {
  const dir = folderWith({ 'a.txt': 'a' });
  const { project } = await startIn(dir);
  writeFiles(project.store.home.path(), { 'undo/00001abc.json': '{"format": 2}' });

  await expect(undo(project)).rejects.toThrow('written by a newer Chimera');
  expect(contentsOf(dir)).toEqual({ 'a.txt': '644 a' });
});

test('opening a project writes nothing', async () => {
  const storage = join(folderWith(), 'storage');
  await (await Project.open(repoWith(), storage)).assertRaceable();
  expect(existsSync(storage)).toBe(false);
});

test("a lock is free when its holder's id has gone to a later process", async (context) => {
  context.skip(TABLE_SOURCE !== 'proc', 'needs /proc');
  const path = folderWith({ [ownedName().replace(/\d+$/, (start) => `${Number(start) - 1}`)]: '' });

  expect(await tryLock(path)).not.toBeNull();
});

test("a lock has one holder at a time, and a dead holder's is free", async () => {
  const path = join(folderWith(), 'lock');
  mkdirSync(path);
  writeFileSync(join(path, DEAD_OWNER), '');

  const holders = (await Promise.all([tryLock(path), tryLock(path), tryLock(path)])).filter((lock) => lock !== null);

  expect(holders.length).toBe(1);
  await holders[0]?.release();
  expect(await tryLock(path)).not.toBeNull();
});

test('files that are read together keep their bytes, whatever they and their names hold', async () => {
  const store = await newStore();
  const name = fc.constantFrom('a', 'b c', 'line\nbreak', 'é', ':(glob)*');
  const content = fc.oneof(
    fc.uint8Array(),
    fc.constantFrom('', '\n', 'x blob 3\n').map((text) => Buffer.from(text)),
  );

  await fc.assert(
    fc.asyncProperty(fc.dictionary(name, content), async (files) => {
      const found = await store.readAll(await store.importFolder(folderWith(files)), ['absent', ...Object.keys(files)]);
      expect([...found]).toEqual(Object.entries(files).map(([path, bytes]) => [path, Buffer.from(bytes)]));
    }),
    { numRuns: 12 },
  );
});

test('spare folders hold at most 200 MiB of dependencies, and a lane from any of them has them all', async () => {
  const repo = repoWith({ '.gitignore': 'node_modules\n', 'node_modules/big': '' });
  truncateSync(join(repo, 'node_modules/big'), 80 * 2 ** 20);
  const start = await startIn(repo);
  const fourLanes = () => Promise.all(['A', 'B', 'C', 'D'].map((name) => start.lane(name)));

  await Promise.all((await fourLanes()).map((lane) => lane.retire()));

  const spares = start.project.store.home.path('spares');
  const withPackages = readdirSync(spares).filter((name) => existsSync(join(spares, name, 'folder/node_modules')));
  expect([readdirSync(spares).length, withPackages.length]).toEqual([4, 2]);
  for (const { path } of await fourLanes()) expect(statSync(join(path, 'node_modules/big')).size).toBe(80 * 2 ** 20);
});
