import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { resultsOf } from '../../src/cohort/state/race-state.ts';
import type { RaceClient } from '../../src/lanes/race/client.ts';
import { folderWith, read } from '../kit/files.ts';
import { git, repoWith } from '../kit/repo.ts';
import { hangs, type Job, puts, raceOf, round, worker } from './kit.ts';

const putsTask = (job: Job): void => puts('task.txt', job.task)(job);

async function typesOfEvents(race: RaceClient): Promise<string[]> {
  const types: string[] = [];
  for await (const { type } of race.history()) types.push(type);
  return types;
}

test('a follow-up changes neither the title nor the name of the commit, and every task is kept', async () => {
  const repo = repoWith();
  git(repo, 'config', 'user.name', 'Test');
  git(repo, 'config', 'user.email', 'test@example.invalid');
  const race = await raceOf(repo, { writer: worker(putsTask) });

  await round(race, 'Fix the rounding\nin round.js');
  await round(race, 'continue');
  await race.send({ type: 'land', branch: 'fix' });

  expect(race.report()).toMatchObject({
    title: 'Fix the rounding',
    task: 'continue',
    tasks: ['Fix the rounding\nin round.js', 'continue'],
  });
  expect(git(repo, 'log', '-1', '--format=%s', 'fix')).toBe('Fix the rounding');
});

test('a cancel while lanes run keeps their work and runs no check on it', async () => {
  const seen = join(folderWith(), 'checked');
  const stuck = worker((job) => [putsTask(job), hangs(job)][1]);
  const race = await raceOf(repoWith(), { a: stuck, b: stuck }, { check: `test -f task.txt && touch ${seen}` });
  await race.send({ type: 'send', text: 'go' });
  await expect.poll(() => race.state.lanes.map(({ state }) => state.activity?.kind)).toEqual(['tool', 'tool']);

  await round(race, { type: 'cancel' });
  await race.close();

  expect(race.report().lanes).toMatchObject(Array(2).fill({ reason: 'cancelled', files: ['task.txt'] }));
  expect(existsSync(seen)).toBe(false);
});

test.each(['turn_end', 'checking', 'check_progress'])(
  'a cancel at %s stops a check that would never end',
  async (at) => {
    const race = await raceOf(repoWith(), { a: worker(putsTask) }, { check: 'sleep 1000' });
    let cancelled: Promise<unknown> | undefined;
    const stop = race.listen(({ type, data }) => {
      if (type === at || data === at) cancelled ??= race.send({ type: 'cancel' });
    });

    await round(race, 'go');
    await stop();

    expect(await cancelled).toEqual({ wasBusy: true });
    expect(race.state.verdict).toBeNull();
  },
);

test('a cancel that is sent before the task has been taken still stops it', async () => {
  const race = await raceOf(repoWith(), { a: worker(hangs) });

  await Promise.all([race.send({ type: 'send', text: 'go' }), race.send({ type: 'cancel' })]);
  await race.idle();

  expect(race.report().lanes[0]?.reason).toBe('cancelled');
});

test('a task that a spent budget refuses leaves no trace in the race', async () => {
  const race = await raceOf(repoWith(), { a: worker(putsTask) }, { budget: { max_cost: 0.25 } });
  await round(race, 'first');
  const before = await typesOfEvents(race);

  await expect(race.send({ type: 'send', text: 'second' })).rejects.toMatchObject({
    refusal: { code: 'budget_spent', lane: null, dimension: 'cost' },
  });

  expect(await typesOfEvents(race)).toEqual(before);
});

test('a landing of a result that the lane has moved on from is refused', async () => {
  const repo = repoWith();
  const race = await raceOf(repo, { a: worker(putsTask) });
  await round(race, 'shown');
  const shown = resultsOf(race.state).A;
  await round(race, 'never shown');

  await expect(race.send({ type: 'land', result: shown })).rejects.toMatchObject({
    refusal: { code: 'result_changed', lane: 'A' },
  });
  expect(existsSync(join(repo, 'task.txt'))).toBe(false);

  await race.send({ type: 'land', result: resultsOf(race.state).A });
  expect(read(repo, 'task.txt')).toBe('never shown');
});
