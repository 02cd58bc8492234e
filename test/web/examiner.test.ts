import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { standIn } from '../kit/agents.ts';
import { clampRepo, clamps, FINDS_IT, probe, RIGHT, TASK, WRONG, writesProbes } from '../kit/examined.ts';
import { folderWith } from '../kit/files.ts';
import { storyWith } from '../kit/story.ts';
import { button, open, region, textOf } from './kit.ts';

test('a tie offers the examiner, who is watched at work, and whose probe decides until it is marked wrong', async (context) => {
  const gate = join(folderWith(), 'gate');
  const examiner = standIn([{ say: 'Comparing them.' }, { waitFor: gate }, ...FINDS_IT]);
  const { user, repo, report } = storyWith({ wrong: WRONG, right: RIGHT, examiner }, { repo: clampRepo() });
  await report(['code', TASK, '--models', 'ext:wrong,ext:right', '--check', 'true']);
  const { page } = await open(context, user, repo);
  const verdict = region(page, 'Verdict');
  await page.getByRole('link', { name: 'Make clamp.sh' }).click();

  await textOf(verdict).toMatch(/A tie.*An examiner may settle it/s);
  await button(verdict, 'Examine').click();
  await page.getByLabel('Examiner', { exact: true }).fill('ext:examiner');
  expect(examiner.heard()).toEqual([]);
  await button(page, 'Start the examiner').click();
  await textOf(region(page, 'Lane examiner')).toContain('Comparing them.');
  writeFileSync(gate, '');

  await textOf(verdict).toMatch(/ext:right wins.*Rests on the examiner’s probes/s);
  await textOf(page.getByRole('row', { name: 'ext:examiner' })).toContain('$0.0100');
  await textOf(region(page, 'Probe')).toMatch(/negative.*-7 gives 0.*sh clamp\.sh -7.*Base, A\s+-7\s+B\s+0/s);
  await textOf(region(page, 'All probes')).toMatch(/example\s+passes on A, B\s+negative\s+passes on B\s+fails on A/);
  await button(region(page, 'Probe'), 'It is wrong').click();
  await textOf(verdict).toMatch(/A tie.*Rests on your answer/s);
});

test('the user chooses between behaviours, takes that back, and keeps a command of their own as a probe', async (context) => {
  const agents = {
    zero: clamps('-*) echo 0;; "") echo 0;;'),
    error: clamps('-*) echo 0;; "") echo error;;'),
    examiner: writesProbes({ empty: probe('""') }),
  };
  const { user, repo, report } = storyWith(agents, { repo: clampRepo() });
  await report(['code', TASK, '--models', 'ext:zero,ext:error', '--check', 'true', '--examiner', 'ext:examiner']);
  const { page } = await open(context, user, repo);
  const [verdict, probes, trying] = [region(page, 'Verdict'), region(page, 'All probes'), region(page, 'Try')];
  await page.getByRole('link', { name: 'Make clamp.sh' }).click();

  await textOf(region(page, 'Choice')).toMatch(/Which behaviour.*A\s+0.*B\s+error/s);
  await button(page, 'Choose B').click();
  await textOf(verdict).toContain('ext:error wins');
  await probes.getByText('empty').click();
  await button(probes, 'Take back your answer').click();
  await textOf(verdict).toContain('A tie');

  await trying.getByRole('textbox').fill('sh clamp.sh "" | grep 0');
  await page.keyboard.press('Enter');
  await textOf(trying).toMatch(/Base, B: exit status 1\s+\(no output\)\s+A: exit status 0\s+0/);
  await button(trying, 'Keep as a probe').click();
  await textOf(verdict).toContain('ext:zero wins');
});
