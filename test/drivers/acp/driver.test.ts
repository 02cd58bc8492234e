import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { packageRoot } from '#root';
import { AcpDriver, type AcpOptions } from '../../../src/drivers/acp/driver.ts';
import { NOT_DELIVERED } from '../../../src/events/driver.ts';
import { type ExternalProfile, resolveExternalProfile } from '../../../src/profiles/agents/external-profile.ts';
import { expectTotals, recordings } from '../../kit/agent/traces.ts';
import { dataOf, profileOf, scripted, turnOf, untilHeard } from '../../kit/agent/turns.ts';
import { type Agent, type StandIn, type Step, standIn, writes } from '../../kit/agents.ts';
import { contentsOf, folderWith, read } from '../../kit/files.ts';
import { isAlive, pidIn, stubborn } from '../../kit/processes.ts';

function acpAgent(steps: Step[], more: Agent = {}): StandIn {
  return standIn({ protocol: 'acp', steps, ...more });
}

function driverOf(agent: StandIn | ExternalProfile, options: Partial<AcpOptions> = {}): AcpDriver {
  const profile = 'table' in agent ? profileOf(agent) : agent;
  const driver = new AcpDriver(profile, { workdir: folderWith(), graceMs: 300, ...options });
  onTestFinished(() => driver.close());
  return driver;
}

test.each(recordings('acp'))('the recording %s gives its totals, with no steps', async (name, expected) => {
  const builtIn = resolveExternalProfile(name === 'acp-claude.jsonl' ? 'claude-acp' : name.slice(4, -6));
  const replay = ['test/kit/agent/acp-replay.js', `fixtures/traces/${name}`].map((path) => join(packageRoot, path));

  const { events, result } = await turnOf(driverOf({ ...builtIn, command: [process.execPath, ...replay] }));

  expectTotals(events, result, { ...expected, steps: null });
  expect(dataOf(events, 'tool_result')[1]?.[1].output.trim()).toBe('hi');
  expect(dataOf(events, 'thinking_chunk').join('')).toContain('A small file will do.');
  expect(Boolean(result.usageIsPartial)).toBe(name === 'acp-opencode.jsonl');
});

test('a turn gives the usual events, a patch, and a record of what was approved', async () => {
  const root = folderWith({ 'app/a.txt': 'one\ntwo\n' });
  const agent = acpAgent([{ think: 'Hmm.', say: 'Editing.' }, ...writes({ 'a.txt': 'one\n2\n' })]);

  const { events, result } = await turnOf(driverOf(agent, { root, workdir: join(root, 'app') }));

  expect(events.map(({ type }) => type).join(' ')).toBe(
    'system thinking_chunk assistant_chunk assistant tool_use tool_result assistant_chunk assistant result',
  );
  expect(dataOf(events, 'tool_result')[0]?.[1].patches).toEqual([
    { path: 'app/a.txt', patch: '--- a/app/a.txt\n+++ b/app/a.txt\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n' },
  ]);
  expect(result).toMatchObject({ reason: 'completed', answer: 'done', turnCount: null });
  expect(result.facts).toMatchObject({ stopped_reason: 'end_turn', auto_approved: [`Write ${root}/app/a.txt`] });
  expect(read(root, 'app/a.txt')).toBe('one\n2\n');
});

describe("the agent's requests", () => {
  async function answerTo(method: string, params: Record<string, unknown>, workdir = folderWith()): Promise<unknown> {
    const { result } = await turnOf(driverOf(acpAgent([{ request: { method, params } }]), { workdir }));
    return JSON.parse(result.answer);
  }

  test('a write outside the lane or the write region is refused and listed, through a link too', async () => {
    const outside = folderWith({ 'secret.txt': 'mine' });
    const lane = folderWith({ 'src/keep': '' });
    symlinkSync(outside, join(lane, 'src/out'));
    symlinkSync(join(outside, 'new.txt'), join(lane, 'src/dangling'));
    const refused = [join(outside, 'secret.txt'), 'src/out/secret.txt', 'src/dangling', 'README.md', '.git/config'];
    const before = contentsOf(outside);
    const agent = acpAgent(writes(Object.fromEntries([...refused, 'src/new/ok.txt'].map((path) => [path, 'x']))));

    const { result, events } = await turnOf(driverOf(agent, { workdir: lane, writeRegion: ['src/*'] }));

    expect(result.facts?.refused_writes).toEqual([refused[0], ...refused.slice(1).map((path) => join(lane, path))]);
    expect(dataOf(events, 'tool_result').flatMap(([, { patches = [] }]) => patches)).toHaveLength(1);
    expect(contentsOf(outside)).toEqual(before);
    expect(existsSync(join(lane, 'README.md'))).toBe(false);
    expect(read(lane, 'src/new/ok.txt')).toBe('x');
  });

  test('a missing file reads as empty, which lets Gemini CLI create it', async () => {
    expect(await answerTo('fs/read_text_file', { path: 'new.txt' })).toEqual({ content: '' });
  });

  test('the terminal is neither offered nor served', async () => {
    const agent = acpAgent([{ request: { method: 'terminal/create', params: { command: 'ls' } } }]);

    const { result } = await turnOf(driverOf(agent));

    const { clientCapabilities } = agent.heard('initialize')[0]?.data ?? {};
    expect(clientCapabilities.terminal).toBe(false);
    expect(JSON.parse(result.answer)).toMatchObject({ code: -32601 });
  });

  test('a permission that cannot be given just once is not given', async () => {
    const options = [{ kind: 'allow_always', optionId: 'always', name: 'Always' }];

    const answer = await answerTo('session/request_permission', { toolCall: { toolCallId: 'x' }, options });

    expect(answer).toEqual({ outcome: { outcome: 'cancelled' } });
  });
});

describe('a conversation', () => {
  test('keeps one process, and pays for each turn once', async () => {
    const agent = acpAgent([{ say: 'heard {task}' }], { costUsd: 2 });
    const driver = driverOf(agent);

    await turnOf(driver, 'one');
    const { result } = await turnOf(driver, 'two');

    expect(result).toMatchObject({ answer: 'heard two', costUsd: 2 });
    expect(agent.heard('start')).toHaveLength(1);
    expect(driver.session).toMatchObject({ model: 'stand-in', agentVersion: '1.0.0' });
  });

  test('follows an agent that changes its model, and no other option', async () => {
    const changes = (...configOptions: object[]): Step[] => [
      { announce: { sessionUpdate: 'config_option_update', configOptions } },
    ];
    const mode = { category: 'mode', currentValue: 'plan' };
    const when = { plan: changes(mode), switch: changes(mode, { category: 'model', currentValue: 'smaller' }) };
    const driver = driverOf(acpAgent([], { when }));

    await turnOf(driver, 'plan');
    expect(driver.session?.model).toBe('stand-in');
    await turnOf(driver, 'switch');
    await turnOf(driver, 'go on');
    expect(driver.session?.model).toBe('smaller');
  });

  test('keeps its process when the provider fails one turn', async () => {
    const refuse = { code: -32603, message: 'Internal error', data: { details: 'overloaded' } };
    const agent = acpAgent([], { when: { fail: [{ refuse }] } });
    const driver = driverOf(agent);

    expect((await turnOf(driver, 'fail')).result.error).toBe('agent failed: Internal error: overloaded');
    expect((await turnOf(driver)).result.reason).toBe('completed');
    expect(agent.heard('start')).toHaveLength(1);
  });

  test.each([
    ['session/load', { resume: true }],
    ['session/resume', { resume: true, loadSession: false }],
  ])('comes back through %s after a restart, without its replayed history or its earlier cost', async (method, can) => {
    const agent = acpAgent([{ say: 'heard {task}' }], { costUsd: 2, ...can });
    const [before, after] = [driverOf(agent), driverOf(agent)];
    await turnOf(before, 'one');
    await before.close();

    after.restore({ history: [...before.history], session: before.session });
    const { events, result, notes } = await turnOf(after, 'two');

    expect(agent.heard('session/new')).toHaveLength(1);
    expect(agent.heard(method)).toHaveLength(1);
    expect(dataOf(events, 'assistant_chunk')).toEqual(['heard two']);
    expect(result.costUsd).toBe(2);
    expect(notes).toEqual(['external agent ready']);
  });

  test.each([true, false])(
    'that cannot be loaded (loadSession: %s) says that its context is new',
    async (loadSession) => {
      const driver = driverOf(acpAgent([{ say: 'hi' }], { loadSession, costUsd: 2 }));
      driver.restore({ history: [], session: { id: 'lost', model: null, agentVersion: null, costUsd: 1 } });

      const { notes, result } = await turnOf(driver);

      expect(notes).toContainEqual(expect.stringContaining('its context is new'));
      expect(result).toMatchObject({ reason: 'completed', costUsd: 2 });
    },
  );

  test('closes the least recently used of five, unless they are lanes of a race', async () => {
    const agent = acpAgent([{ say: 'hi' }]);
    const [lane, first, second] = [driverOf(agent, { pooled: false }), driverOf(agent), driverOf(agent)];

    for (const driver of [lane, first, second, first, driverOf(agent), driverOf(agent), driverOf(agent)]) {
      await turnOf(driver);
    }

    const alive = await Promise.all(agent.heard('start').map(({ pid }) => isAlive(pid)));
    expect(alive).toEqual([true, true, false, true, true, true]);
    await turnOf(second);
    expect(agent.heard('session/load')).toHaveLength(1);
  });
});

describe('in mid-turn', () => {
  test('cancel asks first, and an agent that listens keeps its process and its cost', async () => {
    const agent = acpAgent([{ say: 'fine' }], { when: { wait: [{ say: 'so far', hang: true }] } });
    const driver = driverOf(agent);
    const running = turnOf(driver, 'wait');
    await untilHeard(agent, 'hanging');

    driver.cancel();

    expect((await running).result).toMatchObject({ reason: 'cancelled', answer: 'so far', costUsd: 0.01 });
    expect((await turnOf(driver)).result.answer).toBe('fine');
    expect(agent.heard('start')).toHaveLength(1);
  });

  test('an agent that answers the cancel but leaves its command running is ended, and comes back', async () => {
    const workdir = folderWith();
    const announce = { sessionUpdate: 'tool_call', toolCallId: 'long', kind: 'execute', status: 'in_progress' };
    const wait = [{ shell: 'sleep 600 >/dev/null 2>&1 & echo $! > long', announce, hang: true } as const];
    const agent = acpAgent([{ say: 'fine' }], { when: { wait } });
    const driver = driverOf(agent, { workdir });
    const running = turnOf(driver, 'wait');
    await untilHeard(agent, 'hanging');

    driver.cancel();

    expect((await running).result.reason).toBe('cancelled');
    expect(await isAlive(await pidIn(workdir, 'long'))).toBe(false);
    expect((await turnOf(driver)).result.answer).toBe('fine');
    expect(agent.heard('session/load')).toHaveLength(1);
  });

  test('an agent that ignores the cancel is ended as a tree', async () => {
    const workdir = folderWith();
    const agent = acpAgent([{ shell: `(${stubborn('server')}) >/dev/null 2>&1` }, { hang: 'stubborn' }]);
    const driver = driverOf(agent, { workdir });
    const running = turnOf(driver);
    await untilHeard(agent, 'hanging');

    driver.cancel();

    expect((await running).result.reason).toBe('cancelled');
    expect(agent.heard('session/cancel')).toHaveLength(1);
    expect(await isAlive(agent.heard('start')[0]?.pid)).toBe(false);
    expect(await isAlive(await pidIn(workdir, 'server'))).toBe(false);
  });

  test('a cancel while the agent starts sends it no task', async () => {
    const agent = acpAgent([{ say: 'hi' }]);
    const driver = driverOf(agent);
    const running = turnOf(driver);

    driver.cancel();

    expect((await running).result.reason).toBe('cancelled');
    expect(agent.heard('task')).toEqual([]);
  });

  test.each([true, false])('a message is sent only if steering is advertised (%s)', async (steering) => {
    const driver = driverOf(acpAgent([{ hang: true }], { steering }));
    const running = turnOf(driver, 'go', ({ type, data }) => {
      if (type === 'assistant_chunk' || data === NOT_DELIVERED) driver.cancel();
    });

    driver.steer('left');

    const { result, notes } = await running;
    expect(result.answer).toBe(steering ? 'steered: left' : '');
    expect(notes.includes(NOT_DELIVERED)).toBe(!steering);
  });
});

describe('one clear error, with the way out, from an agent that', () => {
  const STAY = 'setInterval(() => {}, 1000)';
  const replying = (result: string): string =>
    `process.stdin.on("data", (line) => console.log(JSON.stringify({jsonrpc: "2.0", id: JSON.parse(line).id, result: ${result}})))`;

  test.each<[string, () => StandIn | ExternalProfile, RegExp]>([
    [
      'is not logged in',
      () => acpAgent([{ refuse: { code: -32000, message: 'Authentication required' } }]),
      /^agent is not logged in: Authentication required\n {2}log in/,
    ],
    ['dies', () => acpAgent([{ crash: 'out of cheese' }]), /status 3 before it answered: out of cheese\n {2}run `/],
    ['never answers', () => scripted(STAY, 'acp', { timeout: 0.3 }), /timed out.*\n {2}.*timeout/],
    ['closes its stdout', () => scripted(`fs.closeSync(1); ${STAY}`, 'acp'), /before it answered\n {2}run `/],
    ['prints junk', () => scripted(`console.log("Usage: x\\n".repeat(200)); ${STAY}`, 'acp'), /not ACP: Usage: x\n/],
    ['answers nonsense', () => scripted(replying('7'), 'acp'), /not valid ACP\n {2}run `/],
    ['speaks another version', () => scripted(replying('{protocolVersion: 9}'), 'acp'), /version 9.*\n {2}update/],
    [
      'is not installed',
      () => ({ ...resolveExternalProfile('gemini'), command: ['no-such-agent'] }),
      /not installed.*\n.*npm i -g @google\/gemini-cli/,
    ],
  ])('%s', async (_, agent, message) => {
    const { result, events } = await turnOf(driverOf(agent()));

    expect(result.error).toMatch(message);
    expect(dataOf(events, 'error')).toEqual([result.error]);
  });

  test('died in the last turn: the next one starts it again', async () => {
    const driver = driverOf(acpAgent([{ print: 'a stray line\n', say: 'back' }], { when: { die: [{ crash: '' }] } }));
    await turnOf(driver, 'die');

    const { result, notes } = await turnOf(driver);

    expect(result).toMatchObject({ reason: 'completed', answer: 'back' });
    expect(notes).toEqual(['external agent ready', 'a stray line']);
  });
});
