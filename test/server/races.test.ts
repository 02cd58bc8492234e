import { afterAll, beforeAll, expect, test } from 'vitest';
import { raceReply } from '../../src/server/races/replies.ts';
import { agentsConfig, writes } from '../kit/agents.ts';
import { read, writeFiles } from '../kit/files.ts';
import { git, repoWith } from '../kit/repo.ts';
import { dataOf, type Served, serve } from '../kit/server.ts';
import { newUser } from '../kit/user.ts';

const repo = repoWith({ 'answer.txt': 'unknown\n' });
const user = newUser({
  config: agentsConfig({
    right: { steps: writes({ 'answer.txt': '42\n' }), when: { explain: writes({ 'why.txt': 'because\n' }) } },
    wrong: writes({ 'answer.txt': '41\n' }),
    stuck: [{ say: 'Thinking.' }, { hang: true }],
  }),
});
let server: Served;

beforeAll(async () => {
  server = await serve(user, repo);
});
afterAll(() => server.stop());

test('a race is started, watched, read, continued, landed and taken back', async () => {
  const { id } = await server.post('races', {
    task: 'answer',
    models: 'ext:wrong,ext:right',
    check: 'grep 42 answer.txt',
  });
  const events = await (await server.follow(`races/${id}/events`)).rest();

  expect(dataOf(events, 'verdict')).toMatchObject([{ data: { winner: 'B' } }]);
  expect(await (await server.follow(`races/${id}/events`, events.at(-3)?.id)).rest()).toEqual(events.slice(-2));
  expect(await server.get('races')).toMatchObject([{ id, winner: 'B', running: false }]);
  expect((await server.get(`races/${id}/lanes/B/patch?path=answer.txt&against=A`)).patch).toContain('-41\n+42');

  await server.post(`races/${id}/turns`, { task: 'explain' });
  const again = dataOf(await (await server.follow(`races/${id}/events`)).rest(), 'lane');
  expect(again.filter(({ lane, type }) => lane === 'B' && type === 'turn_start')).toHaveLength(2);
  expect(raceReply.parse(await server.get(`races/${id}`)).lanes[1]?.files).toEqual(['answer.txt', 'why.txt']);
  expect(git(repo, 'status', '--porcelain')).toBe('');

  const landing = await server.post(`races/${id}/land`);
  expect(read(repo, 'answer.txt')).toBe('42\n');
  expect(await server.post(`code/revert/${landing.token}`)).toMatchObject({ ok: true, restored: 2 });
  expect(git(repo, 'status', '--porcelain')).toBe('');

  writeFiles(repo, { 'answer.txt': 'mine\n' });
  const conflict = await server.request('POST', `races/${id}/land`);
  expect(conflict.status).toBe(409);
  expect(await conflict.json()).toEqual({
    detail:
      'your own changes conflict in answer.txt; nothing was changed\n  have the lane resolve it, or land it on a branch',
    refusal: { code: 'landing_conflict', files: ['answer.txt'], lane: 'B', race: id },
  });
  expect(await server.post(`races/${id}/land`, { branch: 'answer' })).toMatchObject({ branch: 'answer' });
  expect(read(repo, 'answer.txt')).toBe('mine\n');
});

test('a landing is refused while a turn works in the same folder', async () => {
  const workspace = repoWith({ 'answer.txt': 'unknown\n' });
  const { id } = await server.post('races', { task: 'answer', models: 'ext:right', workspace });
  await (await server.follow(`races/${id}/events`)).rest();
  const turn = await server.start({ message: 'think', provider: 'stuck', session_id: 'busy', workspace });

  const refused = await server.request('POST', `races/${id}/land`, { lane: 'A' });
  await server.post('code/sessions/busy/cancel');
  await turn.rest();

  expect(refused.status).toBe(409);
  expect(read(workspace, 'answer.txt')).toBe('unknown\n');
});

test('a running race takes no further turn, and can be cancelled', async () => {
  const { id } = await server.post('races', { task: 'think', models: 'ext:stuck' });
  const stream = await server.follow(`races/${id}/events`);

  expect((await server.request('POST', `races/${id}/turns`, { task: 'more' })).status).toBe(409);
  expect(await server.post(`races/${id}/cancel`)).toEqual({ ok: true });

  expect((await stream.rest()).at(-1)?.event).toBe('done');
  expect(await server.get(`races/${id}`)).toMatchObject({ running: false, lanes: [{ reason: 'cancelled' }] });
});

test('a race that cannot start says why, and an unknown one is not found', async () => {
  const refused = await server.request('POST', 'races', { task: 'go', models: 'ext:right,ext:rihgt' });

  expect(refused.status).toBe(400);
  expect((await refused.json()).detail).toContain('unknown profile "rihgt"');
  expect((await server.request('GET', 'races/20200101-000000-0000')).status).toBe(404);
});
