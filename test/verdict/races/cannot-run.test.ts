// When the check cannot run on the base either, the fault is the set-up's.
import { expect, test } from 'vitest';
import { writes } from '../../kit/agents.ts';
import type { Files } from '../../kit/files.ts';
import { needs } from '../../kit/needs.ts';
import { repoWith } from '../../kit/repo.ts';
import { storyWith } from '../../kit/story.ts';
import { puts, raceOf, worker } from '../../lanes/kit.ts';
import { race, type Setting } from '../kit.ts';
import { GREEN, NODE_TEST, PLAIN, RIGHT, suite } from '../leap-year.ts';

const FIX = { 'leap.js': RIGHT };
const needing = (line: string): Files => ({ ...GREEN, 'leap.test.js': `${line}\n${suite(PLAIN)}` });
const UNINSTALLED = needing("require('not-installed');");

test('a package that is not installed blames no lane, and the exit status is 1', async () => {
  const { chimera } = storyWith({ right: writes(FIX) }, { repo: repoWith(UNINSTALLED) });

  const { stdout, exitCode } = await chimera('code', '--models', 'ext:right', '--check', 'node --test', 'go');

  expect(exitCode).toBe(1);
  expect(stdout.replace(/\s+/g, ' ')).toMatch(/No verdict .*Cannot find module 'not-installed'"\. Install .*--recheck/);
  expect(stdout).toContain('unverified: the check cannot run');
});

test('the user is told while the lanes still work', async () => {
  const working = worker(puts('leap.js', RIGHT), ({ cancelled }) => cancelled);
  const client = await raceOf(repoWith(UNINSTALLED), { working }, NODE_TEST);
  const notice = new Promise((resolve) => client.listen(({ type, data }) => type === 'notice' && resolve(data)));

  await client.send({ type: 'send', text: 'go' });

  expect(await notice).toMatch(/^The check cannot run on the base\. .*not-installed/);
  expect(client.state.phase).toBe('running');
});

test.for<[string, Files, Setting]>([
  ['program', GREEN, { check: 'no-such-runner' }],
  ['ignored_file', needing("require('./dist/leap.js');"), NODE_TEST],
  ['ignored_file', { ...needing("require('./local');"), '.gitignore': 'local.js\n', 'local.js': '' }, NODE_TEST],
  ['variable', needing("throw new Error('DATABASE_URL is not set');"), NODE_TEST],
  ['setup', GREEN, { ...NODE_TEST, setup: 'exit 3' }],
  ['package', { 'leap.js': '', 'test_leap.py': 'import not_installed\n' }, { check: 'pytest -q' }],
])('a fault of the kind %s is no verdict', async ([kind, files, setting], context) => {
  if (kind === 'package') needs(context, 'pytest');

  const ruled = await race(files, [FIX], setting);

  expect(ruled).toMatchObject({ verdict: 'unverified', setupFault: { kind }, lanes: [{ fit: false, failure: null }] });
});

test('a file that the task asks for, or a package that a lane does without, is no fault of the set-up', async () => {
  const unwritten = await race(needing("require('./julian.js');"), [FIX], NODE_TEST);
  const mended = await race({ ...GREEN, 'leap.js': "require('not-installed');\n" }, [FIX], NODE_TEST);

  expect([unwritten.verdict, mended.verdict]).toEqual(['none_passed', 'winner']);
});
