// The agents here print what Claude Code 2.1.358 was seen to. `npm run real-agents` runs the real one.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import type { AgentOptions } from '../../../src/drivers/agent/launch.ts';
import { ExternalAgentDriver } from '../../../src/drivers/external/driver.ts';
import { NOT_DELIVERED, type TurnExtras } from '../../../src/events/driver.ts';
import { resolveExternalProfile } from '../../../src/profiles/agents/external-profile.ts';
import { dataOf, type TakenTurn, turnOf } from '../../kit/agent/turns.ts';
import { configOf } from '../../kit/config.ts';
import { folderWith } from '../../kit/files.ts';

const PRELUDE = `
  const lines = readline.createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  const next = async () => JSON.parse((await lines.next()).value ?? 'null');
  const print = (line) => console.log(JSON.stringify(line));
  const take = async () => { const line = await next(); print({ ...line, isReplay: true }); return line.message.content; };
  const end = (said, more) => print({ type: 'result', result: JSON.stringify(said), total_cost_usd: 0.5, ...more });
  const ask = async (tool_name, input, more) => {
    print({ type: 'control_request', request_id: 'r', request: { subtype: 'can_use_tool', tool_name, input, ...more } });
    return (await next()).response.response;
  };
  const ready = () => print({ type: 'system', subtype: 'init' });`;

/** The built-in profile, with this JavaScript for its program. */
function claude(body: string, options: Partial<AgentOptions> = {}): ExternalAgentDriver {
  const command = [process.execPath, '-e', `${PRELUDE} (async () => { ${body} })()`, '--'];
  const profile = { ...resolveExternalProfile('claude', configOf()), command };
  return new ExternalAgentDriver(profile, { workdir: folderWith(), graceMs: 300, ...options });
}

function turnWith(driver: ExternalAgentDriver, extras: TurnExtras): Promise<TakenTurn> {
  return turnOf({ send: (task) => driver.send(task, undefined, extras), cancel() {} });
}

const whenReady = (driver: ExternalAgentDriver, act: () => void): Promise<TakenTurn> =>
  turnOf(driver, 'go', ({ data }) => data === 'external agent ready' && act());

test('the task, its image, the effort and what is left of the budget arrive', async () => {
  const path = join(folderWith({ 'a.png': 'pixels' }), 'a.png');
  const driver = claude(`end([await take(), process.argv.slice(1, 5)], { subtype: 'success' })`, { effort: 'high' });
  const costLimit = { usd: 0.1 + 0.2, reason: 'cohort_budget:cost' };

  const { result } = await turnWith(driver, { images: [{ name: 'a.png', path, mediaType: 'image/png' }], costLimit });

  expect(JSON.parse(result.answer)).toEqual([
    [
      { type: 'image', source: { type: 'base64', media_type: 'image/png', data: btoa('pixels') } },
      { type: 'text', text: 'go' },
    ],
    ['--effort', 'high', '--max-budget-usd', '0.3'],
  ]);
});

test('an agent that stops at its budget has not failed', async () => {
  const driver = claude(`await take(); end('', { subtype: 'error_max_budget_usd' }); process.exitCode = 1`);

  const { result } = await turnWith(driver, { costLimit: { usd: 0.1, reason: 'cohort_budget:cost' } });

  expect(result).toMatchObject({ reason: 'cohort_budget:cost', error: null, costUsd: 0.5 });
});

test('a write that the agent asks about is held to the write region', async () => {
  const asks = (path: string): string => `(await ask('Write', { file_path: '${path}' })).behavior`;
  const driver = claude(`await take(); end([${asks('src/a.js')}, ${asks('.npmrc')}])`, { writeRegion: ['src'] });

  expect(JSON.parse((await turnOf(driver)).result.answer)).toEqual(['allow', 'deny']);
});

test('a call is approved unless the user wants to be asked, or it writes outside the lane', async () => {
  const outside = join(folderWith(), 'mine.txt');
  const driver = claude(`await take(); end([
    await ask('WebFetch', { url: 'https://example.com' }),
    await ask('Write', { file_path: '.npmrc' }, { decision_reason_type: 'safetyCheck' }),
    await ask('Bash', { command: 'git push' }, { decision_reason_type: 'rule' }),
    await ask('Edit', { file_path: '${outside}' }),
  ].map(({ behavior }) => behavior))`);

  const { result } = await turnOf(driver);

  expect(JSON.parse(result.answer)).toEqual(['allow', 'allow', 'deny', 'deny']);
  expect(result.facts).toMatchObject({
    auto_approved: ['WebFetch https://example.com', 'Write .npmrc'],
    refused_writes: [outside],
  });
});

test('the question tool ends the turn with its question, and is no failed call', async () => {
  const driver = claude(`await take();
    const input = { questions: [{ question: 'Throw?', options: [{ label: 'Yes', description: 'a RangeError' }] }] };
    print({ type: 'assistant', message: { content: [{ type: 'tool_use', id: 'q', name: 'AskUserQuestion', input }] } });
    const { message } = await ask('AskUserQuestion', input);
    print({ type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: 'q', content: message, is_error: true }] } });
    end('', { subtype: 'error_during_execution', permission_denials: [{ tool_name: 'AskUserQuestion', tool_input: input }] });`);

  const { result, events } = await turnOf(driver);

  expect(result).toMatchObject({
    reason: 'completed',
    error: null,
    question: 'Throw?\n- Yes: a RangeError',
    costUsd: 0.5,
  });
  expect(result.facts?.denied_calls).toBeUndefined();
  expect(dataOf(events, 'tool_result')[0]?.[1].success).toBe(true);
});

test('a message that comes as the agent finishes is still worked on, with permissions', async () => {
  const driver = claude(`await take(); ready(); const late = await next(); end('first');
    ready(); print(late); end([late.message.content, (await ask('WebFetch', {})).behavior]);`);
  const steer = vi.fn().mockImplementationOnce(() => driver.steer('also this'));

  const { result, notes } = await whenReady(driver, steer);

  expect(result).toMatchObject({ reason: 'completed', facts: { auto_approved: ['WebFetch'] } });
  expect(notes).not.toContain(NOT_DELIVERED);
});

test('a message that the agent never takes is said not to be delivered', async () => {
  const driver = claude(`await take(); ready(); await next(); end('done'); process.stdin.destroy()`);

  expect((await whenReady(driver, () => driver.steer('lost'))).notes).toContain(NOT_DELIVERED);
});

test('a cancelled turn keeps its cost', async () => {
  const driver = claude(`await take(); ready();
    if ((await next()).request.subtype === 'interrupt') end('', { subtype: 'error_during_execution' });`);

  const { result } = await whenReady(driver, () => driver.cancel());

  expect(result).toMatchObject({ reason: 'cancelled', error: null, costUsd: 0.5 });
});

test('a wrapper that waits for the end of its input gets the task alone', async () => {
  const workdir = folderWith();
  const command = [join(workdir, 'wrapper')];
  writeFileSync(join(workdir, 'wrapper'), '#!/bin/sh\nprintf \'{"type":"result","result":"%s"}\' "$(cat)"', {
    mode: 0o755,
  });
  const driver = new ExternalAgentDriver({ ...resolveExternalProfile('claude', configOf()), command }, { workdir });

  const { result, notes } = await turnOf(driver);

  expect(result).toMatchObject({ reason: 'completed', answer: 'go' });
  expect(notes[0]).toContain('cannot be steered');
});
