// One race, with a command in one process and `chimera serve` in another.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { foldRace } from '../../src/cohort/state/fold-race.ts';
import type { RaceState } from '../../src/cohort/state/race-state.ts';
import { agentsConfig, standIn, writes } from '../kit/agents.ts';
import { folderWith, read, writeFiles } from '../kit/files.ts';
import { repoWith } from '../kit/repo.ts';
import { dataOf, type Served, serve } from '../kit/server.ts';
import { newUser } from '../kit/user.ts';

const CHECK = ['--check', 'grep 42 answer.txt'];
const gate = folderWith();
const editor = standIn({ protocol: 'acp', steps: writes({ 'note.txt': 'noted\n' }) });
const listener = standIn({ protocol: 'acp', steering: true, steps: [{ say: 'Listening.' }, { hang: true }] });
const user = newUser({
  config: agentsConfig({
    right: { steps: writes({ 'answer.txt': '42\n' }), when: { break: writes({ 'answer.txt': 'broken\n' }) } },
    slow: [{ waitFor: join(gate, 'open') }, ...writes({ 'answer.txt': '42\n' })],
    editor,
    listener,
  }),
});
let server: Served;

beforeAll(async () => {
  server = await serve(user, folderWith());
});
afterAll(() => server.stop());

/** What a page that is opened now would show. */
async function stateOverHttp(path: string): Promise<RaceState> {
  const journal = await server.follow(`${path}/journal`);
  const events = dataOf(await journal.until('current'), 'event');
  await journal.leave();
  return events.reduce(foldRace, null);
}

async function finishedRace(repo: string, ...flags: string[]): Promise<string> {
  const { stdout } = await user.run(repo, ['code', '--models', 'ext:right', ...CHECK, ...flags, '--json', 'answer']);
  return JSON.parse(stdout).id;
}

test('a race that a command runs is listed as running, and is steered, stopped and judged over HTTP', async () => {
  const repo = repoWith({ 'answer.txt': 'unknown\n' });
  const running = user.run(repo, ['code', '--models', 'ext:listener,ext:slow', ...CHECK, '--json', 'live task']);
  await expect.poll(() => listener.heard('session/prompt')).toHaveLength(1);
  const [{ id }] = await server.get('races');
  expect((await user.run(repo, ['cohorts'])).stdout).toMatch(/running.*live task/);
  const journal = await server.follow(`races/${id}/journal`);

  await server.post(`races/${id}/commands`, { type: 'send', text: 'look left', lanes: ['A'] });
  await expect.poll(() => JSON.stringify(listener.heard())).toContain('look left');
  await server.post(`races/${id}/commands`, { type: 'cancel', lanes: ['A'] });
  writeFiles(gate, { open: '' });

  expect(JSON.parse((await running).stdout)).toMatchObject({ winner: 'B', lanes: [{ reason: 'cancelled' }, {}] });
  let live: RaceState | null = null;
  while (!live?.verdict) {
    const sent = await journal.next();
    if (sent?.event === 'event') live = foldRace(live, sent.data);
  }
  await journal.leave();
  expect(live.verdict.pick).toBe('B');
});

test('what was shown is not landed once a command has given the lane another turn', async () => {
  const repo = repoWith({ 'answer.txt': 'unknown\n' });
  const id = await finishedRace(repo);
  const [{ result }] = (await server.get(`races/${id}`)).lanes;

  await user.run(repo, ['code', '--resume', id, 'break it']);
  const landing = await server.request('POST', `races/${id}/land`, { lane: 'A', result });

  expect([landing.status, await landing.json()]).toMatchObject([409, { refusal: { code: 'result_changed' } }]);
  expect(read(repo, 'answer.txt')).toBe('unknown\n');
  expect((await stateOverHttp(`races/${id}`)).verdict?.verdict).toBe('none_passed');
});

test('a landing, an undo and a redo show in the state, whichever process made them', async () => {
  const repo = repoWith({ 'answer.txt': 'unknown\n' });
  const id = await finishedRace(repo);
  const landings = async (): Promise<unknown> => (await stateOverHttp(`races/${id}`)).landings;

  await server.post(`races/${id}/commands`, { type: 'land' });
  expect(await landings()).toMatchObject([{ lane: 'A', undone: false }]);

  await user.run(repo, ['undo']);
  expect(await landings()).toMatchObject([{ lane: 'A', undone: true }]);

  await user.run(repo, ['redo']);
  expect(await landings()).toMatchObject([{ lane: 'A', undone: false }]);
});

test('`chimera undo` shows in the conversation, whose worker is told; the conversation is in no list of races', async () => {
  const repo = repoWith();
  const turn = { session_id: 'talk', provider: 'editor', workspace: repo };
  await server.turn({ ...turn, message: 'take a note' });

  await user.run(repo, ['undo']);

  expect(existsSync(join(repo, 'note.txt'))).toBe(false);
  expect((await server.get('code/sessions/talk')).exchanges).toMatchObject([{ reverted: true }]);
  await server.turn({ ...turn, message: 'and now?' });
  expect(JSON.stringify(editor.heard('session/prompt').at(-1))).toMatch(/reverted.*note\.txt.*and now\?/);
  expect(JSON.stringify(await server.get('races'))).not.toContain('take a note');
  expect((await user.run(repo, ['cohorts'])).stdout).not.toContain('take a note');
  expect((await user.run(repo, ['land', 'last'])).exitCode).not.toBe(0);
});

test('a spent budget refuses a turn in both, and each offers its own way to raise it', async () => {
  const repo = repoWith({ 'answer.txt': 'unknown\n' });
  const id = await finishedRace(repo, '--budget', '$0.01');

  const typed = await user.run(repo, ['code', '--resume', id, 'again']);
  const posted = await server.post(`races/${id}/commands`, { type: 'send', text: 'again' });

  expect(typed.stderr).toContain(`chimera code --resume ${id} --budget`);
  expect(posted.refusal).toMatchObject({ code: 'budget_spent', budget: { max_cost: 0.01 } });
  expect(JSON.stringify(posted)).not.toContain('--budget');
  expect((await stateOverHttp(`races/${id}`)).tasks).toEqual(['answer']);
});
