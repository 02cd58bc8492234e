import assert from 'node:assert/strict';
import type { Report } from '../../src/lanes/results/report.ts';
import { contentsOf } from '../../test/kit/files.ts';
import { repoWith } from '../../test/kit/repo.ts';
import { expectFigures } from './figures.ts';
import { AGENTS, expectNothingLeft, report, type Scenario } from './scenario.ts';

const MODELS = [...AGENTS.map((name) => `ext:${name}`), 'glm-5.2'];

/** The copy shows that the lane ran a command. */
function expectWorkOf({ lanes }: Report, turns: string[]): void {
  const files = turns.flatMap((name) => [`${name}.copy`, `${name}.txt`]);
  assert.deepEqual(
    lanes.map(({ label, reason, error, answer, files }) => ({ label, reason, error, answer, files })),
    MODELS.map((label) => ({ label, reason: 'completed', error: null, answer: `${turns.at(-1)} done`, files })),
  );
}

export const sevenLanes: Scenario = {
  name: 'race: seven lanes write a file and run a command, then take a second turn after a restart',
  async run() {
    const repo = repoWith();
    const before = contentsOf(repo);

    const first = await report(repo, '--models', MODELS.join(), '[mock:first] Write the first file.');
    expectWorkOf(first, ['first']);
    await expectNothingLeft();
    const second = await report(repo, '--resume', first.id, '[mock:second] Write the second file.');

    expectWorkOf(second, ['first', 'second']);
    assert.deepEqual(contentsOf(repo), before);
    console.table(second.lanes, ['label', 'agent_version', 'turns', 'steps', 'cost_usd', 'tokens_in', 'tokens_out']);
    await expectFigures(repo, second);
  },
};
