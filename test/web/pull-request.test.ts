import { expect, test } from 'vitest';
import { agentsConfig, standIn, writes } from '../kit/agents.ts';
import { read, writeFiles } from '../kit/files.ts';
import { githubFor } from '../kit/github.ts';
import { needs } from '../kit/needs.ts';
import { git } from '../kit/repo.ts';
import { storyWith } from '../kit/story.ts';
import { newUser } from '../kit/user.ts';
import { answerProject, answers, button, open, region, say, textOf } from './kit.ts';

test('from a task, through comments and a second turn, to a pull request', async (context) => {
  needs(context, 'gh');
  const repo = answerProject();
  const { remote, pulls, env } = await githubFor(repo);
  const right = standIn({
    steps: writes({ 'answer.txt': '42\n', 'debug.log': 'x\n' }),
    when: { 'say why': answers('42\nsix times seven') },
  });
  const wrong = standIn(answers('41'));
  const { page } = await open(
    context,
    newUser({ config: agentsConfig({ right, wrong }), env, programs: ['gh'] }),
    repo,
  );
  const [changes, dialog] = [region(page, 'Changes'), page.getByRole('dialog')];
  const comment = async (line: string, text: string): Promise<void> => {
    await button(changes, `Comment on ${line}`).first().click();
    await page.keyboard.type(`${text}\n`);
    await changes.getByRole('paragraph').getByText(text).waitFor();
  };

  await page.getByRole('link', { name: 'New race' }).click();
  await page.getByLabel('Lanes').fill('ext:right, ext:wrong');
  await page.getByLabel('Task').fill('Find the answer');
  await page.keyboard.press('Enter');
  await changes.locator('.patch').getByText('42').waitFor();
  await comment('line 1', 'never mind');
  await button(changes, 'Remove this comment').click();
  await region(page, 'Comments').waitFor({ state: 'detached' });
  await comment('line 1', 'say why');
  await changes.getByRole('radio', { name: 'ext:wrong' }).check();
  await comment('removed line 1', 'this was closer');
  await page.reload();
  await textOf(region(page, 'Comments')).toContain('2 comments');
  await button(page, 'Send comments').click();

  await textOf(changes.locator('.added')).toMatch(/^\s*2\s+\+\s+six times seven$/);
  expect(right.heard('task')[1]?.data).toMatch(/answer\.txt:1\n.*42.*say why/s);
  expect(right.heard('task')[1]?.data).not.toContain('closer');
  expect(wrong.heard('task')[1]?.data).toMatch(/answer\.txt:1, as it was.*this was closer/s);

  await page.getByLabel('Compared with').selectOption('against the start');
  await page.getByLabel('Land debug.log').uncheck();
  await button(region(page, 'Verdict'), 'Pull request').click();
  expect(await dialog.getByLabel('Commit message').inputValue()).toMatch(/^Find the answer\n/);
  await dialog.getByLabel('Commit message').fill('Answer with a reason');
  expect(git(remote, 'branch')).not.toContain('chimera');
  await button(dialog, 'Commit and push').click();
  await textOf(dialog).toContain('Opened the pull request https://github.com/example/project/pull/1');
  expect(pulls).toMatchObject([{ title: 'Answer with a reason' }]);
  expect(git(remote, 'diff', '--name-only', 'main', pulls[0]?.headRefName ?? '')).toBe('answer.txt');
  expect(git(repo, 'status', '--porcelain')).toBe('');
  await page.reload();
  await region(page, 'Verdict').getByRole('link', { name: 'Pull request #1' }).waitFor();
});

test('a lane resolves its conflict, and after the landing a message asks where it is to go', async (context) => {
  const right = standIn({ steps: answers('42'), when: { conflict: answers('mine, and 42') } });
  const { user, repo, report } = storyWith({ right, wrong: answers('41') }, { repo: answerProject() });
  await report(['code', '--models', 'ext:right,ext:wrong', '-p', 'find the answer']);
  writeFiles(repo, { 'answer.txt': 'mine\n' });
  const { page } = await open(context, user, repo);
  const [verdict, dialog] = [region(page, 'Verdict'), page.getByRole('dialog')];
  await page.getByRole('link', { name: 'find the answer' }).click();

  await button(verdict, 'Land A').click();
  await textOf(dialog).toContain('conflict with your files in answer.txt');
  await button(dialog, 'Have A resolve it').click();
  await textOf(region(page, 'Changes')).toContain('mine, and 42');
  await button(verdict, 'Land A').click();
  await button(verdict, 'Undo').waitFor();
  expect(read(repo, 'answer.txt')).toBe('mine, and 42\n');

  await say(page, 'now tidy up');
  await button(dialog, 'Go on with A alone').waitFor();
  expect(right.heard('task')).toHaveLength(2);
  await button(dialog, 'Race again from your files').click();
  await textOf(page.getByRole('heading', { level: 1 })).toBe('now tidy up');
  await textOf(region(page, 'Changes').locator('.removed')).toContain('mine, and 42');
});
