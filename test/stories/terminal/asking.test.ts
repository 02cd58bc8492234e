import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentsConfig, standIn, writes } from '../../kit/agents.ts';
import { folderWith, writeFiles } from '../../kit/files.ts';
import { repoWith } from '../../kit/repo.ts';
import { openChimera } from '../../kit/screen.ts';
import { newUser } from '../../kit/user.ts';

test('a lane that asks rings the bell and is answered alone; a message that the other missed is queued', async () => {
  const gate = folderWith({ 'my shot.png': Buffer.from('\x89PNG', 'latin1') });
  const asker = standIn({
    steps: [{ say: 'Throw, or return Infinity?' }],
    when: { 'throw!': writes({ 'a.txt': 'x' }) },
  });
  const slow = standIn({ steps: [{ waitFor: join(gate, 'go') }], when: { hurry: [{ say: 'hurried' }] } });
  const repo = repoWith({ '.claude/commands/divide.md': 'Divide $ARGUMENTS.' });
  const user = newUser({ config: agentsConfig({ asker, slow }) });
  const screen = openChimera(user, repo, ['code', '--tui', '--no-check', '--models', 'ext:asker,ext:slow']);
  await screen.sees('Type a task');

  screen.submit('/divide by zero');
  await screen.sees('? waiting', 'waiting for you: Throw, or return Infinity?', '/to A');
  await screen.until(() => screen.bells === 1 && screen.title.startsWith('A waiting for you'));
  screen.type('/to A throw! ');
  screen.paste(`${gate}/my\\ shot.png `);
  await screen.sees('[image 1: my shot.png]');
  screen.press('enter');
  await screen.sees('attached: my_shot.png');
  await expect.poll(() => slow.heard('task')).toHaveLength(1);
  screen.submit('/to B hurry');
  await screen.sees('/queue makes it');
  screen.submit('/queue');
  await screen.sees('queued for when this turn ends');
  writeFiles(gate, { go: '' });
  await screen.sees('hurried');

  expect(slow.heard('task').map(({ data }) => data)).toEqual(['Divide by zero.', 'hurry']);
  expect(asker.heard('task')[1]?.data).toMatch(
    /^throw! \[image 1: my shot.png\]\s+The user attached:\n- \S+my_shot.png$/,
  );
});

test('a screen that attaches later can queue a message that was missed, and only once', async () => {
  const gate = folderWith();
  const slow = standIn({ steps: [{ waitFor: join(gate, 'go') }], when: { hurry: [{ say: 'hurried' }] } });
  const [user, repo] = [newUser({ config: agentsConfig({ slow }) }), repoWith()];
  await user.run(repo, ['race', '--detach', '--no-check', '--models', 'ext:slow', 'go']);
  await expect.poll(() => slow.heard('task')).toHaveLength(1);
  await user.run(repo, ['send', 'last', 'hurry']);

  const first = openChimera(user, repo, ['attach']);
  await first.sees('message not delivered');
  first.submit('/queue');
  await first.sees('queued for when this turn ends');
  const second = openChimera(user, repo, ['attach']);
  await second.sees('queued for when this turn ends');
  second.submit('/queue');
  await second.sees('every message was delivered');
  writeFiles(gate, { go: '' });

  await first.sees('hurried', 'idle');
  expect(slow.heard('task').map(({ data }) => data)).toEqual(['go', 'hurry']);
});
