import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../../kit/files.ts';
import { contestIn, race, type Work } from '../kit.ts';
import {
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

const BROKEN = "test('needs a server', () => assert.fail('no server'));\n";

test('a lane that crashed or changed nothing does not win', async () => {
  const contest = await contestIn(GREEN, NODE_TEST);
  const crashed = { ...(await contest.entry('A', { 'leap.js': RIGHT })), completed: false };

  const ruled = await contest.race(crashed, {});

  expect(ruled.verdict).toBe('none_passed');
  expect(ruled.lanes).toMatchObject([
    { check: 'passed', why: 'did not finish its turn', fit: false },
    { check: 'passed', why: 'changed nothing', flags: ['no_change'], fit: false },
  ]);
});

test('a test that is red everywhere is set aside; a lane must fix another and break none', async () => {
  const files = { 'leap.js': BUGGY, 'leap.test.js': suite(PLAIN, CENTURY, BROKEN) };
  const breaksGreen = { 'leap.js': 'exports.isLeap = () => false;\n' };

  const ruled = await race(files, [{ 'leap.js': RIGHT }, breaksGreen, { 'notes.md': 'later' }], NODE_TEST);

  expect(ruled).toMatchObject({ winner: 'A', setAside: ['needs a server'] });
  expect(ruled.lanes.map(({ why }) => why)).toEqual([
    'passes the check (but for the tests set aside)',
    'fails "year 2024"',
    'fails "year 1900"',
  ]);
  expect(ruled.lane('C').failure).toMatch(/FAILED leap.test.js year 1900\nexpected: false\nactual: +true\n/);
});

test('a test that is set aside does not hide that green ones stopped running', async () => {
  const generated =
    "for (const year of require('./leap.js').YEARS) test('leap ' + year, () => assert.ok(isLeap(year)));\n";
  const withYears = (code: string, years: string): Work => ({ 'leap.js': `${code}exports.YEARS = [${years}];\n` });
  const files = { 'leap.js': `${BUGGY}exports.YEARS = [2000];\n`, 'leap.test.js': suite(generated, CENTURY, BROKEN) };

  const ruled = await race(files, [withYears(SUBTLY_WRONG, ''), withYears(RIGHT, '2000')], NODE_TEST);

  expect(ruled.winner).toBe('B');
});

test('when no lane fixes any red test, none passed', async () => {
  const ruled = await race(RED, [{ 'leap.js': `// Later.\n${BUGGY}` }], NODE_TEST);

  expect(ruled).toMatchObject({ verdict: 'none_passed', setAside: ['year 1900'] });
  expect(ruled.lane('A').why).toMatch(/^still fails "year 1900", as the base does, and no new test shows/);
});

test('a test file that did not load on the base is fixed by the lane that makes it load', async () => {
  const ruled = await race(
    { 'leap.test.js': suite(PLAIN, CENTURY) },
    [{ 'leap.js': RIGHT }, { 'leap.js': BUGGY, 'leap.test.js': suite(PLAIN) }],
    NODE_TEST,
  );

  expect(ruled.winner).toBe('A');
  expect(ruled.lane('B').why).toBe('removes or skips "year 1900"');
});

test('a check that fails once and then passes has passed', async () => {
  const seen = join(folderWith(), 'seen');
  const check = `test -f new.txt || exit 0; test -f ${seen} || { touch ${seen}; exit 1; }`;

  const ruled = await race({ 'old.txt': '' }, [{ 'new.txt': '' }], { check });

  expect(ruled.summary).toBe('A wins: passes the check on a second try. No test shows that A did the task.');
});

test('a project with no tests is unverified, until a lane writes one', async () => {
  const contest = await contestIn({ 'leap.js': BUGGY }, NODE_TEST);

  const untested = await contest.race({ 'leap.js': RIGHT }, {});
  const tested = await contest.race({ 'leap.js': RIGHT }, { 'leap.js': RIGHT, 'leap.test.js': suite(CENTURY) });

  expect(untested).toMatchObject({ verdict: 'unverified', winner: null, base: 'abstained' });
  expect(untested.lanes).toMatchObject([
    { check: 'abstained', rank: 1, fit: true },
    { rank: 2, why: 'changed nothing' },
  ]);
  expect(tested.winner).toBe('B');
  expect(tested.lane('A').why).toBe('the check ran no test');
});

test('with no check the verdict is unverified, and a removed test is still flagged', async () => {
  const ruled = await race(RED, [{ 'leap.js': RIGHT }, { 'leap.test.js': null }], { check: false });

  expect(ruled.verdict).toBe('unverified');
  expect(ruled.lanes).toMatchObject([
    { check: 'none', flags: [], rank: 1 },
    { flags: ['tests_removed'], rank: 2 },
  ]);
});

test('hidden tests outrank a wrong cross-test, and reach neither a retry nor the store', async () => {
  const hidden = { 'secret.test.js': suite(testOf(2400, true, 'secret year')) };
  const mistaken = { 'leap.js': SUBTLY_WRONG, 'more.test.js': suite(testOf(2000, false)) };
  const contest = await contestIn(RED, { ...NODE_TEST, hidden });

  const ruled = await contest.race(mistaken, { 'leap.js': RIGHT });

  expect(ruled.summary).toBe(
    'B wins: passes the check and the hidden tests. No cross-test ran: B was the only lane left.',
  );
  expect(JSON.stringify({ ...ruled, evidence: null })).not.toMatch(/secret|2400/);
  expect(ruled.evidence.lanes[0]?.hidden).toEqual({
    state: 'failed',
    passed: ['leap.test.js::year 2024', 'leap.test.js::year 1900'],
    failed: ['secret.test.js::secret year'],
    setAside: [],
  });
  const stored = await contest.project.store.git(['cat-file', '--batch-all-objects', '--batch']);
  expect(stored.toString()).not.toContain('secret year');
});

test('hidden tests judge a project that has no others', async () => {
  const hidden = { 'leap.test.js': suite(CENTURY, MILLENNIUM) };

  const ruled = await race({ 'leap.js': BUGGY }, [{ 'leap.js': SUBTLY_WRONG }, { 'leap.js': RIGHT }], {
    ...NODE_TEST,
    hidden,
  });

  expect(ruled).toMatchObject({ winner: 'B', basis: 'hidden_tests' });
  expect(ruled.lane('B')).toMatchObject({ why: 'passes the hidden tests', proven: true });
});

test('hidden tests that the check does not pick up are not called passed', async () => {
  const setting = { check: 'node --test leap.test.js', hidden: { 'secret.test.js': suite(MILLENNIUM) } };

  const ruled = await race(RED, [{ 'leap.js': SUBTLY_WRONG }], setting);

  expect(ruled.summary).toBe('A wins: passes the check. The check ran none of the hidden tests.');
});
