import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextLoop } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { ExternalAgentDriver } from '../../../src/drivers/external/driver.ts';
import { NOT_DELIVERED } from '../../../src/events/driver.ts';
import type { ExternalProfile } from '../../../src/profiles/agents/external-profile.ts';
import { expectTotals, recordings, trace } from '../../kit/agent/traces.ts';
import { dataOf, profileOf, scripted, turnOf, untilHeard } from '../../kit/agent/turns.ts';
import { standIn } from '../../kit/agents.ts';
import { folderWith, read } from '../../kit/files.ts';
import { isAlive, pidIn, stubborn } from '../../kit/processes.ts';

function driverOf(profile: ExternalProfile, workdir = folderWith()): ExternalAgentDriver {
  return new ExternalAgentDriver(profile, { workdir, graceMs: 300 });
}

test.each(recordings('claude'))('the recording %s gives its totals', async (name, expected) => {
  const command = ['/bin/sh', '-c', `cat recording; exit ${expected.exitCode}`];
  const driver = driverOf(profileOf({ table: { command, stdin: true } }), folderWith({ recording: trace(name) }));

  const { events, result } = await turnOf(driver);

  expectTotals(events, result, expected);
  expect(driver.session?.agentVersion).toMatch(/^\d+\.\d+/);
});

describe('the task', () => {
  const TASK = `-x "$(touch pwned)" '$&' \`id\` {workdir} {task} \\n\r\n\té 🙂 \n`;

  test('arrives byte for byte as an argument, beside the folder', async () => {
    const dir = folderWith();
    const save = 'fs.writeFileSync("args", JSON.stringify(process.argv.slice(1)))';
    const command = [process.execPath, '-e', save, '--', '{task}', '--dir={workdir}'];

    await turnOf(driverOf(profileOf({ table: { command, protocol: 'text' } }), dir), TASK);

    expect(JSON.parse(read(dir, 'args'))).toEqual([TASK, `--dir=${dir}`]);
  });

  test('arrives byte for byte on stdin, however long', async () => {
    const agent = standIn([]);

    await turnOf(driverOf(profileOf(agent)), TASK.repeat(10_000));

    expect(agent.heard('task')[0]?.data === TASK.repeat(10_000)).toBe(true);
  });

  test.each(['x'.repeat(3e6), 'a\0b'])('that no argument can hold is an error that points to stdin', async (task) => {
    const { result } = await turnOf(driverOf(scripted('0')), task);

    expect(result).toMatchObject({ reason: 'error', error: expect.stringContaining('stdin = true') });
  });
});

test('each turn is a fresh process that is told nothing of the history', async () => {
  const agent = standIn([{ say: 'heard {task}' }]);
  const driver = driverOf(profileOf(agent));

  await turnOf(driver, 'one');
  const { events } = await turnOf(driver, 'two');

  expect(agent.heard('start').map(({ data }) => data.args)).toEqual([[], []]);
  expect(driver.history.map(({ content }) => content)).toEqual(['one', 'heard one', 'two', 'heard two']);
  expect(new Set(events.map(({ turn }) => turn))).toEqual(new Set([2]));
});

test('a text agent reports zeros, a note that says why, and real time', async () => {
  const agent = standIn({ protocol: 'text', steps: [{ say: 'one' }, { delayMs: 100, say: 'two' }] });

  const { result, notes } = await turnOf(driverOf(profileOf(agent)));

  expect(result).toMatchObject({ reason: 'completed', answer: 'one\ntwo', costUsd: 0, turnCount: 0, unmetered: true });
  expect(result.durationMs).toBeGreaterThanOrEqual(100);
  expect(notes).toEqual([expect.stringContaining('no cost or step data')]);
});

describe('a turn that goes wrong ends in one error', () => {
  test('a crash, with the end of stderr and the last text', async () => {
    const agent = standIn([{ say: 'so far' }, { crash: `${'noise '.repeat(50_000)}out of cheese` }]);

    const { result, events } = await turnOf(driverOf(profileOf(agent)));

    expect(result).toMatchObject({ reason: 'error', answer: 'so far', costUsd: null });
    expect(result.error).toMatch(/^agent exited with status 3 without a result: .{0,2100}out of cheese$/s);
    expect(dataOf(events, 'error')).toEqual([result.error]);
  });

  test('a clean exit with no result', async () => {
    expect((await turnOf(driverOf(scripted('0')))).result.error).toBe('agent exited with status 0 without a result');
  });

  test('a crash after the result, which keeps its cost', async () => {
    const profile = scripted('console.log(JSON.stringify({type: "result", total_cost_usd: 2})); process.exitCode = 9');

    expect((await turnOf(driverOf(profile))).result).toMatchObject({ reason: 'error', costUsd: 2 });
  });

  test('a program that is not installed', async () => {
    const { result } = await turnOf(driverOf(profileOf({ table: { command: ['no-such-agent', '{task}'] } })));

    expect(result.error).toContain('no-such-agent: it is not installed');
  });

  test('a hang, at the time limit', async () => {
    const { result } = await turnOf(driverOf(scripted('setInterval(() => {}, 1000)', 'text', { timeout: 0.2 })));

    expect(result).toMatchObject({ reason: 'timeout', error: expect.stringContaining('0.2 s') });
  });

  test('an endless line, at the stated limit', async () => {
    const profile = scripted('const x = "x".repeat(1 << 20); (function more() { process.stdout.write(x, more) })()');

    const { result, notes } = await turnOf(driverOf(profile));

    expect(notes).toEqual([expect.stringContaining('limit of 16 MiB')]);
    expect(result.error).toContain('128 MiB with no end of line');
  });
});

describe('in mid-turn', () => {
  test('cancel sends SIGTERM, then SIGKILL, and ends what the agent started', async () => {
    const dir = folderWith();
    const agent = standIn([
      { say: 'so far' },
      { shell: `(${stubborn('server')}) >/dev/null 2>&1` },
      { hang: 'stubborn' },
    ]);
    const driver = new ExternalAgentDriver(profileOf(agent), { workdir: dir, graceMs: 1500 });
    const running = turnOf(driver);
    await untilHeard(agent, 'hanging');

    driver.cancel();

    expect((await running).result).toMatchObject({ reason: 'cancelled', error: null, answer: 'so far' });
    expect(agent.heard('SIGTERM')).toHaveLength(1);
    expect(await isAlive(await pidIn(dir, 'server'))).toBe(false);
  });

  test('a message is not delivered, and a second turn is refused', async () => {
    const agent = standIn([{ hang: true }]);
    const driver = driverOf(profileOf(agent));
    const running = turnOf(driver);

    driver.steer('left');
    driver.queueFollowUp('right');
    const second = await turnOf(driver);
    driver.cancel();

    expect(second.result.error).toContain('still in its previous turn');
    expect((await running).notes.filter((note) => note === NOT_DELIVERED)).toHaveLength(2);
  });

  test('leaving the loop ends the agent', async () => {
    const agent = standIn([{ hang: true }]);

    for await (const _ of driverOf(profileOf(agent)).send('go')) break;

    expect(await isAlive(agent.heard('start')[0]?.pid)).toBe(false);
  });
});

test('bytes that are not UTF-8 are replaced, and a character split between writes is whole', async () => {
  const write = (bytes: string): string => `process.stdout.write(Buffer.from("${bytes}", "hex"))`;
  const profile = scripted(`${write('ff41c3')}; setTimeout(() => ${write('a9')}, 100)`, 'text');

  expect((await turnOf(driverOf(profile))).result.answer).toBe('\uFFFDAé');
});

test('a flood waits for a slow consumer, which misses nothing, and only its end is kept', async () => {
  const dir = folderWith();
  const flood = 'process.stdout.write("x".repeat(2e7) + "end", () => fs.writeFileSync("finished", ""))';
  let received = 0;
  let receivedWhenFinished = 0;

  const { result } = await turnOf(driverOf(scripted(flood, 'text'), dir), 'go', async (event) => {
    if (event.type !== 'assistant_chunk') return;
    received += event.data.length;
    if (!existsSync(join(dir, 'finished'))) receivedWhenFinished = received;
    for (let wait = 0; wait < 20; wait++) await nextLoop();
  });

  expect(received).toBe(2e7 + 3);
  expect(receivedWhenFinished).toBeGreaterThan(1.9e7);
  expect(result.answer).toMatch(/^\[… \d+ characters left out …\]\nx{262141}end$/);
});

describe('an agent that can continue its own session', () => {
  // Like Claude Code, it reports the cost of the whole session, and fails at once on a session that it does not have.
  const CONTINUING = `
    const [task, , id = "s" + process.pid] = process.argv.slice(1);
    if (process.argv[2] && !fs.existsSync(id)) process.exit(1);
    fs.appendFileSync(id, "$");
    const turns = fs.readFileSync(id).length;
    console.log(JSON.stringify({ type: "system", subtype: "init", session_id: id }));
    console.log(JSON.stringify({ type: "result", result: "turn " + turns, total_cost_usd: turns }));`;
  const profile = (): ExternalProfile => ({ ...scripted(CONTINUING), resumeArgs: ['--resume', '{session}'] });

  test('pays for each turn once, after a restart too, until it is cleared', async () => {
    const dir = folderWith();
    const before = driverOf(profile(), dir);
    await turnOf(before);
    const second = await turnOf(before);
    const after = driverOf(profile(), dir);
    after.restore(JSON.parse(JSON.stringify({ history: before.history, session: before.session })));
    const third = await turnOf(after);
    after.clear();
    const cleared = await turnOf(after);

    expect(second.result).toMatchObject({ answer: 'turn 2', costUsd: 1 });
    expect(third.result).toMatchObject({ answer: 'turn 3', costUsd: 1 });
    expect(cleared).toMatchObject({ result: { answer: 'turn 1', costUsd: 1 }, notes: ['external agent ready'] });
  });

  test.each(['lost', '--dangerous-flag'])('says that its context is new when the session is %s', async (id) => {
    const driver = driverOf(profile(), folderWith({ '--dangerous-flag': '$' }));
    driver.restore({ history: [], session: { id, model: null, agentVersion: null, costUsd: 0.5 } });

    const { result, notes } = await turnOf(driver);

    expect(result).toMatchObject({ reason: 'completed', answer: 'turn 1', costUsd: 1 });
    expect(notes[0]).toContain('its context is new');
  });
});

test('an agent is ended for silence, and not for how long it works', async () => {
  const talks = 'let n = 0; setInterval(() => ++n < 25 && console.log(n), 100)';

  const { result } = await turnOf(driverOf({ ...scripted(talks, 'text', { timeout: 0 }), silenceS: 2 }));

  expect(result).toMatchObject({ reason: 'timeout', error: expect.stringContaining('printed nothing for 2 s') });
  expect(result.answer).toMatch(/24$/);
});
