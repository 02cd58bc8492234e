// What users have stored must open in every later release. These fixtures are never edited; a new format adds one.
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { packageRoot } from '#root';
import { contentsOf, read } from '../kit/files.ts';
import { startModel } from '../kit/model-server.ts';
import { git, repoWith } from '../kit/repo.ts';
import { type Story, storyWith } from '../kit/story.ts';

const FIXTURES = join(packageRoot, 'fixtures', 'cohorts');
const PYTHON_ID = '20260714-093012-7c1e';

function addPythonCohort({ user }: Story): string {
  cpSync(join(FIXTURES, 'python'), join(user.home, '.chimera', 'cohorts'), { recursive: true });
  return join(user.home, '.chimera', 'cohorts', PYTHON_ID);
}

test('a cohort of the Python multiplexer lists, shows and diffs, and is left as it was', async () => {
  const story = storyWith({});
  const dir = addPythonCohort(story);
  const before = contentsOf(dir);

  expect((await story.chimera('cohorts')).stdout).toMatch(/7c1e .*\$0.0475 +ext:claude, glm-5.2/);
  expect((await story.report(['cohorts', 'show', '202607'])).lanes).toMatchObject([
    {
      reason: 'completed',
      cost_usd: 0.0412,
      steps: 2,
      tokens_cached: null,
      files: ['greet.py'],
      answer: 'Added greet.py with a typed greet(name).',
    },
    { cost_usd: 0.006318, tokens_in: 9412, turns: 1, elapsed_s: 8.934, files: ['greet.py'] },
  ]);
  expect((await story.chimera('diff', 'last', 'B')).stdout).toBe(read(dir, 'lane-B.diff').trimEnd());
  expect(await story.chimera('code', '--resume', '7c1e', 'more')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('4f2a9c1d'),
  });
  expect(contentsOf(dir)).toEqual(before);
});

test('a cohort of the Python multiplexer resumes with its work, history and totals', async () => {
  const model = await startModel({ '*': [{ say: 'Still here.' }] });
  onTestFinished(model.close);
  const story = storyWith({ claude: [{ shell: 'cp greet.py copy.py' }] }, { env: model.env });
  const dir = addPythonCohort(story);
  writeFileSync(
    join(dir, 'manifest.json'),
    read(dir, 'manifest.json').replace(/4f2a9c1d\w+/g, git(story.repo, 'rev-parse', 'HEAD')),
  );

  const { id, lanes } = await story.report(['code', '--resume', 'last', 'more']);

  expect(id).toBe(PYTHON_ID);
  expect(lanes).toMatchObject([
    { turns: 2, cost_usd: expect.closeTo(0.0512), files: ['copy.py', 'greet.py'] },
    { turns: 2, steps: 4, answer: 'Still here.', files: ['greet.py'] },
  ]);
  expect(JSON.stringify(model.requests[0]?.body)).toContain('Written to greet.py');
  expect(read(dir, 'lane-B.transcript.txt').match(/^› .*/gm)).toEqual([
    '› create greet.py with a greet(name) function',
    '› more',
  ]);
  expect((await story.report(['cohorts', 'show', 'last'])).lanes).toEqual(lanes);
});

test('a cohort of format 1, with its store, lists, shows, diffs, lands and resumes', async () => {
  const model = await startModel({ '*': [{ say: 'Still here.' }] });
  onTestFinished(model.close);
  const repo = repoWith({
    'half.js': 'module.exports = () => 0;\n',
    'zero.test.js': "require('node:test')('zero', () => require('node:assert').equal(require('./half.js')(0), 0));\n",
  });
  const { chimera, report, user } = storyWith({ up: [{ shell: 'cp half.js copy.js' }] }, { repo, env: model.env });
  cpSync(join(FIXTURES, 'format-1'), join(user.home, '.chimera'), { recursive: true });

  expect((await chimera('cohorts')).stdout).toMatch(/98e0 .*\$0.0150 +ext:up, glm-5.2/);
  expect(await report(['cohorts', 'show', 'last'])).toMatchObject({
    task: 'halve a number',
    winner: 'B',
    landed: ['B'],
    lanes: [
      { rank: 2, cost_usd: 0.01, steps: 3, why: expect.stringContaining('"rounds down" (expected 1, got 2)') },
      { rank: 1, tokens_out: 150, answer: 'Halved, rounding down.', files: ['down.test.js', 'half.js'] },
    ],
  });
  expect((await chimera('diff', 'last', 'A', 'B')).stdout).toMatch(/^-.*Math.ceil.*\n\+.*Math.floor/m);

  await chimera('land', 'last');
  expect(read(repo, 'half.js')).toBe('module.exports = (n) => Math.floor(n / 2);\n');

  expect((await report(['code', '--resume', 'last', '--no-check', 'more'])).lanes).toMatchObject([
    { turns: 2, cost_usd: 0.02, files: ['copy.js', 'half.js', 'up.test.js'] },
    { turns: 2, steps: 4, answer: 'Still here.', files: ['down.test.js', 'half.js'] },
  ]);
  expect(JSON.stringify(model.requests[0]?.body)).toContain('Halved, rounding down.');
});
