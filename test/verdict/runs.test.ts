// How often the check runs, and on which files.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withCheckSlot } from '../../src/verdict/run/check-queue.ts';
import { configOf } from '../kit/config.ts';
import { folderWith, read } from '../kit/files.ts';
import { contestIn, race } from './kit.ts';
import { ALSO_RIGHT, BUGGY, MILLENNIUM, PLAIN, RIGHT, suite } from './leap-year.ts';

const OTHER = "require('node:test')('other', () => {});\n";

test.for<[string, string, string[]]>([
  ['a file', 'a/one.test.js leap.test.js', ['a/one.test.js']],
  ['a folder', 'a leap.test.js', ['a/one.test.js']],
  ['a pattern', 'a/*.test.js leap.test.js', ['a/one.test.js']],
])('narrowing leaves something for %s that the command names', async ([, paths, kept]) => {
  const files = { 'leap.js': BUGGY, 'leap.test.js': suite(PLAIN), 'a/one.test.js': OTHER, 'a/two.test.js': OTHER };
  const log = join(folderWith(), 'log');
  const lanes = [{ 'leap.js': RIGHT, 'leap.test.js': suite(PLAIN, MILLENNIUM) }];

  await race(files, lanes, { check: `node --test ${paths}; s=$?; echo $s a/* >> ${log}; exit $s` });

  const runs = read(log).trim().split('\n');
  expect(runs.filter((run) => !run.startsWith('0 '))).toEqual([]);
  expect(runs.at(-1)).toContain(kept.join(' '));
  if (!paths.startsWith('a/one')) expect(runs.at(-1)).not.toContain('two');
});

test('a test that is red everywhere is not run a second time, once it has failed alone', async () => {
  const log = join(folderWith(), 'log');
  const files = { 'leap.js': BUGGY, 'leap.test.js': suite(PLAIN, "test('broken', () => assert.fail());\n") };
  const contest = await contestIn(files, {
    check: `echo run >> ${log}; node --test`,
    config: '[race]\ncheck_jobs = 1',
  });

  await contest.race({ 'leap.js': RIGHT }, { 'leap.js': ALSO_RIGHT });

  expect(read(log)).toBe('run\n'.repeat(3));
});

test('a check that asks to run alone has no other beside it', async () => {
  const { signal } = new AbortController();
  const config = configOf();
  let running = 0;
  const check = (alone: boolean): Promise<{ most: number; wasAlone: boolean }> =>
    withCheckSlot({ alone, signal, config }, async (wasAlone) => {
      const atStart = ++running;
      await new Promise(setImmediate);
      return { most: Math.max(atStart, running--), wasAlone: wasAlone() };
    });

  const [, first, , second] = await Promise.all([check(false), check(true), check(false), check(true), check(false)]);

  expect([first, second]).toEqual(Array(2).fill({ most: 1, wasAlone: true }));
});

test('a failure beside another check is believed only once it has happened alone', async () => {
  const lock = join(folderWith(), 'lock');
  const check = `mkdir ${lock} || exit 1; sleep 0.3; rmdir ${lock}`;

  const ruled = await race({ 'a.txt': '' }, [{ 'a.txt': 'A' }, { 'a.txt': 'B' }, { 'a.txt': 'C' }], { check });

  expect(ruled.base).toBe('passed');
  expect(ruled.lanes).toMatchObject(Array(3).fill({ check: 'passed', proven: false }));
});
