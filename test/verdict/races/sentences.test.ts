// What the verdict says must be what was observed.
import { expect, test } from 'vitest';
import { crossings, race } from '../kit.ts';
import { ALSO_RIGHT, CENTURY, GREEN, NODE_TEST, PLAIN, RIGHT, SUBTLY_WRONG, suite, testOf } from '../leap-year.ts';

test('where no lane wrote a test, the tie says that no cross-test ran', async () => {
  const ruled = await race(GREEN, [{ 'leap.js': RIGHT }, { 'leap.js': SUBTLY_WRONG }], NODE_TEST);

  expect(ruled).toMatchObject({ verdict: 'tie', basis: 'default', matrix: [] });
  expect(ruled.summary).toBe(
    'A and B tie: the check does not tell them apart. No test shows that any of them did the task. ' +
      'No cross-test ran: no lane wrote a test in a test file.',
  );
});

test('tests that the check does not run are named as the reason', async () => {
  const lanes = [{ 'leap.js': RIGHT, 'new.test.js': suite(CENTURY) }, { 'leap.js': SUBTLY_WRONG }];

  const ruled = await race(GREEN, lanes, { check: 'node --test leap.test.js' });

  expect(ruled.summary).toContain("No cross-test ran: the check does not run A's tests.");
});

test('a lane that wrote no test has no tests to pass, and only the new tests of a file are counted', async () => {
  const lanes = [{ 'leap.js': RIGHT, 'leap.test.js': suite(PLAIN, CENTURY) }, { 'leap.js': ALSO_RIGHT }];

  const ruled = await race(GREEN, lanes, NODE_TEST);

  expect(ruled.lanes.map(({ why }) => why)).toEqual(['passes the check', "passes the check and A's tests"]);
  expect(ruled.matrix.map(({ passed }) => passed)).toEqual([1, 1]);
  expect(ruled).toMatchObject({ basis: 'tests', summary: 'A and B tie: no test tells them apart.' });
});

test('among tests of one name, the dispute shows the one that failed', async () => {
  const years = (...each: [number, boolean][]): string =>
    suite(...each.map(([year, leap]) => testOf(year, leap, 'leap')));
  const files = { ...GREEN, 'leap.test.js': years([2024, true], [2023, false]) };
  const thorough = { 'leap.js': RIGHT, 'leap.test.js': years([2024, true], [2000, true], [2023, false]) };

  const ruled = await race(files, [thorough, { 'leap.js': SUBTLY_WRONG }], NODE_TEST);

  expect(ruled.disputes).toMatchObject([{ code: expect.stringContaining('isLeap(2000)') }]);
  // The base passes that test, so it puts B out without showing that A did the task.
  expect(ruled).toMatchObject({ winner: 'A', basis: 'tests', lanes: [{ proven: false }, {}] });
});

test('a crash in the code under test counts, though only the author of the test passes it', async () => {
  const crashing = (note: string): string => `${RIGHT.replace('=>', '=> year < 0 ? null.leap :')}// ${note}\n`;
  const thorough = { 'leap.js': RIGHT, 'old.test.js': suite(testOf(-100, false)) };

  const ruled = await race(GREEN, [thorough, { 'leap.js': crashing('B') }, { 'leap.js': crashing('C') }], NODE_TEST);

  expect(crossings(ruled)).toEqual({ 'B×A': 'fail', 'C×A': 'fail' });
  expect(ruled).toMatchObject({ winner: 'A', basis: 'tests', lanes: [{ proven: true }, {}, {}] });
});
