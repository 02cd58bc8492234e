// The real page in Chromium, served by the real `chimera serve`.
import type { Browser, Locator, Page } from 'playwright-core';
import { afterAll, expect, type TestContext } from 'vitest';
import { type Step, writes } from '../kit/agents.ts';
import { launchBrowser } from '../kit/browser.ts';
import { needs } from '../kit/needs.ts';
import { repoWith } from '../kit/repo.ts';
import { type Served, serve } from '../kit/server.ts';
import type { User } from '../kit/user.ts';

let browser: Browser | undefined;
afterAll(() => browser?.close());

export const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };

/** A browser profile of its own. The test fails if one of its pages throws or breaks its own policy. */
export async function newPage(context: TestContext, device = {}): Promise<Page> {
  needs(context, 'chromium');
  browser ??= await launchBrowser();
  const profile = await browser.newContext({ reducedMotion: 'reduce', ...device });
  const faults: string[] = [];
  profile.setDefaultTimeout(60_000);
  profile.on('weberror', (fault) => faults.push(fault.error().message));
  profile.on('console', (line) => /Content Security|Trusted/i.test(line.text()) && faults.push(line.text()));
  profile.on('request', (request) => request.url().includes('/leak') && faults.push(request.url()));
  context.onTestFinished(async () => {
    await profile.close();
    expect(faults).toEqual([]);
  });
  return profile.newPage();
}

/** Opens the address that the server printed. */
export async function open(
  context: TestContext,
  user: User,
  folder: string,
  device = {},
): Promise<{ page: Page; server: Served }> {
  needs(context, 'chromium');
  const [server, page] = await Promise.all([serve(user, folder, {}), newPage(context, device)]);
  context.onTestFinished(() => server.stop());
  await page.goto(server.address);
  return { page, server };
}

export async function secondTab(page: Page): Promise<Page> {
  const tab = await page.context().newPage();
  await tab.goto(page.url());
  return tab;
}

/** A headless tab is never hidden, so this tells the page what a browser would. */
export function setHidden(page: Page, hidden: boolean): Promise<unknown> {
  return page.evaluate((value) => {
    Object.defineProperty(document, 'hidden', { value, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  }, hidden);
}

export const textOf = (locator: Locator) => expect.poll(() => locator.innerText());
export const button = (within: Page | Locator, name: string): Locator =>
  within.getByRole('button', { name, exact: true });
export const region = (within: Page | Locator, name: string): Locator =>
  within.getByRole('region', { name, exact: true });

export async function say(page: Page, text: string): Promise<void> {
  await page.getByLabel('Message', { exact: true }).fill(text);
  await button(page, 'Send').click();
}

/** A project whose check wants 42, and the steps of an agent that answers. */
export const answerProject = (): string =>
  repoWith({
    'answer.txt': '0\n',
    '.chimera/config.toml': 'race.check = "grep 42 answer.txt || { echo not 42; exit 1; }"',
  });
export const answers = (text: string): Step[] => writes({ 'answer.txt': `${text}\n` });
