// Drafts, restarts, lists and mistakes.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentsConfig, standIn } from '../kit/agents.ts';
import { folderWith } from '../kit/files.ts';
import { startModel } from '../kit/model-server.ts';
import { serve } from '../kit/server.ts';
import { newUser } from '../kit/user.ts';
import { answerProject, answers, button, open, PHONE, region, say, secondTab, textOf } from './kit.ts';

test('a new race keeps its whole draft through a reload and Back, and runs where that says', async (context) => {
  const agent = standIn(answers('42'));
  const elsewhere = answerProject();
  const { page, server } = await open(context, newUser({ config: agentsConfig({ agent }) }), folderWith());
  const task = `Find the answer. ${'It takes long to say. '.repeat(30)}\nThat is all.`;
  const draft = { Task: task, Lanes: 'ext:agent', Folder: elsewhere, Check: 'true', 'Budget for the race': '$0' };
  const field = (label: string) => page.getByLabel(label, { exact: true });
  const shown = () => Promise.all(Object.keys(draft).map((label) => field(label).inputValue()));

  await page.getByRole('link', { name: 'New race' }).click();
  for (const [label, text] of Object.entries(draft)) await field(label).fill(text);
  await page.reload();
  await page.getByRole('link', { name: 'New conversation' }).click();
  await page.goBack();
  expect(await shown()).toEqual(Object.values(draft));

  await button(page, 'Start race').click();
  await textOf(page.getByRole('alert')).toBe('A limit must be above 0. Leave it empty for no limit.');
  expect(await shown()).toEqual(Object.values(draft));

  await field('Budget for the race').fill('$3');
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'trace.log', mimeType: 'text/plain', buffer: Buffer.alloc(3_000_000, 'x') });
  await button(page, 'Start race').click();
  await region(page, 'Verdict').waitFor();
  expect(await server.get('races')).toMatchObject([{ source: elsewhere }]);
  expect(agent.heard('task')[0]?.data).toContain('trace.log');
  await textOf(region(page, 'Lane A')).toContain('attached: trace.log');
  await page.getByText('1 task').click();
  await textOf(page.getByRole('list', { name: 'Tasks' })).toBe(task);
});

test('a restart in mid-turn shows Stopped, says why to sign in again, and keeps the draft', async (context) => {
  const user = newUser({ config: agentsConfig({ slow: [{ say: 'Thinking.' }, { hang: true }] }) });
  const folder = folderWith();
  const { page, server } = await open(context, user, folder);
  await page.getByRole('radio', { name: 'slow', checked: true }).waitFor();

  await page.keyboard.type('first\nand I type on');
  await page.getByText('Thinking.').waitFor();
  expect(await page.getByLabel('Message').inputValue()).toBe('and I type on');
  await server.stop();
  await page.getByRole('heading', { name: 'Stopped' }).waitFor();

  const again = await serve(user, folder, {}, new URL(server.origin).port);
  context.onTestFinished(() => again.stop());
  await textOf(page.getByRole('alert')).toContain('makes a new one each time that it starts');
  await page.getByLabel('Address or token').fill('a guess');
  await page.keyboard.press('Enter');
  await textOf(page.getByRole('alert')).toContain('That is not this server’s token.');
  const tab = await page.context().newPage();
  await tab.goto(again.address);
  await tab.getByRole('link', { name: /^first/ }).click();
  await tab.getByRole('heading', { name: 'Stopped' }).waitFor();
  expect(await tab.getByLabel('Message').inputValue()).toBe('and I type on');
});

test('a worker holds in its own conversation, a busy folder links to its turn, and a lost steer can be queued', async (context) => {
  const gate = join(folderWith(), 'gate');
  const guest = standIn({
    steps: [{ say: 'Thinking.' }, { waitFor: gate }],
    when: { 'and this': [{ say: 'That too.' }] },
  });
  const model = await startModel();
  context.onTestFinished(model.close);
  const { page } = await open(context, newUser({ env: model.env, config: agentsConfig({ guest }) }), answerProject());
  const posture = page.getByRole('status', { name: 'Posture' });
  const tab = await secondTab(page);

  await page.getByRole('radio', { name: 'guest' }).check();
  await say(page, 'take your time');
  await page.getByText('Thinking.').waitFor();
  await tab.getByRole('radio', { name: 'Chimera' }).check();
  await say(tab, 'me too');
  await textOf(tab.getByRole('alert')).toMatch(/^An agent is working in .*Open “take your time”$/s);
  expect(await tab.getByLabel('Message').inputValue()).toBe('me too');
  await textOf(posture).toContain('An external agent');

  await say(page, 'and this');
  await button(page, 'Queue it').click();
  await button(page, 'Queue it').waitFor({ state: 'detached' });
  writeFileSync(gate, '');
  await page.getByText('That too.').waitFor();
  await page.getByRole('radio', { name: 'guest', checked: true, disabled: false }).waitFor();
});

test('a limit of 0 and a rejected key get plain words and Retry; the receipt opens in view, on a phone', async (context) => {
  const answer = '- [x] read it\n- [ ] fix it';
  let isKeyGood = false;
  const model = await startModel({
    '*': () => (isKeyGood ? { say: answer, tokens: { input: 12_345 } } : { status: 401 }),
  });
  context.onTestFinished(model.close);
  const { page } = await open(context, newUser({ env: model.env }), folderWith(), PHONE);

  await button(page, 'Options').click();
  await page.getByLabel('Dollars a turn').fill('0');
  await say(page, 'look around');
  await textOf(page.getByRole('alert')).toContain('must be above $0');
  await page.getByLabel('Dollars a turn').fill('');
  await button(page, 'Send').click();
  await textOf(page.getByRole('article').getByRole('alert')).toMatch(
    /^The provider did not accept the key\.\nCheck the key in ANTHROPIC_API_KEY/,
  );
  isKeyGood = true;
  await button(page, 'Retry').click();

  const turn = page.getByRole('article').nth(1);
  await turn.getByRole('checkbox', { checked: true }).waitFor();
  await turn.getByText(/^Receipt/).click();
  await textOf(turn.locator('dl')).toMatch(/Prompt tokens\s+12,\d45\s+Of those, cached\s+200/);
  const bottomOf = async (selector: string) =>
    page
      .locator(selector)
      .last()
      .evaluate((each) => each.getBoundingClientRect().bottom);
  expect(await bottomOf('.receipt dl')).toBeLessThanOrEqual((await bottomOf('main > .scroller')) + 1);
  const sizes = await page
    .locator('button:visible, select:visible, summary:visible')
    .evaluateAll((all) => all.map((each) => ({ name: each.outerHTML, ...each.getBoundingClientRect().toJSON() })));
  expect(sizes.filter(({ width, height }) => Math.min(width, height) < 44)).toEqual([]);
});

test('the sidebar searches, shows more, and tells a fork and two folders of one name apart', async (context) => {
  const user = newUser({ config: agentsConfig({ quick: [{ say: 'Yes.' }] }) });
  const top = folderWith();
  const folders = ['work', 'play'].map((parent) => join(top, parent, 'app'));
  for (const folder of folders) mkdirSync(folder, { recursive: true });
  const { page, server } = await open(context, user, top);
  await server.turn({ message: 'the oldest', provider: 'quick', workspace: folders[0] });
  await server.turn({ message: 'copied', provider: 'quick', workspace: folders[1], session_id: 'original' });
  for (let copies = 0; copies < 22; copies++) await server.post('code/sessions/original/fork');
  const rows = page.locator('.sidebar-lists a');

  await page.reload();
  await button(page, 'Show more (4 left)').click();
  await rows.nth(23).waitFor();
  const texts = await rows.allInnerTexts();
  expect(new Set(texts).size).toBeGreaterThan(20);
  expect(texts[0]).toContain('play/app');

  await page.getByLabel('Search').fill('OLDEST');
  await textOf(rows).toMatch(/^the oldest\s+work\/app/);
});
