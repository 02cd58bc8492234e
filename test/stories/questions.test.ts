import { expect, test } from 'vitest';
import { writes } from '../kit/agents.ts';
import { repoWith } from '../kit/repo.ts';
import { storyWith } from '../kit/story.ts';

const testOf = (name: string): string =>
  `require('node:test')('${name}', () => require('node:assert').ok(require('./f.js').${name}));\n`;

test('a lane that removes a test lands only once the user calls that test outdated', async () => {
  const repo = repoWith({ 'f.js': 'exports.kept = exports.old = 1;\n', 'f.test.js': testOf('kept') + testOf('old') });
  const removes = writes({ 'f.js': 'exports.kept = 1;\n', 'f.test.js': testOf('kept') });
  const { chimera, report } = storyWith({ removes }, { repo });

  const { stdout } = await chimera('code', '--models', 'ext:removes', '--check', 'node --test', 'remove old');

  expect(stdout).toMatch(/Test in question \w+: old\n.*A removed or skipped it/);
  expect((await chimera('land', 'last')).exitCode).toBe(1);
  expect(await report(['verdict', 'last', '--wrong', 'old'])).toMatchObject({
    winner: 'A',
    basis: 'answer',
    lanes: [{ proven: false }],
  });
  expect((await chimera('land', 'last')).exitCode).toBe(0);
});

test('a win by default is called one, in the report and in the list of races', async () => {
  const { chimera } = storyWith({ idle: writes({ 'notes.md': 'later' }) });

  const { stdout } = await chimera('code', '--models', 'ext:idle', '--check', 'true', 'go');

  expect(stdout).toContain('Winner: A (ext:idle) by default\nNo test shows that A did the task.');
});
