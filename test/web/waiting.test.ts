import { expect, test } from 'vitest';
import { writes } from '../kit/agents.ts';
import { repoWith } from '../kit/repo.ts';
import { storyWith } from '../kit/story.ts';
import { NODE_TEST, RED, RIGHT } from '../verdict/leap-year.ts';
import { button, open, region, textOf } from './kit.ts';

const AGENTS = { quick: writes({ 'leap.js': RIGHT }), slow: [{ hang: true as const }] };

async function watching(context: Parameters<typeof open>[0], models: string, check: string) {
  const { user, repo, chimera } = storyWith(AGENTS, { repo: repoWith(RED) });
  context.onTestFinished(() => chimera('stop', 'last').then(() => {}));
  await chimera('code', 'Fix the year', '--detach', '--models', models, '--check', check);
  const { page } = await open(context, user, repo);
  await page.getByRole('link', { name: 'Fix the year' }).click();
  return page;
}

test('the page offers to stop the others once a lane is proven', async (context) => {
  const page = await watching(context, 'ext:quick,ext:slow', NODE_TEST.check);

  await textOf(region(page, 'A lane is proven')).toContain('A passes the tests that fail on the base');
  await button(page, 'Stop the others').click();

  await textOf(region(page, 'Verdict')).toContain('ext:quick wins');
});

test('the page shows which check runs and for how long, and skips it', async (context) => {
  const page = await watching(context, 'ext:quick,ext:quick', 'sleep 600');

  await textOf(page.getByRole('timer', { name: 'Running checks' })).toMatch(/checking the base [1-9]\d*s/);
  await button(page, 'Skip the checks').click();

  await textOf(region(page, 'Verdict')).toContain('the checks were skipped');
  expect(await region(page, 'Verdict').innerText()).not.toContain('--recheck');
});
