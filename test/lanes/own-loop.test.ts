// What a race says of a model that has no price, is silent, or answers with nothing.
import { expect, onTestFinished, test, vi } from 'vitest';
import type { RaceClient } from '../../src/lanes/race/client.ts';
import { createRace } from '../../src/lanes/race/open-race.ts';
import type { RaceOptions } from '../../src/lanes/race/options.ts';
import { folderWith } from '../kit/files.ts';
import { type ModelServer, type Script, startModel } from '../kit/model-server.ts';
import { configWith, round } from './kit.ts';

const CONFIG = `[models."vllm/priced"]\ninput_price = 1\noutput_price = 2
[external_agents.plain]\ncommand = ["echo", "{task}"]\nprotocol = "text"`;

async function raceOn(script: Script, options: RaceOptions): Promise<{ race: RaceClient; model: ModelServer }> {
  const model = await startModel({ '*': script });
  onTestFinished(model.close);
  const config = configWith(CONFIG, model.env);
  const race = await createRace({
    workdir: folderWith({ 'a.txt': 'a' }),
    config,
    check: false,
    sandbox: 'off',
    ...options,
  });
  onTestFinished(() => race.close());
  await race.send({ type: 'preflight' });
  return { race, model };
}

const aboutBudgets = (notices: string[]): string[] => notices.filter((text) => text.startsWith('The cost budget'));

test('a cost budget that cannot stop a lane says so before any request', async () => {
  const models = 'claude-sonnet-5-5,glm-5.1,vllm/priced,ext:plain';

  const { race, model } = await raceOn([], { models, budget: { max_cost: 1 } });

  expect(aboutBudgets(race.state.notices)).toEqual([
    expect.stringMatching(/stop B glm-5\.1: glm-5\.1 has no known price.*\[models\."glm-5\.1"\]/),
    expect.stringMatching(/stop D ext:plain: it reports no cost/),
  ]);
  expect(model.requests).toEqual([]);
});

test('so does one that is set later', async () => {
  const { race } = await raceOn([], { models: 'glm-5.2,glm-5.1' });
  await round(race, 'go');
  expect(aboutBudgets(race.state.notices)).toEqual([]);

  await race.send({ type: 'set_budget', budget: { max_cost: 1 } });

  const notices: string[] = [];
  for await (const event of race.history()) if (event.type === 'notice') notices.push(event.data);
  expect(notices).toEqual([expect.stringMatching(/^The cost budget cannot stop B/)]);
});

test('a model that has been silent for a minute says so, once', async () => {
  const { race, model } = await raceOn([{ hang: true }], { models: 'glm-5.2' });
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const silences = (): string[] => race.state.lanes[0]?.state.notes.filter((text) => text.includes('minute')) ?? [];
  await race.send({ type: 'send', text: 'go' });
  await expect.poll(() => model.requests, { timeout: 20_000 }).toHaveLength(1);

  await vi.advanceTimersByTimeAsync(30_000);
  expect(silences()).toEqual([]);
  await vi.advanceTimersByTimeAsync(200_000);
  expect(silences()).toEqual(['no output for a minute; still waiting for the model']);
});

test("a turn of nothing but empty replies is the provider's fault", async () => {
  const { race } = await raceOn(() => ({}), { models: 'glm-5.2' });

  await round(race, 'go');

  expect(race.report().lanes[0]).toMatchObject({ reason: 'error', fault: 'provider' });
});
