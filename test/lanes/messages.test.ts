import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { listCohorts } from '../../src/cohort/listing.ts';
import type { RaceClient } from '../../src/lanes/race/client.ts';
import { hasFitLane } from '../../src/lanes/results/report.ts';
import { type Agent, agentsConfig, type StandIn, standIn, writes } from '../kit/agents.ts';
import { writeFiles } from '../kit/files.ts';
import { repoWith } from '../kit/repo.ts';
import { configWith, raceOf, round } from './kit.ts';

const QUESTION = 'Should it throw, or return Infinity?';
const asker: Agent = { steps: [{ say: QUESTION }], when: { 'throw!': writes({ 'a.txt': 'throws' }) } };

function raceBetween(...agents: StandIn[]): Promise<RaceClient> {
  const config = configWith(agentsConfig(Object.fromEntries(agents.map((agent, at) => [`a${at}`, agent]))));
  return raceOf(repoWith(), {}, { config, models: agents.map((_, at) => `ext:a${at}`).join() });
}

test('a lane that ends with a question and no change waits, and its rival hears the question with the answer', async () => {
  const [asks, guesses] = [standIn(asker), standIn([...writes({ 'a.txt': 'guess' }), { say: 'Shall I add a test?' }])];
  const race = await raceBetween(asks, guesses);

  await round(race, 'divide');

  expect(race.report()).toMatchObject({
    state: 'waiting',
    lanes: [{ reason: 'completed', question: QUESTION }, { question: null }],
  });
  expect(hasFitLane(race.report())).toBe(true);
  expect(await listCohorts(race.config.storageRoot)).toMatchObject([{ state: 'waiting' }]);

  await round(race, 'throw!');

  expect(race.report().lanes[0]).toMatchObject({ question: null, files: ['a.txt'] });
  expect(asks.heard('task')[1]?.data).toBe('throw!');
  expect(guesses.heard('task')[1]?.data).toBe(`throw!\n\nAnother agent on this task had asked the user: ${QUESTION}`);
});

test('an attached file reaches the lane under a name that needs no quotes, and is no part of its result', async () => {
  const agent = standIn(writes({ 'a.txt': 'x' }));
  const race = await raceBetween(agent);

  const attachments = [{ name: '../my $(log).txt', data: Buffer.from('line 1').toString('base64') }];
  await round(race, { type: 'send', text: 'read it', attachments });

  const [, path = ''] =
    /^read it\n\nThe user attached:\n- (\S+\/my_log_\.txt)$/.exec(agent.heard('task')[0]?.data) ?? [];
  expect(readFileSync(path, 'utf8')).toBe('line 1');
  expect(race.report()).toMatchObject({ task: 'read it', lanes: [{ files: ['a.txt'] }] });
});

test('attachments past the limit are refused before any lane starts', async () => {
  const race = await raceBetween(standIn([]));
  const attachments = [{ name: 'big', data: Buffer.alloc(20 * 2 ** 20 + 1).toString('base64') }];

  await expect(race.send({ type: 'send', text: 'go', attachments })).rejects.toThrow('may have 20 MiB in all');
  expect(race.state.tasks).toEqual([]);
});

test('a message that is queued for an agent becomes its next turn', async () => {
  const agent = standIn({ steps: [{ waitFor: 'go' }], when: { later: [{ say: 'got it' }] } });
  const race = await raceBetween(agent);
  await race.send({ type: 'send', text: 'first' });
  await expect.poll(() => agent.heard('task')).toHaveLength(1);

  await race.send({ type: 'send', text: 'later', as: 'follow_up' });
  writeFiles(race.workdirOf('A'), { go: '' });
  await race.idle();

  expect(race.report().lanes[0]).toMatchObject({ turns: 2, answer: 'got it' });
});
