import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { AcpDriver } from '../../src/drivers/acp/driver.ts';
import type { AgentDriver } from '../../src/drivers/agent/agent-driver.ts';
import { ExternalAgentDriver } from '../../src/drivers/external/driver.ts';
import { NOT_DELIVERED } from '../../src/events/driver.ts';
import type { TurnResult } from '../../src/events/loop-event.ts';
import { resolveExternalProfile } from '../../src/profiles/agents/external-profile.ts';
import { writeFiles } from '../../test/kit/files.ts';
import type { ModelServer } from '../../test/kit/model-server.ts';
import { repoWith } from '../../test/kit/repo.ts';
import { AGENTS, leftBehind, type Scenario, until } from './scenario.ts';

const STEERABLE = ['claude', 'claude-acp', 'codex'];
/** Nothing tells a client that a steering message has reached the agent's queue. */
const STEER_MS = 1000;

interface Stage {
  agent: string;
  workdir: string;
  model: ModelServer;
  /** A new driver for the agent, which is closed afterwards. */
  open(): AgentDriver;
}

async function take(driver: AgentDriver, task: string): Promise<TurnResult & { notes: string[] }> {
  const notes: string[] = [];
  for await (const { type, data } of driver.send(task)) {
    if (type === 'system') notes.push(data);
    if (type === 'result') return { ...data, notes };
  }
  assert.fail('the turn had no result');
}

async function remembers({ model, open }: Stage): Promise<void> {
  const [before, after] = [open(), open()];
  model.requests.length = 0;

  const first = await take(before, '[mock:first] Remember the heron.');
  const second = await take(before, '[mock:second] Go on.');
  await before.close();
  after.restore({ history: [...before.history], session: before.session });
  const third = await take(after, '[mock:third] Go on.');

  const steps = model.requests.filter(({ tools }) => tools.length > 0);
  assert.deepEqual([first.answer, second.answer, third.answer], ['first done', 'second done', 'third done']);
  assert(JSON.stringify(steps.at(-1)?.body).includes('heron'), 'the first turn was forgotten');
  assert.deepEqual([second.usage, third.usage], [first.usage, first.usage]);
  if (second.costUsd === null) return;
  // Every scripted reply costs the same. A turn is three of them, and at times a request for a title as well.
  const costs = [first, second, third].map(({ costUsd }) => costUsd ?? 0);
  const paidFor = Math.round(costs.reduce((sum, cost) => sum + cost) / (Math.min(...costs) / 3));
  assert(paidFor <= model.requests.length, `${model.requests.length} requests cost ${costs.join(' + ')}`);
}

async function isInterrupted({ agent, workdir, open }: Stage): Promise<void> {
  writeFiles(workdir, { 'wait.sh': 'touch waiting; until [ -e go ]; do sleep 0.1; done' });
  const inCommand = async (): Promise<void> => {
    assert(await until(() => existsSync(join(workdir, 'waiting')), 120), 'the command did not start');
    rmSync(join(workdir, 'waiting'));
  };
  const driver = open();

  const cancelled = take(driver, '[mock:wait] Wait.');
  await inCommand();
  driver.cancel();
  assert.equal((await cancelled).reason, 'cancelled');
  if (agent === 'claude') assert((await cancelled).costUsd, 'the cost of the cancelled turn was lost');
  assert(await until(async () => !(await leftBehind()).join().includes('wait.sh'), 5), 'the command went on');

  const steered = take(driver, '[mock:wait] Wait again.');
  await inCommand();
  driver.steer('[mock:steered] Change course.');
  await sleep(STEER_MS);
  writeFiles(workdir, { go: '' });
  const { answer, notes } = await steered;
  assert.equal(answer, STEERABLE.includes(agent) ? 'changed course' : 'waited');
  assert.equal(notes.includes(NOT_DELIVERED), !STEERABLE.includes(agent));
}

async function isTurnedAway({ open }: Stage): Promise<void> {
  const driver = open();

  const { error } = await take(driver, '[mock:401] Anything.');

  assert.equal(error?.split('\n').at(-1)?.trim(), driver.profile.loginHint, error ?? 'there was no error');
}

function forEachAgent(title: string, story: (stage: Stage) => Promise<void>): Scenario[] {
  return AGENTS.map((agent) => ({
    name: title.replace('AGENT', agent),
    async run(model) {
      const workdir = repoWith();
      const profile = resolveExternalProfile(agent);
      const opened: AgentDriver[] = [];
      const open = (): AgentDriver => {
        const driver = new (profile.protocol === 'acp' ? AcpDriver : ExternalAgentDriver)(profile, { workdir });
        opened.push(driver);
        return driver;
      };
      await story({ agent, workdir, model, open }).finally(() => Promise.all(opened.map((driver) => driver.close())));
    },
  }));
}

export const conversations = [
  ...forEachAgent('resume: AGENT remembers, and counts each turn once, across a restart', remembers),
  ...forEachAgent('interrupt: AGENT is cancelled in a command, then sent a message in one', isInterrupted),
  ...forEachAgent('login: AGENT with a rejected key gives the way out', isTurnedAway),
];
