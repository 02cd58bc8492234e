import { cpSync, existsSync, readdirSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { beginTurn } from '../../src/workspace/in-place-turn.ts';
import { Project } from '../../src/workspace/project.ts';
import { openTurn } from '../../src/workspace/turn/turn-record.ts';
import { projectOfToken, recover, redo, undo } from '../../src/workspace/undo.ts';
import { folderWith, read, writeFiles } from '../kit/files.ts';
import { commit, git, repoWith } from '../kit/repo.ts';
import { everythingIn, landLane, lines, startIn, toolWrites } from './kit.ts';

const FILES = { 'a.txt': lines(), '.gitignore': '.env\n', 'keep.txt': 'keep\n' };

/** A project in which a lane has changed a.txt and added new/b.txt. */
async function landed() {
  const repo = repoWith(FILES);
  const before = everythingIn(repo);
  const start = await startIn(repo);
  const lane = await start.lane();
  writeFiles(lane.path, { 'a.txt': lines({ 2: 'lane' }), 'new/b.txt': 'b' });
  const token = (await landLane(start, lane)).token ?? '';
  return { ...start, start, repo, lane, token, before, after: everythingIn(repo) };
}

async function ownLoopTurn() {
  const repo = repoWith(FILES);
  writeFiles(repo, { '.env': 'KEY=old\n' });
  const project = await Project.open(repo, folderWith());
  const turn = await beginTurn(project, 'a turn');
  await turn.writes.begin();
  return { repo, project, turn };
}

test("what the user saves between the own loop's steps is no part of its turn", async () => {
  const { repo, project, turn } = await ownLoopTurn();
  await toolWrites(turn, repo, { 'a.txt': lines({ 1: 'loop' }), 'made/b.txt': 'b' });
  writeFiles(repo, { 'a.txt': lines({ 1: 'loop', 6: 'mine' }), 'mine.md': 'notes', '.env': 'KEY=new\n' });
  rmSync(join(repo, 'keep.txt'));
  await turn.writes.command(async () => writeFiles(repo, { 'a.txt': lines({ 1: 'loop', 6: 'mine', 9: 'sed' }) }));
  writeFiles(repo, { 'a.txt': lines({ 1: 'loop', 6: 'mine', 9: 'sed', 12: 'mine' }) });

  const { changes, ignored, before, after } = await turn.finish();
  expect([changes.map(({ path }) => path), ignored]).toEqual([['a.txt', 'made/b.txt'], []]);
  expect(String(await project.store.patch(before, after))).not.toMatch(/^[+-]mine/m);

  expect(await undo(project)).toMatchObject({ files: ['a.txt', 'made/b.txt'], spent: true, notes: [] });
  expect(readdirSync(repo).sort()).toEqual(['.env', '.git', '.gitignore', 'a.txt', 'mine.md']);
  expect([read(repo, 'a.txt'), read(repo, '.env')]).toEqual([lines({ 6: 'mine', 12: 'mine' }), 'KEY=new\n']);
});

test('a turn of the own loop that only reads has nothing to undo, whatever the user saves', async () => {
  const { repo, turn } = await ownLoopTurn();
  writeFiles(repo, { 'notes/mine.md': 'notes' });
  await turn.writes.command(async () => {});
  writeFiles(repo, { '.env': 'KEY=new\n' });

  expect(await turn.finish()).toMatchObject({ token: null, changes: [], ignored: [] });
});

test("a file in which the user changed the loop's lines stays, and does not hold up the others", async () => {
  const { repo, project, turn } = await ownLoopTurn();
  await toolWrites(turn, repo, { 'new.txt': 'loop\n', '.env': 'KEY=loop\n' });
  writeFiles(repo, { 'new.txt': 'loop\nmine\n' });
  expect(await turn.finish()).toMatchObject({ ignored: ['.env'], changes: [{ path: 'new.txt', added: 1 }] });

  expect(await undo(project)).toMatchObject({ files: ['.env'], shared: ['new.txt'], spent: false });
  expect(await undo(project, undefined, undefined, { force: true })).toMatchObject({ files: ['new.txt'], spent: true });
  await redo(project);
  expect([read(repo, 'new.txt'), read(repo, '.env')]).toEqual(['loop\nmine\n', 'KEY=loop\n']);
});

test('when the loop and the user take turns at one line, each version of the user can be had again', async () => {
  const { repo, project, turn } = await ownLoopTurn();
  await toolWrites(turn, repo, { '.env': 'KEY=loop\n' });
  writeFiles(repo, { '.env': 'KEY=mine\n' });
  await toolWrites(turn, repo, { '.env': 'KEY=loop again\n' });
  await turn.finish();

  const { notes, earlier } = await undo(project);
  expect([read(repo, '.env'), notes]).toEqual(['KEY=mine\n', [expect.stringContaining(`${earlier}`)]]);
  await undo(project, undefined, undefined, { force: true });
  expect(read(repo, '.env')).toBe('KEY=old\n');
});

test('a redo restores a landing, keeps later edits, and is what the next undo takes back', async () => {
  const { repo, project, start, token } = await landed();
  await undo(project);
  const other = await start.lane('B');
  writeFiles(other.path, { 'other.txt': 'other' });
  await landLane(start, other);
  writeFiles(repo, { 'a.txt': lines({ 9: 'mine' }) });

  expect(await redo(project)).toMatchObject({ token, source: 'race/A', files: ['a.txt', 'new/b.txt'], spent: true });
  expect(read(repo, 'a.txt')).toBe(lines({ 2: 'lane', 9: 'mine' }));
  await expect(redo(project)).rejects.toThrow('nothing to redo');
  expect((await undo(project)).token).toBe(token);
});

test('an undo that finds nothing, or only part, says so and takes the rest later', async () => {
  const { repo, project, before, after } = await landed();
  git(repo, 'stash', '-u');
  expect(await undo(project)).toMatchObject({ files: [], notFound: ['a.txt', 'new/b.txt'], spent: false });
  git(repo, 'stash', 'pop');

  git(repo, 'stash');
  const part = await undo(project);
  expect(part).toMatchObject({ files: ['new/b.txt'], notFound: ['a.txt'], spent: false });
  expect(part.notes.join(' ')).toMatch(/nothing to undo in a\.txt.*not spent/);
  git(repo, 'stash', 'pop');

  expect(await undo(project)).toMatchObject({ files: ['a.txt'], spent: true });
  expect(everythingIn(repo)).toEqual(before);
  await redo(project);
  expect(everythingIn(repo)).toEqual(after);
});

test.for(['renamed', 'moved to another disk'])('undo and redo follow a project that was %s', async (how) => {
  const { repo, storage, token, before, after } = await landed();
  const moved = join(folderWith(), 'moved');
  if (how === 'renamed') renameSync(repo, moved);
  else cpSync(repo, moved, { recursive: true });
  rmSync(repo, { recursive: true, force: true });
  const [here, unrelated] = [await Project.open(moved, storage), await Project.open(repoWith(), storage)];

  expect((await projectOfToken(storage, token, { here: unrelated }))?.root).toBe(repo);
  await expect(undo(unrelated)).rejects.toThrow('nothing to undo');
  expect(await projectOfToken(storage, token, { here })).toBe(here);
  await undo(here);
  expect(everythingIn(moved)).toEqual(before);

  renameSync(moved, repo);
  await redo(await Project.open(repo, storage));
  expect(everythingIn(repo)).toEqual(after);
});

test("a copy of a project does not take the original's undo", async () => {
  const { repo, storage } = await landed();
  const copy = folderWith();
  cpSync(repo, copy, { recursive: true });
  await expect(undo(await Project.open(copy, storage))).rejects.toThrow('nothing to undo');
});

test('another repository at the same path gets no landing and no undo, also from a race without its id', async () => {
  const { repo, start, lane, storage, base } = await landed();
  for (const name of ['.git', 'a.txt', 'keep.txt', 'new']) rmSync(join(repo, name), { recursive: true });
  git(repo, 'init', '-q');
  commit(repo, { 'main.py': 'other' }, 'another project');
  const files = everythingIn(repo);
  const project = await Project.open(repo, storage);

  for (const options of [{}, { branch: 'try' }, { base: { ...base, repositoryId: undefined } }]) {
    await expect(landLane({ ...start, project }, lane, options)).rejects.toThrow('another repository');
  }
  await expect(undo(project)).rejects.toThrow('another repository');
  expect(everythingIn(repo)).toEqual(files);
});

test.for(['', '{"format": 1, "tok'])('an undo record that reads %j is rebuilt', async (text) => {
  const { repo, project, token, before, after } = await landed();
  writeFileSync(project.store.home.path('undo', `${token}.json`), text);

  expect((await undo(project)).description).toContain('damaged');
  expect(everythingIn(repo)).toEqual(before);
  await redo(project);
  expect(everythingIn(repo)).toEqual(after);
});

test('a record that cannot be rebuilt is set aside, and the earlier one is not taken in its place', async () => {
  const { repo, project, token, before, after } = await landed();
  writeFileSync(project.store.home.path('undo', '00002abc.json'), '');

  await expect(undo(project)).rejects.toMatchObject({ hints: [expect.anything(), expect.stringContaining(token)] });
  expect(everythingIn(repo)).toEqual(after);
  await undo(project);
  expect(everythingIn(repo)).toEqual(before);
});

test.for(['pending.json', 'turn.json'])('an empty %s is set aside, and blocks no undo', async (name) => {
  const { repo, project, token, before } = await landed();
  writeFileSync(project.store.home.path(name), '');
  if (name === 'pending.json') writeFiles(repo, { [`.chimera-${token}-0`]: 'a draft' });

  expect(await recover(project)).toContain('damaged');
  expect(existsSync(project.store.home.path(name))).toBe(false);
  await undo(project);
  expect(everythingIn(repo)).toEqual(before);
});

test.for(['turn.json', 'turn-work.json'])('a killed turn whose %s is damaged is still undone', async (name) => {
  const repo = repoWith({ 'a.txt': lines(), '.gitignore': '.env\n' });
  writeFiles(repo, { '.env': 'old' });
  const [project, before] = [await Project.open(repo, folderWith()), everythingIn(repo)];
  await openTurn(project, 'a turn');
  writeFiles(repo, { 'a.txt': 'agent', 'b.txt': 'agent', '.env': 'agent' });
  writeFileSync(project.store.home.path(name), '{"format": 1, "tok');
  // A turn's record is touched for as long as the turn lives.
  utimesSync(project.store.home.path('turn.json'), new Date(), new Date(Date.now() + 1000));

  expect(await recover(project)).toContain('interrupted after changing 3 files');
  await undo(project);

  expect(everythingIn(repo)).toEqual(before);
});
