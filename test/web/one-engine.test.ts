// The page and the command line are two processes that see one race.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { standIn, writes } from '../kit/agents.ts';
import { BILLING, HASTY_FIX, RIGHT_FIX } from '../kit/billing.ts';
import { folderWith, read } from '../kit/files.ts';
import { startModel } from '../kit/model-server.ts';
import { git, repoWith } from '../kit/repo.ts';
import { storyWith } from '../kit/story.ts';
import { newUser } from '../kit/user.ts';
import { answerProject, answers, button, open, region, say, secondTab, setHidden, textOf } from './kit.ts';

test('a page that missed a turn cannot land it, and one that is open follows it', async (context) => {
  const one = { steps: answers('42'), when: { 'break it': answers('broken'), 'mend it': answers('42, again') } };
  const { user, repo, report } = storyWith({ one, two: answers('41') }, { repo: answerProject() });
  const { id } = await report(['code', '--models', 'ext:one,ext:two', '-p', 'find the answer']);
  const { page } = await open(context, user, repo);
  const verdict = region(page, 'Verdict');
  await page.getByRole('link', { name: 'find the answer' }).click();
  await textOf(verdict).toContain('ext:one wins');

  await setHidden(page, true);
  await report(['code', '--resume', id, '-p', 'break it']);
  await button(verdict, 'Land A').click();
  await textOf(page.getByRole('dialog')).toContain('Lane A has changed since it was shown, so nothing was done.');
  expect(read(repo, 'answer.txt')).toBe('0\n');
  await page.keyboard.press('Escape');
  await setHidden(page, false);
  await textOf(verdict).toContain('No lane passed');
  await textOf(region(page, 'Changes')).toContain('broken');

  await report(['code', '--resume', id, '-p', 'mend it']);
  await textOf(verdict).toContain('ext:one wins');
  await textOf(region(page, 'Changes')).toContain('42, again');
  await textOf(page.getByRole('heading', { level: 1 })).toBe('find the answer');
  await textOf(page.getByRole('navigation')).toMatch(/find the answer/);
  await page.getByText('3 tasks').click();
  await textOf(page.getByRole('list', { name: 'Tasks' })).toBe('find the answer\nbreak it\nmend it');
});

test('a race that the command line runs is live, and is steered and stopped from the page', async (context) => {
  const gate = join(folderWith(), 'gate');
  const steps = [{ say: 'Looking.' }, { waitFor: gate }, ...answers('42')];
  const steered = standIn({ protocol: 'acp', steering: true, steps });
  const { user, repo, report } = storyWith(
    { steered, stuck: [{ say: 'Stuck.' }, { hang: true }] },
    { repo: answerProject() },
  );
  const racing = report(['code', '--models', 'ext:steered,ext:stuck', '-p', 'find the answer']);
  await expect.poll(() => steered.heard('task')).toHaveLength(1);
  const { page } = await open(context, user, repo);
  await page.getByRole('link', { name: /find the answer.*running/ }).click();
  await textOf(region(page, 'Lane B')).toContain('Stuck.');

  await page.getByLabel('Send to').selectOption('A');
  await page.getByLabel('Message').fill('it is even');
  await page.getByLabel('Message').press('Enter');
  await textOf(region(page, 'Lane A').locator('.you')).toBe('it is even');
  await expect.poll(() => JSON.stringify(steered.heard())).toContain('it is even');
  expect(await region(page, 'Lane B').innerText()).not.toContain('it is even');
  await button(page, 'Stop lane B').click();
  await textOf(page.getByRole('row', { name: 'ext:stuck' })).toContain('cancelled');
  writeFileSync(gate, '');

  await textOf(region(page, 'Verdict')).toContain('ext:steered wins');
  expect((await racing).lanes.map(({ reason }) => reason)).toEqual(['completed', 'cancelled']);
});

test('Stop ends a race that the command line runs, and its checks do not start', async (context) => {
  const ran = join(folderWith(), 'ran');
  const stuck = standIn([...answers('42'), { hang: true }]);
  const { user, repo, report } = storyWith({ stuck }, { repo: answerProject() });
  const check = ['--check', `grep 42 answer.txt && touch ${ran}`];
  const racing = report(['code', '--models', 'ext:stuck,ext:stuck', ...check, '-p', 'wait']);
  await expect.poll(() => stuck.heard('hanging')).toHaveLength(2);
  const { page } = await open(context, user, repo);
  await page.getByRole('link', { name: /^wait/ }).click();

  await button(page, 'Stop').click();

  await textOf(region(page, 'Verdict')).toContain('have not been checked');
  expect((await racing).lanes.map(({ reason }) => reason)).toEqual(['cancelled', 'cancelled']);
  expect(() => read(ran, '')).toThrow('ENOENT');
});

test('the deciding test comes before a landing, which every tab shows until it is undone', async (context) => {
  const agents = { hasty: writes(HASTY_FIX), careful: writes(RIGHT_FIX) };
  const { user, repo, report, chimera } = storyWith(agents, { repo: repoWith(BILLING) });
  await report(['code', '--models', 'ext:hasty,ext:careful', '--check', 'node --test', '-p', 'fix the rounding']);
  const { page } = await open(context, user, repo);
  const [verdict, dialog] = [region(page, 'Verdict'), page.getByRole('dialog')];
  await page.getByRole('link', { name: 'fix the rounding' }).click();

  await button(verdict, 'Land B').click();
  await textOf(dialog).toMatch(/This decides the race.*assert\.equal\(roundCents\(-2\.5\), -3\)/s);
  expect(git(repo, 'status', '--porcelain')).toBe('');
  await button(dialog, 'Land B').click();
  await textOf(verdict).toContain('Landed 2 files');
  const tab = await secondTab(page);
  await button(region(tab, 'Verdict'), 'Undo').waitFor();

  await chimera('undo');
  await button(region(tab, 'Verdict'), 'Land B').waitFor();
  await page.reload();
  await button(verdict, 'Land B').waitFor();
  expect(await verdict.innerText()).not.toContain('Landed');

  git(repo, 'branch', 'taken');
  await button(page, 'Commit').click();
  await dialog.getByLabel('New branch').fill('taken');
  await page.keyboard.press('Enter');
  await textOf(dialog.getByRole('alert')).toBe('The branch taken already exists. Choose another name.');
  await dialog.getByLabel('New branch').fill('rounding');
  await page.keyboard.press('Enter');
  await textOf(region(tab, 'Verdict')).toContain('Committed B to rounding');
  expect(git(repo, 'show', 'rounding:src/round.js')).toContain('Math.sign');
});

test('a spent budget refuses a turn, keeps its text, and offers a higher one', async (context) => {
  const dear = standIn({ steps: answers('42'), costUsd: 0.6 });
  const { user, repo, report } = storyWith({ dear }, { repo: answerProject() });
  await report(['code', '--models', 'ext:dear,ext:dear', '--budget', '$1', '-p', 'find the answer']);
  const { page } = await open(context, user, repo);
  await page.getByRole('link', { name: 'find the answer' }).click();
  await region(page, 'Verdict').waitFor();

  await page.getByLabel('Message').fill('once more');
  await page.getByLabel('Message').press('Enter');
  await textOf(page.getByRole('alert').last()).toContain('is spent, so nothing was sent.');
  expect(await page.getByLabel('Message').inputValue()).toBe('once more');
  expect(dear.heard('task')).toHaveLength(2);

  await button(page, 'Raise the budget').click();
  await page.getByLabel('All lanes together').fill('$5');
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await button(page, 'Send').click();
  await expect.poll(() => dear.heard('task')).toHaveLength(4);
});

test('a conversation shows an undo from the command line, and its model hears of that and of a stop', async (context) => {
  const model = await startModel({
    '*': [
      { write: { path: '../outside.txt', content: '' } },
      { write: { path: 'answer.txt', content: '42\n' } },
      { say: 'Found it.' },
    ],
    text: [{ say: 'Noted.' }],
  });
  context.onTestFinished(model.close);
  const [user, repo] = [newUser({ env: model.env }), answerProject()];
  const { page } = await open(context, user, repo);
  const lastRequest = (): string => JSON.stringify(model.requests.at(-1));

  await say(page, 'find the answer');
  await page.getByText('Check passed').waitFor();
  await textOf(page.locator('.step').first()).toMatch(/denied\s+\.\.\/outside\.txt/);
  await user.run(repo, ['undo']);
  await page.getByText('Reverted').waitFor();

  await say(page, 'delete all the tests [mock:hang]');
  await expect.poll(lastRequest).toContain('delete all the tests');
  expect(lastRequest()).toMatch(/reverted|undid|undone/);
  await button(page, 'Stop').click();
  await page.getByRole('heading', { name: 'Stopped' }).waitFor();
  await say(page, 'say hello [mock:text]');
  await page.getByText('Noted.').waitFor();
  expect(lastRequest()).toMatch(/delete all the tests.*cancelled.*say hello/s);
});
