import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { join as shellLine } from 'shlex';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { sessionReply } from '../../src/server/code/session-replies.ts';
import { agentsConfig, type Step, standIn } from '../kit/agents.ts';
import { contentsOf, folderWith, read, writeFiles } from '../kit/files.ts';
import { isAlive } from '../kit/processes.ts';
import { repoWith } from '../kit/repo.ts';
import { dataOf, namesOf, type Served, serve } from '../kit/server.ts';
import { newUser } from '../kit/user.ts';

const KEY = 'a-key-that-must-not-leak';
const home = repoWith({ 'kept.txt': 'kept\n', 'old.txt': 'old\n' });
const user = newUser({ env: { SOME_API_KEY: KEY }, config: agentsConfig({ talker: [{ say: 'Hello.' }] }) });
let server: Served;

beforeAll(async () => {
  server = await serve(user, home);
});
afterAll(() => server.stop());

/** A turn of an ACP agent that does these steps, in a folder of its own. */
function turnOf(steps: Step[], workspace = folderWith()) {
  const agent = standIn({ protocol: 'acp', steps });
  return {
    agent,
    workspace,
    body: { message: 'go', workspace, provider: 'custom', provider_command: shellLine(agent.command) },
  };
}

const checkedBy = (command: string): string => folderWith({ '.chimera/config.toml': `race.check = "${command}"` });

test('every changed file is shown once, whatever wrote it, and one token takes the whole turn back', async () => {
  const before = contentsOf(home);
  const { body } = turnOf([
    { say: 'On it.', write: { path: 'new.txt', content: 'new\n' } },
    { shell: "rm old.txt; printf '\\0\\1' > blob.bin; rm kept.txt; ln -s new.txt kept.txt; echo z > z.txt" },
  ]);

  const events = await server.turn({ ...body, workspace: null });

  expect(namesOf(events).join(' ')).toBe('session token tool edit tool edit edit edit edit verified done');
  expect(dataOf(events, 'edit')).toEqual([
    { path: 'new.txt', patch: expect.stringContaining('+new') },
    { path: 'blob.bin', patch: expect.stringMatching(/Binary files differ\n$/) },
    { path: 'kept.txt', patch: expect.stringMatching(/-kept\n.*\+new.txt/s) },
    { path: 'old.txt', patch: expect.stringContaining('-old') },
    { path: 'z.txt', patch: expect.stringContaining('+z') },
  ]);
  expect(dataOf(events, 'done')).toMatchObject([
    { model: 'custom', external: 'custom', steps: null, stopped_reason: 'end_turn', fused: false },
  ]);
  const [{ revert_token, ...verified }] = dataOf(events, 'verified');
  expect(verified).toEqual({ command: null, source: 'none', state: 'none' });
  expect(await server.post(`code/revert/${revert_token}`)).toEqual({ ok: true, restored: 5, left_new_files: false });
  expect(contentsOf(home)).toEqual(before);
  expect(await server.post(`code/revert/${revert_token}`)).toEqual({ ok: false, restored: 0 });
  expect(await server.post(`code/redo/${revert_token}`)).toMatchObject({ ok: true, restored: 5 });
  expect(await server.post(`code/revert/${revert_token}`)).toMatchObject({ ok: true, restored: 5 });
});

test('a turn that fails after writing still gives its edit, its check and its token', async () => {
  const { body } = turnOf(
    [{ shell: 'echo half > half.txt' }, { crash: 'out of memory' }],
    checkedBy('cat half.txt; false'),
  );

  const events = await server.turn(body);

  expect(namesOf(events)).toEqual(['session', 'tool', 'edit', 'verified', 'error']);
  expect(dataOf(events, 'verified')).toMatchObject([
    { state: 'failed', source: 'config', output: expect.stringContaining('half') },
  ]);
  expect(dataOf(events, 'error')[0].message).toContain('out of memory');
});

test('a turn that changes nothing has nothing to verify, and stream: false drops only its tokens', async () => {
  const events = await server.turn({ message: 'hi', provider: 'talker', stream: false, workspace: checkedBy('true') });

  expect(namesOf(events)).toEqual(['session', 'done']);
  expect(dataOf(events, 'done')).toMatchObject([{ answer: 'Hello.', revert_token: null }]);
});

test('a request that spells out every default is taken, for an external agent too', async () => {
  const nulls = `session_id model open_file provider_command max_steps max_usd context_budget allow_tools posture
    profile roles fusion_judge fusion_synthesizer`.split(/\s+/);
  const lists = { attachments: [], deny_tools: [], write_region: [], fusion_panel: [] };
  const flags = { stream: true, fuse: false, repo_map: false, explorer: false };
  const defaults = { ...Object.fromEntries(nulls.map((name) => [name, null])), ...lists, ...flags };

  const events = await server.turn({ ...defaults, message: 'hi', provider: 'talker', workspace: folderWith() });

  expect(namesOf(events)).toEqual(['session', 'token', 'done']);
});

test('a client that leaves in mid-turn reattaches and misses nothing, while the folder stays busy', async () => {
  const gate = join(folderWith(), 'gate');
  const { body, workspace } = turnOf(
    [{ say: 'one ' }, { waitFor: gate }, { say: 'two' }],
    folderWith({ 'inner/a': '' }),
  );
  const first = await server.start(body);
  const [session, token] = await first.until('token');
  const path = `code/sessions/${session?.data.session_id}`;
  await first.leave();

  const refused = await Promise.all([
    server.request('POST', 'code/turn', body),
    server.request('POST', 'code/turn', { ...body, workspace: join(workspace, 'inner') }),
    server.request('DELETE', path),
  ]);
  const second = await server.follow(`${path}/events`, token?.id);
  writeFiles('/', { [gate]: '' });
  const rest = await second.rest();

  expect(refused.map(({ status }) => status)).toEqual([409, 409, 409]);
  expect(rest).toMatchObject([{ event: 'token', data: { text: 'two' } }, { event: 'done' }]);
  expect(await (await server.follow(`${path}/events`)).rest()).toEqual([session, token, ...rest]);
});

test('cancel stops a turn, and then its check, and the edits can still be taken back', async () => {
  const { body, workspace } = turnOf([{ shell: 'echo a > a.txt' }, { hang: true }], checkedBy('sleep 600'));
  const stream = await server.start({ ...body, session_id: 'to-cancel' });
  await stream.until('tool');

  expect(await server.post('code/sessions/to-cancel/cancel')).toEqual({ ok: true });

  const [, verified, done] = await stream.rest();
  expect(verified?.data.state).toBe('abstained');
  expect(done?.data.stopped_reason).toBe('cancelled');
  expect(await server.post('code/sessions/to-cancel/cancel')).toEqual({ ok: false });
  await server.post(`code/revert/${verified?.data.revert_token}`);
  expect(existsSync(join(workspace, 'a.txt'))).toBe(false);
});

test('a revert over a later edit to the same lines is refused, and changes nothing', async () => {
  const { body, workspace } = turnOf([{ shell: 'echo agent > a.txt' }], folderWith({ 'a.txt': 'first\n' }));
  const [{ revert_token }] = dataOf(await server.turn(body), 'verified');
  writeFiles(workspace, { 'a.txt': 'mine\n' });

  const response = await server.request('POST', `code/revert/${revert_token}`);

  expect(response.status).toBe(409);
  expect((await response.json()).detail).toContain('a.txt');
  expect(read(workspace, 'a.txt')).toBe('mine\n');
});

test('a conversation keeps its agent’s process, and can be listed, read, forked and deleted', async () => {
  const { body, agent, workspace } = turnOf([{ say: `Heard {task} ${KEY}`, write: { path: 'a.txt', content: 'a\n' } }]);
  const streamed = await server.turn({ ...body, message: 'first', session_id: 'chat' });
  await server.turn({ ...body, message: 'second', session_id: 'chat', workspace: null });

  const [row] = await server.get('code/sessions');
  const { exchanges } = sessionReply.parse(await server.get('code/sessions/chat'));
  const raw = await server.get('code/sessions/chat/raw');
  const fork = await server.post('code/sessions/chat/fork');
  const moved = await server.post('code/turn', { ...body, session_id: 'chat', workspace: home });

  expect(agent.heard('start')).toHaveLength(1);
  expect(row).toMatchObject({ id: 'chat', title: 'first', workspace, turns: 2 });
  expect(exchanges).toMatchObject([
    { you: 'first', answer: 'Heard first [masked]', tools: dataOf(streamed, 'tool'), edits: dataOf(streamed, 'edit') },
    { you: 'second', answer: 'Heard second [masked]' },
  ]);
  expect(JSON.stringify([streamed, raw])).not.toContain(KEY);
  expect(raw.bytes).toBe(Buffer.byteLength(raw.text));
  expect(moved.detail).toContain(`this conversation works in ${workspace}`);

  expect(await (await server.request('DELETE', 'code/sessions/chat')).json()).toEqual({ ok: true });
  expect(await isAlive(agent.heard()[0]?.pid)).toBe(false);
  expect(await server.get('code/sessions/chat')).toEqual({ id: 'chat', workspace: '', exchanges: [] });
  expect((await server.request('GET', 'code/sessions/chat/raw')).status).toBe(404);
  expect((await server.get(`code/sessions/${fork.id}`)).exchanges).toEqual(exchanges);
});
