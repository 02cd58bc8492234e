// `chimera mcp`, as the official client sees it.
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { standIn, writes } from '../kit/agents.ts';
import { folderWith, read } from '../kit/files.ts';
import { isAlive } from '../kit/processes.ts';
import { repoWith } from '../kit/repo.ts';
import { type Story, storyWith } from '../kit/story.ts';
import { CHIMERA } from '../kit/user.ts';
import { DISPUTED, RIGHT, RIGHT_CODE, WRONG } from './terminal/disputed.ts';

// biome-ignore lint/suspicious/noExplicitAny: tests look into whatever was replied.
type Call = (name: string, input: Record<string, unknown>) => Promise<any>;

async function connect({ user, repo }: Story): Promise<{ client: Client; call: Call }> {
  const client = new Client({ name: 'test', version: '1' });
  const server = { command: process.execPath, args: [CHIMERA, 'mcp'], cwd: repo, env: user.env };
  await client.connect(new StdioClientTransport(server));
  onTestFinished(() => client.close());
  const call: Call = async (name, input) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    const reply = JSON.parse(content[0]?.type === 'text' ? content[0].text : '');
    expect(isError ?? false).toBe('error' in reply);
    return reply;
  };
  return { client, call };
}

async function whenIdle(call: Call, id: string): ReturnType<Call> {
  const status = await call('race_status', { id, wait_seconds: 30 });
  return status.state === 'idle' ? status : whenIdle(call, id);
}

test('a model starts a race, and can land the winner only once it has seen the test that decides', async () => {
  const setting = { repo: repoWith(DISPUTED.files), config: '[race]\ncheck = "node --test"' };
  const story = storyWith({ wrong: WRONG, right: RIGHT }, setting);
  const { client, call } = await connect(story);
  const { tools } = await client.listTools();
  const names = (hint: 'readOnlyHint' | 'destructiveHint'): string[] =>
    tools.filter(({ annotations }) => annotations?.[hint]).map(({ name }) => name);
  expect([names('readOnlyHint'), names('destructiveHint')]).toEqual([['race_status', 'race_diff'], ['land']]);
  expect((await call('start_race', { task: 'round it' })).error).toContain('ext:wrong');

  const { id } = await call('start_race', { task: 'round it', models: 'ext:wrong,ext:right' });

  await story.chimera('wait', id);
  expect((await call('land', { id })).error).toContain('deciding_test');
  const status = await whenIdle(call, id);
  expect(status).toMatchObject({ winner: 'B', deciding_test: { name: expect.stringContaining('rounds 1.2 down') } });
  expect(JSON.stringify(status).length).toBeLessThan(3000);
  expect((await call('race_diff', { id, lane: 'B' })).patch).toContain(`+${RIGHT_CODE}`);
  expect(await call('land', { id })).toMatchObject({ lane: 'B', files: ['down.test.mjs', 'round.mjs'] });
  expect(read(story.repo, 'round.mjs')).toBe(RIGHT_CODE);
});

test('a lane that has moved on since it was shown is not landed, and a race outlives the server until stopped', async () => {
  const agent = standIn({
    steps: writes({ 'a.txt': 'first\n' }),
    when: { again: writes({ 'a.txt': 'x\n'.repeat(50_000) }), hang: [{ hang: true }] },
  });
  const story = storyWith({ agent }, { config: '[race]\nmodels = "ext:agent"' });
  const { client, call } = await connect(story);
  const { id } = await call('start_race', { task: 'write it' });
  await whenIdle(call, id);

  await call('send_message', { id, text: 'again', lane: 'A' });
  await story.chimera('wait', id);

  expect((await call('land', { id })).error).toContain('look at it again');
  const { patch, truncated } = await call('race_diff', { id, lane: 'A' });
  expect([patch.length, truncated]).toEqual([20_000, expect.stringContaining('cut short')]);
  expect((await call('examine', { id, examiner: 'ext:nobody' })).error).toContain('nobody');
  await call('send_message', { id, text: 'hang' });
  await client.close();
  await expect.poll(() => agent.heard('hanging')).toHaveLength(1);
  expect(await (await connect(story)).call('stop_race', { id: 'last' })).toMatchObject({ id, state: 'idle' });
  expect(await isAlive(agent.heard('hanging')[0]?.pid)).toBe(false);
});

test('a lane cannot start a race, even through a server whose environment its agent has cleared', async () => {
  const initialize = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'lane', version: '1' } };
  const requests = [
    { id: 1, method: 'initialize', params: initialize },
    { id: 2, method: 'tools/call', params: { name: 'start_race', arguments: { task: 'go', models: 'ext:other' } } },
  ];
  const dir = folderWith({ in: requests.map((each) => `${JSON.stringify({ jsonrpc: '2.0', ...each })}\n`).join('') });
  const talk = `(cat ${dir}/in; until grep -qs '"id":2' ${dir}/out; do sleep 0.1; done)`;
  const shell = `${talk} | env -i HOME="$HOME" PATH="$PATH" node '${CHIMERA}' mcp > ${dir}/out`;
  const { report } = storyWith({ agent: [{ shell }], other: [] });

  await report(['code', '--models', 'ext:agent', 'go']);

  expect(read(join(dir, 'out'))).toContain('a lane cannot start');
});
