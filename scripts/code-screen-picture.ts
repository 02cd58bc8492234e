// Takes the manual's picture of the Code screen: the real server and Chromium, with scripted models and agents.
// With a folder as its argument it saves every screen there instead, light, dark and narrow, to look them over.
import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { packageRoot } from '#root';
import { agentsConfig, writes } from '../test/kit/agents.ts';
import { BILLING, HASTY_FIX, RIGHT_FIX } from '../test/kit/billing.ts';
import { launchBrowser } from '../test/kit/browser.ts';
import { startModel } from '../test/kit/model-server.ts';
import { repoWith } from '../test/kit/repo.ts';
import { serve } from '../test/kit/server.ts';
import { newUser } from '../test/kit/user.ts';

const TASK = 'Invoices lose a cent when an amount ends in a half. Fix the rounding.';
const LOOKS = [
  { name: 'dark', colorScheme: 'dark', width: 1280, height: 900 },
  { name: 'narrow', colorScheme: 'light', width: 390, height: 800 },
  { name: 'light', colorScheme: 'light', width: 1280, height: 900 },
] as const;

const [folder] = process.argv.slice(2);
const box = mkdtempSync(join(tmpdir(), 'chimera-picture-'));
process.env.TMPDIR = box;
const gate = join(box, 'gate');

async function capture(page: Page, screen: string): Promise<void> {
  if (!folder && screen === 'turn') await page.screenshot({ path: join(packageRoot, 'docs', 'code-screen.png') });
  if (!folder) return;
  for (const { name, colorScheme, width, height } of LOOKS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height });
    await page.screenshot({ path: join(folder, `${screen}-${name}.png`) });
  }
}

async function tour(page: Page): Promise<void> {
  await page.getByRole('link', { name: 'New race' }).click();
  await page.getByLabel('Lanes').fill('scripted-model, ext:scripted-agent');
  await page.getByLabel('Task').fill(TASK);
  await capture(page, 'new-race');
  await page.keyboard.press('Enter');
  await page.getByText('A refund now rounds').waitFor();
  await capture(page, 'racing');
  writeFileSync(gate, '');
  await page.getByRole('region', { name: 'Changes' }).getByText('Math.sign').waitFor();
  await capture(page, 'verdict');

  await page.getByRole('link', { name: 'New conversation' }).click();
  await page.getByLabel('Message').fill('Refunds round differently from charges. Fix that, with a test.');
  await capture(page, 'new-conversation');
  await page.keyboard.press('Enter');
  await page.getByText('Check passed').waitFor();
  await page.mouse.move(0, 0);
  await capture(page, 'turn');
}

const [source, test] = Object.entries(RIGHT_FIX).map(([path, content]) => ({ path, content }));
const model = await startModel({
  '*': [
    { think: 'Start with the rounding helper.', read: { path: 'src/round.js' } },
    { write: source },
    { write: test },
    { say: 'A refund now rounds like the charge it cancels: halves go **away from zero**, so `-2.5` gives `-3`.' },
  ],
});
const steps = [{ say: '`Math.floor` drops the half. I will round instead.' }, ...writes(HASTY_FIX), { waitFor: gate }];
const user = newUser({
  config: agentsConfig({ 'scripted-agent': { steps } }),
  env: { ...model.env, ANTHROPIC_MODEL: 'scripted-model' },
});
const project = join(box, 'billing');
renameSync(repoWith(BILLING), project);
if (folder) mkdirSync(folder, { recursive: true });

const [server, browser] = await Promise.all([serve(user, project, {}), launchBrowser()]);
try {
  const page = await browser.newPage({ viewport: { width: 1200, height: 1040 }, reducedMotion: 'reduce' });
  page.setDefaultTimeout(90_000);
  page.on('pageerror', console.error);
  await page.goto(server.address);
  await tour(page);
} finally {
  await Promise.all([browser.close(), server.stop(), model.close()]);
  rmSync(box, { recursive: true, force: true });
}
