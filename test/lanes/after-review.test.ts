import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SINCE_REVIEW } from '../../src/cohort/state/race-state.ts';
import { openRace } from '../../src/lanes/race/open-race.ts';
import { contentsOf, read, writeFiles } from '../kit/files.ts';
import { commit, git, repoWith } from '../kit/repo.ts';
import { configWith, type Job, puts, raceOf, round, worker } from './kit.ts';

/** Does `first` for the task, and `then` for any later turn. */
function twice(first: (job: Job) => unknown, then: (job: Job) => unknown): ReturnType<typeof worker> {
  return worker((job) => (job.task === 'Fix it' ? first(job) : then(job)));
}

test('each lane is sent its own comments with their code, and the review can then show what is new', async () => {
  const heard: Record<string, string> = {};
  const listens = (name: string) => (job: Job) => {
    heard[name] = job.task;
    puts('late.txt', 'late\n')(job);
  };
  const lanes = ['a', 'b', 'c'].map((name) => [name, twice(puts('a.txt', `one\r\nfrom ${name}\r\n`), listens(name))]);
  const race = await raceOf(repoWith({ 'a.txt': 'one\ntwo\n' }), Object.fromEntries(lanes));
  await round(race, 'Fix it');

  const on = { type: 'comment', path: 'a.txt', line: 2 } as const;
  await race.send({ ...on, lane: 'a', text: 'Name this better.' });
  await race.send({ ...on, lane: 'B', side: 'old', text: 'Why did this go?' });
  await race.send({ ...on, lane: 'C', text: 'Never mind.' });
  await race.send({ type: 'remove_comment', id: race.state.comments[2]?.id ?? '' });
  await expect(race.send({ ...on, lane: 'A', line: 3, text: 'x' })).rejects.toThrow('has no line 3 in a.txt');
  await expect(race.send({ ...on, lane: 'A', text: 'x', result: '0' })).rejects.toMatchObject({
    refusal: { code: 'result_changed' },
  });
  await round(race, { type: 'send_comments' });

  expect(heard).toEqual({
    a: expect.stringMatching(/a.txt:2\n```\nfrom a\n```\nName this better.\n\nThe task was:\nFix it$/),
    b: expect.stringContaining('a.txt:2, as it was before your change\n```\ntwo\n```\nWhy did this go?'),
  });
  expect(race.state).toMatchObject({ comments: [], tasks: ['Fix it'] });
  expect((await race.diffs.changes('A', SINCE_REVIEW)).map(({ path }) => path)).toEqual(['late.txt']);
  await expect(race.send({ type: 'send_comments' })).rejects.toThrow('no comment');
});

test("a lane resolves its conflict on the user's present files, and only its own change is then shown and landed", async () => {
  const repo = repoWith({ 'a.txt': 'base\n', 'b.bin': '\0base', 'c.txt': 'c\n' });
  let given = { task: '', files: {} };
  const first = (job: Job): void =>
    writeFiles(job.workdir, { 'a.txt': 'lane\n', 'b.bin': '\0lane', dir: 'a file', 'new.txt': 'n' });
  const race = await raceOf(repo, {
    a: twice(first, (job) => {
      given = { task: job.task, files: ['a.txt', 'b.bin', 'c.txt', 'dir/mine'].map((path) => read(job.workdir, path)) };
      puts('a.txt', 'mine and lane\n')(job);
    }),
    b: worker(puts('other.txt', 'o')),
  });
  await round(race, 'Fix it');
  commit(repo, { 'a.txt': 'mine\n', 'b.bin': '\0mine', 'dir/mine': 'm' });
  writeFiles(repo, { 'c.txt': 'uncommitted\n' });
  const before = contentsOf(repo);
  await expect(race.send({ type: 'land', lane: 'A' })).rejects.toMatchObject({
    refusal: { code: 'landing_conflict', lane: 'A' },
  });

  await round(race, { type: 'resolve', lane: 'A' });

  expect(given).toEqual({
    task: expect.stringMatching(/markers in:\n- a.txt\n[\s\S]*\.diff\):\n- b.bin\n- dir\n/),
    files: ['<<<<<<< project\nmine\n=======\nlane\n>>>>>>> lane\n', '\0mine', 'uncommitted\n', 'm'],
  });
  expect(contentsOf(repo)).toEqual(before);
  expect(race.report().lanes.map(({ files }) => files)).toEqual([['a.txt', 'new.txt'], ['other.txt']]);
  await race.send({ type: 'land', lane: 'A', branch: 'fix' });
  expect(git(repo, 'log', '--format=', '--name-only', 'main..fix')).toBe('a.txt\nnew.txt');
  writeFiles(repo, { 'c.txt': 'c\n' });
  expect((await race.send({ type: 'land', lane: 'A' })).files).toEqual(['a.txt', 'new.txt']);
  expect([read(repo, 'a.txt'), read(repo, 'c.txt')]).toEqual(['mine and lane\n', 'c\n']);
});

test("a conflict with another lane's landing says so, and one with the user's edit says that", async () => {
  const repo = repoWith({ 'a.txt': 'base\n', 'b.txt': 'base\n' });
  const race = await raceOf(repo, {
    a: worker(puts('a.txt', 'a\n')),
    b: worker(puts('a.txt', 'b\n'), puts('b.txt', 'b\n')),
  });
  await round(race, 'Fix it');
  await race.send({ type: 'land', lane: 'A' });
  writeFiles(repo, { 'b.txt': 'mine\n' });

  await expect(race.send({ type: 'land', lane: 'B' })).rejects.toThrow(
    `the changes landed from lane A of ${race.state.id} conflict in a.txt; your own changes conflict in b.txt`,
  );
});

test('a view that asks is told of a failed lane before it lands, and of a landing before a message goes to all', async () => {
  const repo = repoWith();
  const drivers = { a: worker(puts('good.txt', 'a')), b: worker(puts('bad.txt', 'b')) };
  const race = await raceOf(repo, drivers, { check: 'test ! -f bad.txt' });
  await round(race, 'Fix it');

  await expect(race.send({ type: 'land', lane: 'B', ifFit: true })).rejects.toMatchObject({
    refusal: { code: 'lane_unfit' },
  });
  await race.send({ type: 'land', lane: 'A', ifFit: true });
  await expect(race.send({ type: 'send', text: 'More', ifNotLanded: true })).rejects.toMatchObject({
    refusal: { code: 'already_landed', lane: 'A' },
  });

  const next = await openRace((await race.send({ type: 'race_again', text: 'More' })).id, { config: race.config });
  await next.idle();
  expect(next.report()).toMatchObject({
    title: 'More',
    lanes: [{ files: [] }, { files: ['bad.txt'], check: 'failed' }],
  });
  expect(race.state.tasks).toEqual(['Fix it']);
});

test.for(['auto', 'inplace'] as const)(
  'retention keeps a race with an unsent comment, under isolation %s',
  async (isolation) => {
    const [repo, config] = [repoWith(), configWith('[storage.cohorts]\nretain = 1')];
    const dirs: string[] = [];
    for (const comment of ['Why?', null, null]) {
      const race = await raceOf(repo, { one: worker(puts('a.txt', 'a\n')) }, { config, isolation });
      await round(race, 'Fix it');
      if (comment) await race.send({ type: 'comment', lane: 'A', path: 'a.txt', line: 1, text: comment });
      await race.close();
      dirs.push(race.dir);
    }

    expect(dirs.map(existsSync)).toEqual([true, false, true]);
  },
);
