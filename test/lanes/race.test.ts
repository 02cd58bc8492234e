import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { NOT_DELIVERED } from '../../src/events/driver.ts';
import type { RaceClient } from '../../src/lanes/race/client.ts';
import { resumeRace } from '../../src/lanes/race/open-race.ts';
import { contentsOf, read, writeFiles } from '../kit/files.ts';
import { git, repoWith } from '../kit/repo.ts';
import { configWith, hangs, type Job, puts, raceOf, round, worker } from './kit.ts';

const reasons = (race: RaceClient): unknown => race.state.lanes.map(({ state }) => state.reason);
const writesTask = worker((job) => puts('task.txt', job.task)(job));

test('lanes start from the files as they are when the task is sent, and nothing is stored before it', async () => {
  const repo = repoWith();
  const race = await raceOf(repo, { copier: worker((job) => puts('copy.txt', read(job.workdir, 'late.txt'))(job)) });
  expect(existsSync(race.dir)).toBe(false);

  writeFiles(repo, { 'late.txt': 'typed after launch' });
  await round(race, 'copy');

  expect(String(await race.diffs.patch('A'))).toContain('+typed after launch');
  expect(race.report().lanes[0]?.files).toEqual(['copy.txt']);
});

test('one lane can be cancelled and given a new task while another is still running', async () => {
  const stopsOrWrites = worker((job) => (job.task === 'wait' ? hangs(job) : puts('new.txt', 'x')(job)));
  const race = await raceOf(repoWith(), { first: stopsOrWrites, second: worker(hangs) });
  await race.send({ type: 'send', text: 'wait' });
  await expect.poll(() => race.state.lanes.map(({ state }) => state.activity?.kind)).toEqual(['tool', 'tool']);

  await race.send({ type: 'cancel', lanes: ['A'] });
  await expect.poll(() => race.state.lanes[0]?.state.liveness).toBe('done');
  expect(reasons(race)).toEqual(['cancelled', null]);
  await race.send({ type: 'send', text: 'write' });
  await expect.poll(() => reasons(race)).toEqual(['completed', null]);

  expect(race.state.lanes[1]?.state.notes).toEqual([NOT_DELIVERED]);
  await race.send({ type: 'cancel' });
  await race.idle();
  expect(race.state.lanes.map(({ state }) => state.turns)).toEqual([2, 1]);
});

test('under a lane cap the others queue, and a queued lane that is cancelled never starts', async () => {
  const race = await raceOf(repoWith(), { a: worker(hangs), b: writesTask, c: writesTask }, { laneCap: 1 });
  await race.send({ type: 'send', text: 'go' });
  await expect
    .poll(() => race.state.lanes.map(({ state }) => state.activity?.kind))
    .toEqual(['tool', 'queue', 'queue']);

  await race.send({ type: 'cancel', lanes: ['B', 'A'] });
  await race.idle();

  expect(reasons(race)).toEqual(['cancelled', 'cancelled', 'completed']);
  expect(race.state.lanes.map(({ state }) => state.files)).toEqual([[], [], ['task.txt']]);
});

test("a running lane's changed files are known and on disk before its turn ends", async () => {
  const race = await raceOf(repoWith(), { slow: worker((job) => [puts('half.txt', 'x\n')(job), hangs(job)][1]) });

  await race.send({ type: 'send', text: 'go' });

  await expect.poll(() => race.state.lanes[0]?.state.files).toEqual(['half.txt']);
  expect(read(race.dir, 'lane-A.diff')).toContain('+x');
});

test('twelve lanes each get a letter, a port and a temporary folder of their own, which goes with the race', async () => {
  const seen: Job['env'][] = [];
  const drivers = Object.fromEntries(
    Array.from({ length: 12 }, (_, n) => [`w${n}`, worker(({ env }) => seen.push(env))]),
  );
  const race = await raceOf(repoWith(), drivers);

  await round(race, 'go');

  for (const name of ['CHIMERA_LANE', 'PORT', 'TMPDIR']) expect(new Set(seen.map((env) => env[name])).size).toBe(12);
  expect(seen.filter(({ TMPDIR = '' }) => existsSync(TMPDIR))).toHaveLength(12);
  await race.close();
  expect(seen.filter(({ TMPDIR = '' }) => existsSync(TMPDIR))).toEqual([]);
});

test("what set-up writes is there for the lane and the check, and is not the lane's work", async () => {
  const drivers = {
    reader: worker((job) => puts('saw.txt', read(job.workdir, 'made.txt'))(job)),
    idle: worker(() => {}),
  };
  const race = await raceOf(repoWith(), drivers, {
    setup: 'echo $CHIMERA_LANE >> made.txt',
    check: 'test -f made.txt',
  });

  await round(race, 'go');
  await round(race, 'again');

  const { lanes, winner } = race.report();
  expect(lanes.map(({ files, check, flags }) => [files, check, flags])).toEqual([
    [['saw.txt'], 'passed', []],
    [[], 'passed', ['no_change']],
  ]);
  expect(winner).toBe('A');
  expect(String(await race.diffs.patch('A'))).toMatch(/@@\n\+A\n$/);
});

test('a failed set-up ends only its own lane, names the withheld secrets, and is tried again', async () => {
  const config = configWith('[race]\npass_env = ["NPM_TOKEN"]', { NPM_TOKEN: 'npm-0123456789', OTHER_TOKEN: 'hidden' });
  const setup =
    'test -n "$NPM_TOKEN" -a -z "$OTHER_TOKEN" && { test $CHIMERA_LANE = A || test -f "$TMPDIR/tried" || ! touch "$TMPDIR/tried"; }';
  const race = await raceOf(repoWith(), { a: writesTask, b: writesTask }, { config, setup });

  await round(race, 'go');
  const [first, second] = race.report().lanes;
  expect(first?.reason).toBe('completed');
  expect(second).toMatchObject({
    reason: 'error',
    fault: 'setup',
    error: expect.stringContaining('withheld from it: OTHER_TOKEN;'),
  });

  await round(race, { type: 'retry' });
  expect(race.state.lanes.map(({ state }) => [state.reason, state.turns])).toEqual([
    ['completed', 1],
    ['completed', 2],
  ]);
});

test('a retry sends a failing lane its task and the output that failed it, and leaves the others alone', async () => {
  const drivers = { right: worker(puts('ok', 'x')), wrong: writesTask };
  const race = await raceOf(repoWith(), drivers, { check: 'test -f ok || { echo "ok is missing"; exit 1; }' });
  await round(race, 'make ok');

  await round(race, { type: 'retry' });
  await round(race, { type: 'retry' });

  const task = read(race.workdirOf('B'), 'task.txt');
  expect(task).toMatch(/^make ok\n[\s\S]*ok is missing/);
  expect(task.match(/Fix what is wrong/g)).toHaveLength(1);
  expect(race.state.lanes.map(({ state }) => state.turns)).toEqual([1, 3]);
});

test('a fork puts every lane on one result, keeps what it replaced, and drops the old verdict', async () => {
  const race = await raceOf(
    repoWith(),
    { a: worker(puts('a.txt', 'from a\n')), b: worker(puts('b.txt', 'from b\n')) },
    { check: 'test -f a.txt' },
  );
  await round(race, 'go');

  await race.send({ type: 'fork', lane: 'A' });

  expect(race.state.verdict).toBeNull();
  expect(contentsOf(race.workdirOf('B'))).toEqual(contentsOf(race.workdirOf('A')));
  const kept = readdirSync(race.dir).find((name) => name.startsWith('lane-B.turn-1')) ?? '';
  expect(read(race.dir, kept)).toContain('+from b');
  await round(race, 'more');
  expect(race.state.lanes.map(({ state }) => state.files)).toEqual([['a.txt'], ['a.txt', 'b.txt']]);
});

test('an edit by hand voids the verdict until it is checked again', async () => {
  const race = await raceOf(
    repoWith(),
    { a: worker(puts('ok', 'x')), b: worker(puts('no', 'x')) },
    { check: 'test -f ok -a ! -f bad' },
  );
  await round(race, 'go');
  expect(race.report().winner).toBe('A');

  writeFiles((await race.send({ type: 'open_folder', lane: 'A' })).path, { bad: 'x' });
  writeFiles((await race.send({ type: 'open_folder', lane: 'B' })).path, { ok: 'y' });

  await expect(race.send({ type: 'land' })).rejects.toThrow('have not been verified');
  await round(race, { type: 'recheck' });
  expect(race.report().winner).toBe('B');
});

test("a task that names the user's tree is warned of, and so is a write that follows it there", async () => {
  const repo = repoWith();
  const race = await raceOf(repo, { stray: worker(() => writeFiles(repo, { 'stray.txt': 'x' })) });

  await round(race, { type: 'send', text: `see ${repo}-other/notes`, lanes: [] });
  await round(race, `write ${join(repo, 'stray.txt')}`);

  expect(race.report().warnings).toEqual([
    expect.stringContaining('names an absolute path inside your own tree'),
    expect.stringContaining('your own files changed during the race: stray.txt.'),
  ]);
});

test('a lane that removes its own folder does not cost the others their verdict', async () => {
  const vandal = worker(({ workdir }) => rmSync(workdir, { recursive: true }));
  const race = await raceOf(repoWith(), { good: worker(puts('ok', 'x')), vandal }, { check: 'test -f ok' });

  await round(race, 'go');

  expect(race.report()).toMatchObject({ winner: 'A', lanes: [{}, { files: [] }] });
});

test("a lane on a program's own driver takes another turn only with that driver", async () => {
  const config = configWith();
  const drivers = { a: writesTask };
  const race = await raceOf(repoWith(), drivers, { config });
  await round(race, 'go');

  await race.close();
  await expect(resumeRace(race.state.id, { config })).rejects.toThrow('a driver that a program supplied');
  await (await resumeRace(race.state.id, { config, drivers })).close();
});

test('hidden tests that lie in the project, committed too, decide the race and reach no lane', async () => {
  const repo = repoWith({ 'README.md': '', 'secret/check.sh': 'test -f ok # only-in-hidden\n' });
  const looks = worker(({ workdir }) => {
    const objects = git(workdir, 'cat-file', '--batch-all-objects', '--batch');
    writeFiles(workdir, {
      [objects.includes('only-in-hidden') || existsSync(join(workdir, 'secret')) ? 'found' : 'ok']: 'x',
    });
  });
  const options = { hiddenTests: join(repo, 'secret'), check: 'test ! -f check.sh || sh check.sh' };
  const race = await raceOf(repo, { other: writesTask, looks }, options);

  await round(race, 'go');

  expect(race.report()).toMatchObject({ winner: 'B', warnings: [], lanes: [{}, { files: ['ok'] }] });
});
