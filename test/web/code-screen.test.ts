import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { join as shellLine } from 'shlex';
import { expect, test } from 'vitest';
import { agentsConfig, standIn, writes } from '../kit/agents.ts';
import { BILLING, HASTY_FIX, RIGHT_FIX } from '../kit/billing.ts';
import { contentsOf, folderWith, read } from '../kit/files.ts';
import { startModel } from '../kit/model-server.ts';
import { git, repoWith } from '../kit/repo.ts';
import { newUser } from '../kit/user.ts';
import { open, textOf } from './kit.ts';

const MARKUP = '<img src=/leak onerror=alert(1)> ![pixel](/leak) [click](javascript:alert(1))';

test('a turn by keyboard alone, a revert, another worker, and a reload in mid-turn', async (context) => {
  const gate = join(folderWith(), 'gate');
  const model = await startModel({
    '*': [{ write: { path: 'sum.js', content: 'const sum = 2;\n' } }, { say: `**Fixed.** ${MARKUP}` }],
  });
  context.onTestFinished(model.close);
  const steps = [{ say: 'First half.' }, { waitFor: gate }, { shell: 'echo b > b.txt' }, { say: 'Second half.' }];
  const repo = repoWith({ 'sum.js': 'const sum = 1;\n', '.chimera/config.toml': 'race.check = "grep 2 sum.js"' });
  const before = contentsOf(repo);
  const { page } = await open(
    context,
    newUser({ env: model.env, config: agentsConfig({ guest: { protocol: 'acp', steps } }) }),
    repo,
  );
  const posture = page.getByRole('status', { name: 'Posture' });

  await textOf(posture).toContain('runs no commands');
  expect(page.url()).not.toContain('token');
  await page.keyboard.type('fix the sum\n');
  await page.getByText('Check passed').waitFor();
  await textOf(page.locator('.markdown')).toBe('Fixed. <img src=/leak onerror=alert(1)> pixel click');
  await textOf(page.locator('.patch .added .hljs-keyword')).toBe('const');
  await textOf(page.locator('.receipt')).toContain('2 steps');
  expect(read(repo, 'sum.js')).toBe('const sum = 2;\n');

  await page.getByRole('button', { name: 'Revert' }).press('Enter');
  await page.getByRole('button', { name: 'Redo' }).click();
  await page.getByRole('button', { name: 'Revert' }).waitFor();
  expect(read(repo, 'sum.js')).toBe('const sum = 2;\n');
  await page.getByRole('button', { name: 'Revert' }).click();
  await page.getByText('Reverted').waitFor();
  expect(contentsOf(repo)).toEqual(before);

  await page.getByRole('radio', { name: 'Chimera' }).press('ArrowRight');
  await textOf(posture).toMatch(/does not confine\. A copy is taken first, and the turn can be undone\.$/);
  await page.keyboard.press('Tab');
  await page.keyboard.type('your turn\n');
  await page.getByText('First half.').waitFor();
  await page.keyboard.type('a draft');
  await page.reload();
  await page.getByRole('button', { name: 'Stop' }).waitFor();
  await page.getByText('First half.').waitFor();
  writeFileSync(gate, '');
  await page.getByText('Check failed').waitFor();
  await textOf(page.getByRole('article').last()).toMatch(/your turn.*guest.*First half.*Second half.*b\.txt/s);
  expect(await page.getByLabel('Message').inputValue()).toBe('a draft');
});

test('a race is watched side by side, its disputed test answered, and its winner landed', async (context) => {
  const gate = join(folderWith(), 'gate');
  const lane = (say: string, fix: Record<string, string>) => [{ say }, { waitFor: gate }, ...writes(fix)];
  const config = agentsConfig({ hasty: lane('Hurrying.', HASTY_FIX), careful: lane('Pondering.', RIGHT_FIX) });
  const repo = repoWith(BILLING);
  const { page } = await open(context, newUser({ config }), repo);
  const verdict = page.getByRole('region', { name: 'Verdict' });

  await page.getByRole('link', { name: 'New race' }).click();
  await page.getByRole('checkbox', { name: 'ext:hasty' }).check();
  await page.getByRole('checkbox', { name: 'ext:careful' }).check();
  await page.getByLabel('Check', { exact: true }).fill('node --test');
  await page.getByLabel('Task').fill('fix the rounding');
  await page.keyboard.press('Enter');
  await textOf(page.getByRole('region', { name: 'Lane A' })).toContain('Hurrying.');
  await textOf(page.getByRole('region', { name: 'Lane B' })).toContain('Pondering.');
  writeFileSync(gate, '');

  await textOf(verdict).toContain('ext:careful wins');
  await textOf(page.getByRole('table', { name: 'Scoreboard' })).toMatch(/ext:careful.*Winner.*ext:hasty/s);
  await textOf(page.getByRole('table', { name: 'Cross-tests' })).toContain('1 fail');
  await textOf(page.getByRole('region', { name: 'Disputed test' })).toMatch(
    /a refund rounds.*Expected\s+-3\s+A gives\s+-2/s,
  );
  await textOf(page.getByRole('region', { name: 'Changes' })).toContain('Math.sign');
  await textOf(page.getByRole('region', { name: 'Lane B' })).toMatch(/Write\s+…\/src\/round\.js/);
  await page.getByRole('button', { name: 'It is wrong' }).click();
  await textOf(verdict).not.toContain('ext:careful wins');
  await page.getByRole('button', { name: 'Take back your answer' }).click();
  await textOf(verdict).toMatch(/ext:careful wins.*Rests on the tests/s);
  await page.getByRole('button', { name: 'It is right' }).click();

  await page.getByRole('button', { name: 'It is right', pressed: true }).waitFor();
  await verdict.getByRole('button', { name: 'Land B' }).click();
  await textOf(verdict).toContain('Landed 2 files');
  await textOf(page.locator(':focus')).toBe('Undo');
  expect(read(repo, 'src/round.js')).toBe(RIGHT_FIX['src/round.js']);
  await page.keyboard.press('Enter');
  await expect.poll(() => git(repo, 'status', '--porcelain')).toBe('');

  await page.setViewportSize({ width: 360, height: 700 });
  expect(await page.locator('main > .scroller').evaluate((box) => box.scrollWidth)).toBeLessThanOrEqual(360);
  expect((await page.getByRole('table', { name: 'Scoreboard' }).boundingBox())?.width).toBeLessThanOrEqual(360);
  await page.getByRole('button', { name: 'Conversations and races' }).click();
  await page.getByRole('link', { name: 'New conversation' }).click();
  await expect.poll(() => page.getByRole('navigation').isVisible()).toBe(false);
});

test('with no key the claude CLI is the worker; Stop ends its turn, and a server that is gone is said to be', async (context) => {
  const user = newUser();
  const { command } = standIn([{ say: 'Thinking it over.' }, { hang: true }]);
  writeFileSync(join(user.bin, 'claude'), `#!/bin/sh\nhead -n 1 | ${shellLine(command)}\n`, { mode: 0o755 });
  const { page, server } = await open(context, user, folderWith());

  await page.getByRole('radio', { name: 'Claude Code', checked: true }).waitFor();
  await page.keyboard.type('first\n');
  await page.getByText('Thinking it over.').waitFor();
  await page.getByRole('button', { name: 'Stop' }).press('Enter');
  await page.getByRole('heading', { name: 'Stopped' }).waitFor();

  await page.keyboard.type('second\n');
  await page.getByRole('article').nth(1).getByText('Thinking it over.').waitFor();
  await server.stop('SIGKILL');
  await textOf(page.getByRole('alert').first()).toContain('Chimera does not answer');
});

test('with no agent there is no Worker row; the page can be installed, and asks for a token that it lacks', async (context) => {
  const { page } = await open(context, newUser(), folderWith());

  await page.getByRole('button', { name: 'Options' }).click();
  await page.getByPlaceholder(/^claude-/).waitFor();
  expect(await page.getByRole('radiogroup').count()).toBe(0);
  const devtools = await page.context().newCDPSession(page);
  const { installabilityErrors } = await devtools.send('Page.getInstallabilityErrors');
  expect(installabilityErrors.filter(({ errorId }) => errorId !== 'in-incognito')).toEqual([]);

  const token = await page.evaluate(() => JSON.parse(localStorage.token));
  await page.goto(`${new URL(page.url()).origin}/#token=stale`);
  await page.getByLabel('Address or token').fill(token);
  await page.keyboard.press('Enter');
  await page.getByLabel('Message').waitFor();
});
