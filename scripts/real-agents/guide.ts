import assert from 'node:assert/strict';
import { followGuide, GUIDE_STEPS, GUIDE_WORDS, linkedInstall } from '../../test/kit/guide.ts';
import type { Prompt } from '../../test/kit/model/wire.ts';
import { type Step, startModel } from '../../test/kit/model-server.ts';
import type { Scenario } from './scenario.ts';
import { pointAgentsAt } from './settings.ts';

/** Claude Code changes only a file that it has read. */
const READS = ['range.js', 'range.test.js'].map((path) => ({ read: { path } }));

/** The guide's task has no tag, so the model goes by its words and by who asks. */
function stepFor({ turns, model, tools }: Prompt): Step {
  if (tools.length === 0) return { say: 'A title' };
  const askedAt = (words: string): number =>
    turns.findIndex(({ role, text }) => role === 'user' && text.includes(words));
  const [from, steps]: [number, Step[]] =
    askedAt(GUIDE_WORDS.examiner) >= 0
      ? [0, GUIDE_STEPS.examiner]
      : askedAt(GUIDE_WORDS.comment) >= 0
        ? [askedAt(GUIDE_WORDS.comment), GUIDE_STEPS.comment]
        : [0, model.includes('claude') ? [...READS, ...GUIDE_STEPS.claude] : GUIDE_STEPS.codex];
  const calls = turns.slice(from).filter(({ role, callIds }) => role === 'assistant' && callIds?.length);
  return steps[calls.length] ?? { say: 'done' };
}

export const guide: Scenario = {
  name: 'guide: claude and codex race, tie, are examined and commented on, and end in a pull request',
  async run() {
    const model = await startModel({ '*': stepFor });
    pointAgentsAt(model);
    const pulls = await followGuide(linkedInstall(), process.env).finally(model.close);
    assert.equal(pulls.length, 1);
  },
};
