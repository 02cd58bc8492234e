// A race that has ended, and what can be done with it.
import { expect, test } from 'vitest';
import { standIn, writes } from '../kit/agents.ts';
import { read } from '../kit/files.ts';
import { git, repoWith } from '../kit/repo.ts';
import { storyWith } from '../kit/story.ts';
import { answerProject, answers, button, open, region, say, textOf } from './kit.ts';

test('the review opens on what decides; files are ticked, and a failed lane lands only when confirmed', async (context) => {
  const repo = answerProject();
  const files = { 'a.test.js': '', 'debug.py': 'print(1)\n', 'answer.txt': '42\n' };
  const right = [...writes(files), { say: ' I counted.' }];
  const wrong = [{ shell: `echo stray > ${repo}/stray.txt` }, ...answers('41')];
  const { user, report } = storyWith({ right, wrong }, { repo });
  await report(['code', '--models', 'ext:right,ext:wrong', '-p', 'find the answer']);
  const { page } = await open(context, user, repo, { viewport: { width: 1280, height: 900 } });
  const [changes, dialog] = [region(page, 'Changes'), page.getByRole('dialog')];
  await page.getByRole('link', { name: 'find the answer' }).click();

  await textOf(page.locator('.race')).toMatch(/^[^\n]*stray\.txt.*ext:right wins.*Rests on the tests.*I counted/s);
  await textOf(changes).toMatch(/answer\.txt.*a\.test\.js.*debug\.py\s+added\s+scratch file\?/s);
  await expect.poll(async () => (await changes.locator('.patch').first().boundingBox())?.y).toBeLessThan(760);
  await textOf(page.locator('.check-output')).toMatch(/the check on B\s+not 42/);

  await page.getByLabel('Compared with').selectOption('beside lane B');
  await textOf(region(page, 'answer.txt in lane A')).toContain('42');
  await textOf(region(page, 'answer.txt in lane B')).toContain('41');

  await changes.getByRole('radio', { name: 'ext:wrong' }).check();
  await button(changes, 'Land B').click();
  await textOf(dialog).toContain('Lane B has failed');
  expect(read(repo, 'answer.txt')).toBe('0\n');
  await button(dialog, 'Land B anyway').click();
  await button(changes, 'Undo').click();
  await button(changes, 'Land B').waitFor();

  await changes.getByRole('radio', { name: 'ext:right' }).check();
  await page.getByLabel('Land debug.py').uncheck();
  await page.reload();
  await button(changes, 'Land 2 files of A').click();
  await textOf(changes).toContain('Landed 2 files of A');
  expect(git(repo, 'status', '--porcelain')).toMatch(/^ ?M answer.txt\n\?\? a.test.js\n\?\? stray.txt$/);
});

test('a question is answered, a failing lane retried, and the race forked and checked again', async (context) => {
  const asker = standIn({ steps: [{ say: 'Should it be 41 or 42?' }], when: { 'take 41': answers('41') } });
  const learner = standIn({ steps: answers('40'), when: { 'not 42': answers('42') } });
  const { user, repo, report } = storyWith({ asker, learner }, { repo: answerProject() });
  await report(['code', '--models', 'ext:asker,ext:learner', '-p', 'find the answer']);
  const { page } = await open(context, user, repo);
  const verdict = region(page, 'Verdict');
  page.on('dialog', (question) => question.accept());

  await page.getByRole('link', { name: /find the answer.*waiting/ }).click();
  await textOf(region(page, 'Question of lane A')).toContain('Should it be 41 or 42?');
  expect(await page.title()).toMatch(/^Waiting for you/);
  await page.getByLabel('Send to').selectOption('A');
  await say(page, 'take 41');
  await region(page, 'Question of lane A').waitFor({ state: 'detached' });

  await button(verdict, 'Retry the failing lanes').click();
  await textOf(verdict).toContain('ext:learner wins');
  await button(page, 'Fork from B').click();
  await textOf(verdict).toContain('have not been checked');
  await button(verdict, 'Check again').click();
  await textOf(verdict).toContain('A tie');
});

test('a check that cannot run is replaced on the page, and each gate has a column and its output', async (context) => {
  const config = `race.checks = { lint = "! grep -n TODO answer.txt" }`;
  const repo = repoWith({ 'answer.txt': '0\n' });
  const { user, report } = storyWith({ tidy: answers('42'), sloppy: answers('42 TODO') }, { repo, config });
  await report(['code', '--models', 'ext:tidy,ext:sloppy', '--check', 'no-such-runner', '-p', 'find the answer']);
  const { page } = await open(context, user, repo);
  const verdict = region(page, 'Verdict');
  await page.getByRole('link', { name: 'find the answer' }).click();

  await textOf(verdict).toMatch(/Not verified.*output.*no-such-runner/s);
  expect(await verdict.innerText()).not.toContain('--');
  await verdict.getByLabel('Test command').fill('grep 42 answer.txt');
  await page.keyboard.press('Enter');

  await textOf(verdict).toContain('ext:tidy wins');
  expect(await verdict.innerText()).not.toContain('--');
  await page.getByRole('columnheader', { name: 'lint' }).waitFor();
  await textOf(page.getByRole('row', { name: 'ext:sloppy' }).locator('[data-title=lint]')).toBe('failed');
  await textOf(page.locator('.check-output')).toMatch(/The output of lint on B\s+1:42 TODO/);
});
