import { expect, test } from 'vitest';
import { agentsConfig } from '../kit/agents.ts';
import { followGuide, GUIDE_STEPS, GUIDE_WORDS, linkedInstall } from '../kit/guide.ts';
import { needs } from '../kit/needs.ts';
import { newUser } from '../kit/user.ts';

test('the guide leads from a bug to a pull request, and shows what the screen does', async (context) => {
  needs(context, 'gh');
  const config = agentsConfig({
    claude: { steps: GUIDE_STEPS.claude, when: { [GUIDE_WORDS.examiner]: GUIDE_STEPS.examiner } },
    codex: { steps: GUIDE_STEPS.codex, when: { [GUIDE_WORDS.comment]: GUIDE_STEPS.comment } },
  });

  const pulls = await followGuide(linkedInstall(), newUser({ config, programs: ['gh'] }).env);

  expect(pulls).toMatchObject([
    { title: expect.stringContaining('A suffix range'), body: expect.stringContaining('probe') },
  ]);
});
