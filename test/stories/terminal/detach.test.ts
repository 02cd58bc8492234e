import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { agentsConfig, type Step, standIn, writes } from '../../kit/agents.ts';
import { folderWith, read, writeFiles } from '../../kit/files.ts';
import { isAlive, raceProcesses } from '../../kit/processes.ts';
import { repoWith } from '../../kit/repo.ts';
import { openChimera } from '../../kit/screen.ts';
import { serve } from '../../kit/server.ts';
import { newUser } from '../../kit/user.ts';
import { startRace } from './start.ts';

/** An agent that stops halfway until `open` is called. */
function gated(): { steps: Step[]; open(): void } {
  const gate = folderWith();
  const steps = [{ say: 'First half.' }, { waitFor: join(gate, 'open') }, { say: 'Second half.' }];
  return { steps, open: () => writeFiles(gate, { open: '' }) };
}

test('a race that is detached in mid-turn shows whole on two screens, and closing one ends nothing', async () => {
  const { steps, open } = gated();
  const { screen, user, repo } = await startRace({ agent: steps }, { args: ['tell it'] });
  await screen.sees('First half.');

  screen.submit('/detach');

  expect(await screen.exited).toBe(0);
  await screen.sees('goes on in the background', 'chimera attach');
  const small = openChimera(user, repo, ['attach'], { columns: 60, rows: 20 });
  const large = openChimera(user, repo, ['attach', 'last'], { columns: 200, rows: 50 });
  for (const each of [small, large]) await each.sees('tell it', 'First half.', 'running');
  await large.close();
  open();
  await small.sees('Second half.', 'idle');
  small.press('ctrl+d');
  expect(await small.exited).toBe(0);
  await expect.poll(() => raceProcesses(user)).toEqual([]);
});

test("what the page sends to a terminal's race shows in the terminal, and quitting asks first", async () => {
  const agent = standIn({ protocol: 'acp', steering: true, steps: [{ say: 'Listening.' }, { hang: true }] });
  const { screen, user, repo } = await startRace({ agent }, { args: ['go'] });
  const server = await serve(user, repo);
  onTestFinished(() => server.stop());
  await screen.sees('Listening.');
  const [{ id }] = await server.get('races');

  await server.post(`races/${id}/commands`, { type: 'send', text: 'look left' });

  await screen.sees('look left');
  screen.press('ctrl+d');
  await screen.sees('Detach or stop?');
  screen.press('d');
  await screen.exited;
  expect(await server.get('races')).toMatchObject([{ state: 'running' }]);
  await server.post(`races/${id}/commands`, { type: 'stop' });
  expect(await isAlive(agent.heard()[0]?.pid)).toBe(false);
});

const WITH_AND_WITHOUT_SCREEN = [['race'], ['code']];

test.for(WITH_AND_WITHOUT_SCREEN)('%s: a lost terminal interrupts, and the next command says so', async ([name]) => {
  const [user, repo] = [newUser({ config: agentsConfig({ agent: gated().steps }) }), repoWith()];
  const screen = openChimera(user, repo, [`${name}`, '--models', 'ext:agent', 'go']);
  await screen.sees('First half.');

  await screen.close();

  const { stdout, stderr } = await user.run(repo, ['cohorts', 'show', 'last', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ state: 'idle', lanes: [{ reason: 'interrupted' }] });
  expect(stderr).toMatch(/was interrupted.*--resume \S+ --retry/);
  expect((await user.run(repo, ['ps'])).stderr).not.toContain('interrupted');
});

test.for(WITH_AND_WITHOUT_SCREEN)('%s: with on_hangup = "detach" the race outlives its terminal', async ([name]) => {
  const { steps, open } = gated();
  const user = newUser({ config: `[race]\non_hangup = "detach"\n${agentsConfig({ agent: steps })}` });
  const repo = repoWith();
  const screen = openChimera(user, repo, [`${name}`, '--models', 'ext:agent', 'go']);
  await screen.sees('First half.');

  const closing = screen.close();
  expect((await user.run(repo, ['ps'])).stdout).toContain('running');
  open();
  await closing;

  const { stdout } = await user.run(repo, ['wait', 'last', '--json']);
  expect(JSON.parse(stdout).lanes).toMatchObject([{ reason: 'completed', answer: 'Second half.' }]);
});

test('three races run from the list, and two are landed', async () => {
  const gate = folderWith();
  const stepsFor = (name: string): Step[] => [{ waitFor: join(gate, name) }, ...writes({ [`${name}.txt`]: name })];
  const names = ['apples', 'pears', 'plums'];
  const agent = { when: Object.fromEntries(names.map((name) => [name, stepsFor(name)])) };
  const [user, repo] = [newUser({ config: agentsConfig({ agent }) }), repoWith()];
  const screen = openChimera(user, repo, []);
  await screen.sees('No race yet');

  for (const name of names) {
    screen.press('n');
    if (name === 'apples') await screen.sees('Who should race?').then(() => screen.press('enter'));
    await screen.sees('Type a task');
    screen.submit(`pick ${name}`);
    await screen.sees('Steer the running lanes');
    screen.press('alt+l');
    await screen.sees(RegExp(`running +pick ${name} +ext:agent`));
  }
  for (const name of ['apples', 'pears']) {
    writeFiles(gate, { [name]: '' });
    await screen.sees(RegExp(`Races.*\n.*\n.*◆ unverified +pick ${name} .*\\$0.0100`));
    screen.mouse('press', `pick ${name}`);
    screen.press('enter');
    await screen.sees('Type the next task');
    screen.submit('/land');
    await screen.sees('Landed');
    screen.press('left');
    await screen.sees(RegExp(`A landed +pick ${name}`));
  }

  expect([read(repo, 'apples.txt'), read(repo, 'pears.txt')]).toEqual(['apples', 'pears']);
  await expect.poll(() => raceProcesses(user)).toHaveLength(1);
  screen.press('q');
  await screen.sees('Still running: "pick plums"');
  screen.press('enter');
  await screen.exited;
  expect(await raceProcesses(user)).toEqual([]);
});

test('a pane shows the task and the set-up command while that runs', async () => {
  const config = '[race]\nsetup = "sleep 600"\nsandbox_check = false';
  const { screen } = await startRace({ agent: [] }, { config, args: ['fix the rounding'] });

  await screen.sees(/│.*fix the rounding/, 'running sleep 600');
});

test("a message does not cut short a turn that a script has started in a resumed race's screen", async () => {
  const { steps, open } = gated();
  const [user, repo] = [newUser({ config: agentsConfig({ agent: { when: { slowly: steps } } }) }), repoWith()];
  await user.run(repo, ['code', '--models', 'ext:agent', 'go']);
  const screen = openChimera(user, repo, ['race', '--resume', 'last']);
  await screen.sees('Type the next task');
  await user.run(repo, ['send', 'last', 'slowly']);
  await screen.sees('First half.');

  screen.submit('and mind the edges');

  await screen.sees(/│.*and mind the edges/);
  open();
  await screen.sees('Second half.');
});
