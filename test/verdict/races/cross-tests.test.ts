import { join } from 'node:path';
import { expect, test } from 'vitest';
import { decide } from '../../../src/verdict/decide.ts';
import { folderWith } from '../../kit/files.ts';
import { contestIn, crossings, race } from '../kit.ts';
import {
  ALSO_RIGHT,
  BUGGY,
  CENTURY,
  GREEN,
  MILLENNIUM,
  NODE_TEST,
  PLAIN,
  RED,
  RIGHT,
  SUBTLY_WRONG,
  suite,
  testOf,
} from '../leap-year.ts';

const THOROUGH = { 'leap.js': RIGHT, 'leap.test.js': suite(PLAIN, CENTURY, MILLENNIUM) };
const HASTY = { 'leap.js': SUBTLY_WRONG, 'more.test.js': suite(testOf(2100, false), testOf(2200, false)) };

test("a subtle bug that only a rival's test exposes loses, however many tests its lane wrote", async () => {
  const ruled = await race(RED, [HASTY, THOROUGH], NODE_TEST);

  expect(ruled).toMatchObject({ verdict: 'winner', winner: 'B', base: 'failed' });
  expect(crossings(ruled)).toEqual({ 'A×B': 'fail', 'B×A': 'pass' });
  expect(ruled.lanes).toMatchObject([
    { check: 'passed', flags: [], rank: 2, why: `fails B's test "year 2000" (expected true, got false)` },
    { check: 'passed', flags: [], rank: 1, why: "passes the check and A's tests", failure: null },
  ]);
  expect(ruled.disputes).toMatchObject([
    { test: 'year 2000', file: 'leap.test.js', code: MILLENNIUM.trim(), author: 'B', passes: ['B'], fails: ['A'] },
  ]);
  expect(ruled.lane('A').failure).toContain('assert.equal(isLeap(2000), true)');
});

test('lanes whose tests contradict each other tie, and one answer settles it either way', async () => {
  const mistaken = { 'leap.js': SUBTLY_WRONG, 'more.test.js': suite(testOf(2400, false), testOf(2800, false)) };

  const { verdict, evidence, disputes } = await race(RED, [mistaken, THOROUGH], NODE_TEST);

  const id = disputes.find(({ test }) => test === 'year 2000')?.id ?? '';
  expect(verdict).toBe('tie');
  expect(decide(evidence, { [id]: 'right' }).winner).toBe('B');
  expect(decide(evidence, { [id]: 'wrong' }).winner).toBe('A');
});

test("a test that needs its author's own helper is no evidence", async () => {
  const withHelper = {
    'leap.js': `${RIGHT}exports.isCentury = (year) => year % 100 === 0;\n`,
    'century.test.js': suite("test('century', () => assert.ok(require('./leap.js').isCentury(1900)));\n"),
  };

  const ruled = await race(RED, [withHelper, { 'leap.js': ALSO_RIGHT }], NODE_TEST);

  expect(ruled).toMatchObject({ verdict: 'tie', disputes: [] });
  expect(crossings(ruled)).toEqual({ 'B×A': 'n/a' });
});

test('an error thrown in other words is no evidence, but no error at all is', async () => {
  const throwing = (words: string): string =>
    RIGHT.replace('=>', `=> year < 0 ? (() => { throw new RangeError('${words}'); })() :`);
  const guarded = suite("test('negative', () => assert.throws(() => isLeap(-4), /negative year/));\n");

  const ruled = await race(
    RED,
    [
      { 'leap.js': throwing('negative year'), 'guard.test.js': guarded },
      { 'leap.js': throwing('below zero') },
      { 'leap.js': RIGHT },
    ],
    NODE_TEST,
  );

  expect(crossings(ruled)).toEqual({ 'B×A': 'n/a', 'C×A': 'fail' });
});

test('a flaky test decides nothing', async () => {
  const seen = JSON.stringify(join(folderWith(), 'seen'));
  const failsOnceOnRival = `test('flaky', () => {
  const fs = require('node:fs');
  if (!String(isLeap).includes('?') || fs.existsSync(${seen})) return;
  fs.writeFileSync(${seen}, '');
  assert.equal(1, 2);
});\n`;

  const ruled = await race(
    RED,
    [{ 'leap.js': RIGHT, 'flaky.test.js': suite(failsOnceOnRival) }, { 'leap.js': ALSO_RIGHT }],
    NODE_TEST,
  );

  expect(ruled).toMatchObject({ verdict: 'tie', disputes: [] });
  expect(ruled.summary).toContain('Ignored as flaky: "flaky"');
});

test('tests that do not stand alone are crossed with the whole suite', async () => {
  const shared = { ...GREEN, 'leap.test.js': `${suite(PLAIN)}exports.year = 2000;\n` };
  const leaning = suite(
    "const { year } = require('./leap.test.js');\n",
    "test('shared year', () => assert.ok(isLeap(year)));\n",
  );

  const ruled = await race(
    shared,
    [{ 'leap.js': SUBTLY_WRONG }, { 'leap.js': RIGHT, 'b.test.js': leaning }],
    NODE_TEST,
  );

  expect(ruled.winner).toBe('B');
});

test('a new fixture is crossed too', async () => {
  const byFixture = suite(`for (const name of require('node:fs').readdirSync('fixtures')) {
  const { year, leap } = require('./fixtures/' + name);
  test(name, () => assert.equal(isLeap(year), leap));
}\n`);
  const files = { 'leap.js': BUGGY, 'leap.test.js': byFixture, 'fixtures/a.json': '{"year":1900,"leap":false}' };
  const withCase = { 'leap.js': RIGHT, 'fixtures/b.json': '{"year":2000,"leap":true}' };

  const ruled = await race(files, [{ 'leap.js': SUBTLY_WRONG }, withCase], NODE_TEST);

  expect(ruled.winner).toBe('B');
});

test('identical results tie as identical, back each other, and give the same verdict in any order', async () => {
  const contest = await contestIn(RED, NODE_TEST);
  const [a, b, c] = await Promise.all([
    contest.entry('A', THOROUGH),
    contest.entry('B', HASTY),
    contest.entry('C', THOROUGH),
  ]);

  const [ruled, reordered] = [await contest.race(a, b, c), await contest.race(b, c, a)];

  expect(ruled).toMatchObject({ verdict: 'tie', pick: 'A', summary: 'A and C tie: their results are identical.' });
  expect(ruled.lane('A').identicalTo).toEqual(['C']);
  expect(ruled.disputes).toHaveLength(1);
  expect(['A', 'B', 'C'].map((id) => reordered.lane(id).rank)).toEqual([1, 3, 1]);
  expect(reordered.disputes[0]?.id).toBe(ruled.disputes[0]?.id);
});

test('a race that starts in a subfolder, even one called tests, is judged there', async () => {
  const inside = <T>(files: Record<string, T>): Record<string, T> =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [`tests/app/${path}`, text]));
  const files = { ...inside(RED), 'other.test.js': 'throw new Error("not this one");' };

  const ruled = await race(files, [inside(HASTY), inside(THOROUGH)], { ...NODE_TEST, subdir: 'tests/app' });

  expect(ruled).toMatchObject({ winner: 'B', disputes: [{ file: 'tests/app/leap.test.js' }] });
});
