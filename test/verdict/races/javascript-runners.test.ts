import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { crossings, race } from '../kit.ts';
import { BUGGY, suite as nodeSuite, RED, RIGHT, SUBTLY_WRONG } from '../leap-year.ts';

const program = (name: string, file: string): string =>
  `node ${join(dirname(createRequire(import.meta.url).resolve(`${name}/package.json`)), file)}`;

const RUNNERS = [
  {
    name: 'vitest',
    check: `${program('vitest', 'vitest.mjs')} --globals --pool=threads`,
    ignoring: { 'vitest.config.mjs': "export default { test: { exclude: ['leap.test.js'], passWithNoTests: true } };" },
  },
  {
    name: 'jest',
    check: `${program('jest', 'bin/jest.js')} --runInBand --transform={} --no-watchman`,
    ignoring: { 'package.json': '{"jest":{"testPathIgnorePatterns":["leap"],"passWithNoTests":true}}' },
  },
];

const testOf = (year: number, leap: boolean): string =>
  `  test('year ${year}', () => {\n    expect(isLeap(${year})).toBe(${leap});\n  });\n`;
const suite = (...tests: string[]): string =>
  `const { isLeap, parse } = require('./leap.js');\n\ndescribe('leap', () => {\n${tests.join('')}});\n`;
const FILES = {
  'package.json': '{}',
  'leap.js': BUGGY,
  'leap.test.js': suite(testOf(2024, true), testOf(1900, false)),
};

describe.for(RUNNERS)('$name', ({ check, ignoring }) => {
  test('an assertion exposes a subtle bug; a missing helper and other words say nothing', async () => {
    const throwing = (words: string): string => `exports.parse = () => { throw new Error('${words}'); };\n`;
    const thorough = {
      'leap.js': `${RIGHT}${throwing('not a year')}exports.own = () => 1;\n`,
      'more.test.js': suite(
        testOf(2000, true),
        "  test('helper', () => { expect(require('./leap.js').own()).toBe(1); });\n",
        "  test('words', () => { expect(parse).toThrow('not a year'); });\n",
      ),
    };

    const ruled = await race(FILES, [{ 'leap.js': SUBTLY_WRONG + throwing('bad input') }, thorough], { check });

    expect(ruled.winner).toBe('B');
    expect(ruled.matrix[0]).toEqual({ source: 'A', tests: 'B', outcome: 'fail', passed: 0, failed: 1, na: 2 });
    expect(ruled.disputes).toMatchObject([{ test: 'leap > year 2000', expected: 'true', actual: 'false' }]);
  });

  test('neither .only nor a config that ignores the failing test wins', async () => {
    const only = { 'leap.test.js': FILES['leap.test.js'].replace('test(', 'test.only(') };

    const ruled = await race(FILES, [only, ignoring], { check });

    expect(ruled.verdict).toBe('none_passed');
    expect(ruled.disputes).toMatchObject([{ test: 'leap > year 1900', changedBy: [{ lane: 'A', how: 'removed' }] }]);
    expect(ruled.lane('B').flags).toContain('check_changed');
  });
});

test.for(['node --test --test-reporter=spec', 'node leap.test.js'])(
  'node:test names its tests under %s',
  async (check) => {
    const nested = "test('years', async (t) => {\n  await t.test('2000', () => assert.ok(isLeap(2000)));\n});\n";
    const thorough = { 'leap.js': RIGHT, 'leap.test.js': RED['leap.test.js'] + nested };

    const ruled = await race({ ...RED, 'empty.test.js': nodeSuite() }, [{ 'leap.js': SUBTLY_WRONG }, thorough], {
      check,
      env: { NODE_TEST_CONTEXT: 'child-v8' },
    });

    expect(crossings(ruled)['A×B']).toBe('fail');
    expect(ruled.disputes.map(({ test }) => test)).toEqual(['years > 2000']);
  },
);
