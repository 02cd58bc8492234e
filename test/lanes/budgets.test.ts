import { expect, test } from 'vitest';
import { repoWith } from '../kit/repo.ts';
import { hangs, puts, raceOf, round, worker } from './kit.ts';

const fiveFiles = worker(...[1, 2, 3, 4, 5].map((n) => puts(`${n}.txt`, 'x')));

test.each([
  [{ max_steps: 2 }, 'steps'],
  [{ max_cost: 0.5 }, 'cost'],
  [{ max_tool_calls: 2 }, 'tool_calls'],
])('under %o the second step still runs its tool, and there is no third', async (laneBudget, dimension) => {
  const race = await raceOf(repoWith(), { busy: fiveFiles }, { laneBudget });

  await round(race, 'go');

  expect(race.report().lanes[0]).toMatchObject({
    reason: `budget_exhausted:${dimension}`,
    files: ['1.txt', '2.txt'],
    receipt: { stopped_reason: 'budget' },
  });
});

test('a budget counts over turns, refuses a task once it is used up, and can be raised', async () => {
  const race = await raceOf(repoWith(), { one: worker(puts('a', 'x')) }, { laneBudget: { max_steps: 1 } });
  const after = async (): Promise<unknown> => {
    await round(race, 'go');
    const [lane] = race.report().lanes;
    return [lane?.reason, lane?.steps];
  };

  expect(await after()).toEqual(['completed', 1]);
  await expect(after()).rejects.toMatchObject({ refusal: { code: 'budget_spent', lane: 'A', dimension: 'steps' } });
  expect(race.state.tasks).toHaveLength(1);
  await race.send({ type: 'set_budget', budget: { max_steps: 5 }, lane: 'A' });
  expect(await after()).toEqual(['completed', 2]);
});

test("the cohort's budget stops every lane, a silent one too", async () => {
  const race = await raceOf(repoWith(), { busy: fiveFiles, silent: worker(hangs) }, { budget: { max_cost: 1 } });

  await round(race, 'go');

  expect(race.report().lanes.map(({ reason }) => reason)).toEqual(['cohort_budget:cost', 'cohort_budget:cost']);
});

test('a limit on time that is set in mid-turn stops a silent lane', async () => {
  const race = await raceOf(repoWith(), { silent: worker(hangs) });

  await race.send({ type: 'send', text: 'go' });
  await expect.poll(() => race.state.lanes[0]?.state.activity?.kind).toBe('tool');
  await race.send({ type: 'set_budget', budget: { max_wall_clock: 0.01 }, lane: 'A' });
  await race.idle();

  expect(race.state.lanes[0]?.state.reason).toBe('budget_exhausted:wall_clock');
});
