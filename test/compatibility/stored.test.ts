// What commit 1fdb1bc stored must open whole. Only the real command and HTTP are used.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { read } from '../kit/files.ts';
import { git } from '../kit/repo.ts';
import { type Ids, readShown, type Shown, withServer } from './shown.ts';
import { fromFixture, RELEASES, restoreStorage } from './storage.ts';
import { BASE_CODE, createWorld, DOWN_CODE, UP_CODE, type World } from './world.ts';

const RELEASE = join(RELEASES, '1fdb1bc');
const ids: Ids = JSON.parse(read(RELEASE, 'ids.json'));

/** Fields that hold a sentence for people, which a later release may word better. */
const SENTENCES = ['why', 'summary', 'posture', 'failure'];

async function newWorld(): Promise<World> {
  const world = await createWorld();
  onTestFinished(world.model.close);
  return world;
}

async function restoredWorld(): Promise<World> {
  const world = await newWorld();
  restoreStorage(world, RELEASE);
  return world;
}

function recorded(world: World): Shown {
  return JSON.parse(fromFixture(world, RELEASE)(read(RELEASE, 'shown.json')), (key, value) => {
    // The release wrongly showed the reasoning of a finished turn as still growing.
    if (key === 'growing') return expect.any(Boolean);
    return SENTENCES.includes(key) && typeof value === 'string' ? expect.any(String) : value;
  });
}

test('a race, a conversation, memory and a bench are listed, shown, diffed and replayed as they were', async () => {
  const world = await restoredWorld();
  const then = recorded(world);

  const now = await readShown(world, ids);

  expect(now.json).toMatchObject(then.json);
  expect(now.text).toEqual(then.text);
  const kinds = new Set(then.replay.map(({ data }) => `${data.type} ${data.lane}`));
  for (const lane of ['A', 'B', null]) {
    const ofLane = ({ replay }: Shown): object[] =>
      replay
        .filter(({ data }) => data.lane === lane && kinds.has(`${data.type} ${lane}`))
        .map(({ event, data }) => ({ event, data }));
    expect(ofLane(now)).toMatchObject(ofLane(then));
  }
});

test('a landing is undone, the answer to a dispute is changed, and the new winner lands', async () => {
  const { chimera, projects } = await restoredWorld();
  const inProject = (...args: string[]): Promise<string> => chimera(projects.halves, ...args);
  expect(read(projects.halves, 'half.js')).toBe(DOWN_CODE);

  expect(JSON.parse(await inProject('undo', '--json')).token).toBe(ids.landing);

  expect(git(projects.halves, 'status', '--porcelain')).toBe('');
  const verdict = await inProject('verdict', 'last', '--right', 'rounds up', '--wrong', 'rounds down', '--json');
  expect(JSON.parse(verdict)).toMatchObject({ id: ids.race, winner: 'A', landed: [] });
  await inProject('land', 'last');
  expect(read(projects.halves, 'half.js')).toBe(UP_CODE);
});

test("a race resumes with each worker's history, its answer and its landing", async () => {
  const { chimera, projects, model, agents } = await restoredWorld();

  const report = JSON.parse(await chimera(projects.halves, 'code', '--resume', ids.race, '--json', 'more [mock:*]'));

  expect(report).toMatchObject({ id: ids.race, winner: 'B', landed: ['B'] });
  expect(report.lanes).toMatchObject([
    { turns: 3, cost_usd: expect.closeTo(0.03), files: ['WHY.md', 'copy.js', 'half.js', 'up.test.js'] },
    { turns: 3, steps: 6, answer: 'Still here.', files: ['WHY.md', 'down.test.js', 'half.js'] },
  ]);
  expect(JSON.stringify(model.requests[0]?.body)).toMatch(/halve a number.*Math.floor.*explain it.*Explained.*more/);
  expect([agents.up.heard('session/load').length, agents.up.heard('session/new').length]).toEqual([1, 0]);
  expect(read(report.dir, 'lane-A.transcript.txt')).toMatch(/halve a number.*keep it short.*explain it.*more/s);
  await chimera(projects.halves, 'undo', ids.landing);
  expect(read(projects.halves, 'half.js')).toBe(BASE_CODE);
});

test('an export is imported by someone who has only the project, then landed and resumed', async () => {
  const { chimera, projects, model } = await newWorld();
  const inProject = (...args: string[]): Promise<string> => chimera(projects.halves, ...args);
  const { json, text }: Shown = JSON.parse(read(RELEASE, 'shown.json'));
  const { lanes } = json[`cohorts show ${ids.race}`] as { lanes: Record<string, unknown>[] };

  const id = await inProject('cohorts', 'import', join(RELEASE, 'home', 'export.zip'));

  expect(JSON.parse(await inProject('cohorts', 'show', id, '--json'))).toMatchObject({
    winner: 'B',
    lanes: lanes.map(({ totals, receipt, files, rank }) => ({ totals, receipt, files, rank })),
  });
  expect(await inProject('diff', id, 'A', 'B')).toBe(text[`diff ${ids.race} A B`]);
  await inProject('land', id);
  expect(read(projects.halves, 'half.js')).toBe(DOWN_CODE);
  await inProject('code', '--resume', id, '--no-check', 'more [mock:*]');
  expect(JSON.stringify(model.requests[0]?.body)).toMatch(/halve a number.*Explained.*more/);
});

test("a conversation's revert tokens work, and both of its workers go on with what they knew", async () => {
  const world = await restoredWorld();
  const { projects, model, agents } = world;
  const [, bread, eggs = '', tea] = ids.turns;

  await withServer(world, projects.notes, async (server) => {
    expect(await server.post(`code/revert/${tea}`)).toMatchObject({ ok: false });
    expect(await server.post(`code/revert/${bread}`)).toMatchObject({ ok: true, restored: 1 });
    expect(existsSync(join(projects.notes, 'bread.txt'))).toBe(false);

    await server.turn({ message: 'once more', provider: 'shopper', session_id: 'shopping' });
    const sent = await server.turn({ message: 'which bread? [mock:*]', session_id: 'shopping' });

    expect([agents.shopper.heard('session/load').length, agents.shopper.heard('session/new').length]).toEqual([1, 0]);
    expect(agents.shopper.heard('task')[0]?.data).toMatch(/revert/i);
    expect(JSON.stringify(model.requests[0]?.body)).toMatch(/add bread.*write_file.*add eggs.*which bread/);
    expect(sent.at(-1)).toMatchObject({ event: 'done', data: { answer: 'Still here.', memory_facts_used: 1 } });
    const { exchanges } = await server.get('code/sessions/shopping');
    expect(exchanges).toMatchObject([false, true, false, true, false, false].map((reverted) => ({ reverted })));
    expect(await server.get('races')).toMatchObject(recorded(world).json['GET races'] as object);
  });

  await world.chimera(projects.notes, 'undo', eggs);
  expect(git(projects.notes, 'status', '--porcelain')).toBe('');
});

test('an unfinished bench goes on, and keeps the race that it had run', async () => {
  const world = await restoredWorld();
  const { races } = recorded(world).json[`bench show ${ids.bench}`] as { races: object[] };

  const report = JSON.parse(await world.chimera(world.user.home, 'bench', '--resume', ids.bench, '--json'));

  expect(report.races).toMatchObject([...races, { task: 'two' }]);
  expect(report.lanes).toMatchObject([
    { passed: 0, runs: 2 },
    { passed: 2, runs: 2 },
  ]);
  expect(await world.chimera(world.user.home, 'diff', report.races[0].cohort, 'B')).toContain('+42');
});
