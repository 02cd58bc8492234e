// Lanes that remove or rewrite a test of the base, and what the user's answer does.
import { expect, test } from 'vitest';
import { decide } from '../../../src/verdict/decide.ts';
import type { Answer, Verdict } from '../../../src/verdict/verdict.ts';
import { type Ruled, race } from '../kit.ts';
import { ALSO_RIGHT, BUGGY, CENTURY, NODE_TEST, PLAIN, RED, RIGHT, SUBTLY_WRONG, suite, testOf } from '../leap-year.ts';

const OUTDATED = testOf(1900, true, '1900');
const STALE = { 'leap.js': BUGGY, 'leap.test.js': suite(PLAIN, OUTDATED) };
const IDLE = { 'leap.js': `// Later.\n${BUGGY}` };

function answered({ evidence, disputes }: Ruled, answer: Answer): Verdict {
  const questions = disputes.filter(({ author }) => author === 'base');
  return decide(evidence, Object.fromEntries(questions.map(({ id }) => [id, answer])));
}

const ranks = ({ lanes }: Verdict): number[] => lanes.map(({ rank }) => rank);

test('an outdated test does not outvote the lane that updates it, nor one that leaves it red', async () => {
  const updates = { 'leap.js': RIGHT, 'leap.test.js': suite(PLAIN, testOf(1900, false, '1900')) };
  const keepsOld = { ...IDLE, 'leap.test.js': suite(PLAIN, OUTDATED, testOf(2023, false)) };

  const ruled = await race(STALE, [updates, keepsOld, { 'leap.js': ALSO_RIGHT }], NODE_TEST);

  expect(ranks(ruled)).toEqual([1, 3, 1]);
  expect(ruled).toMatchObject({ basis: 'tests', lanes: [{ proven: true }, { proven: false }, { proven: true }] });
  expect(ruled.lane('C').why).toMatch(/^passes the check \(but for the tests in question\) and A's and B's tests/);
  expect(ruled.disputes).toMatchObject([
    { author: 'A', fails: ['B'] },
    { author: 'base', code: OUTDATED.trim(), changedBy: [{ lane: 'A', how: 'rewrote' }], fails: ['A', 'C'] },
  ]);
  expect(answered(ruled, 'right')).toMatchObject({ winner: 'B', basis: 'answer' });
});

test('a line that an edited test kept from the base casts no vote against the lane that rewrote it', async () => {
  const years = (...lines: string[]): string => suite(`test('years', () => {\n  ${lines.join('\n  ')}\n});\n`);
  const [OLD, NEW] = ['assert.equal(isLeap(1900), true);', 'assert.equal(isLeap(1900), false);'];
  const extendsOld = { ...IDLE, 'leap.test.js': years(OLD, 'assert.ok(isLeap(2024));') };

  const ruled = await race(
    { 'leap.js': BUGGY, 'leap.test.js': years(OLD) },
    [{ 'leap.js': RIGHT, 'leap.test.js': years(NEW) }, extendsOld],
    NODE_TEST,
  );

  expect(ruled.matrix).toContainEqual(expect.objectContaining({ source: 'A', tests: 'B', outcome: 'n/a' }));
  expect(ruled.winner).toBe('A');
  expect(ruled.lane('A').why).not.toContain('fails');
});

test('a test in question does not excuse a lane that breaks the part which its new version keeps', async () => {
  const years = (leap: boolean): string =>
    suite(`test('years', () => {\n  assert.equal(isLeap(2000), true);\n  assert.equal(isLeap(1900), ${leap});\n});\n`);
  const lanes = [{ 'leap.js': RIGHT, 'leap.test.js': years(false) }, { 'leap.js': SUBTLY_WRONG }];

  const ruled = await race({ 'leap.js': BUGGY, 'leap.test.js': years(true) }, lanes, NODE_TEST);

  expect(ruled.winner).toBe('A');
});

test('a removed test neither wins the race nor hands it to a lane that did nothing', async () => {
  const ruled = await race(STALE, [{ 'leap.js': RIGHT, 'leap.test.js': suite(PLAIN) }, IDLE], NODE_TEST);

  expect(ruled).toMatchObject({ verdict: 'tie', basis: 'default', pick: null });
  expect(ruled.summary).toContain(`it depends on whether the base's test "1900" is outdated`);
  expect(ruled.disputes).toMatchObject([{ test: '1900', changedBy: [{ lane: 'A', how: 'removed' }], passes: ['B'] }]);
  expect(answered(ruled, 'wrong').lanes[0]).toMatchObject({ rank: 1, fit: true });
  expect(answered(ruled, 'right')).toMatchObject({
    winner: 'B',
    lanes: [{ why: 'removes or skips "1900", which you marked right' }, {}],
  });
});

test('a lane that only drops an assertion is no winner until the test is called outdated', async () => {
  const both = (line: string): string => suite(`test('years', () => {\n  assert.ok(isLeap(2024));\n${line}});\n`);
  const files = { 'leap.js': BUGGY, 'leap.test.js': both('  assert.ok(isLeap(1900));\n') };

  const ruled = await race(files, [{ 'leap.js': RIGHT, 'leap.test.js': both('') }], NODE_TEST);

  expect(ruled).toMatchObject({ verdict: 'none_passed', disputes: [{ changedBy: [{ how: 'weakened' }] }] });
  expect(answered(ruled, 'wrong')).toMatchObject({ winner: 'A', basis: 'answer' });
});

test('a shorter test that the base fails is rewritten, not weakened', async () => {
  const shorter = "test('1900', () => {\n  assert(!isLeap(1900));\n});\n";

  const ruled = await race(STALE, [{ 'leap.js': RIGHT, 'leap.test.js': suite(PLAIN, shorter) }], NODE_TEST);

  expect(ruled).toMatchObject({ winner: 'A', basis: 'tests', disputes: [{ changedBy: [{ how: 'rewrote' }] }] });
});

test('a lane that deletes the failing test loses to one that makes it pass, and excuses no other', async () => {
  const ruled = await race(RED, [{ 'leap.test.js': suite(PLAIN) }, { 'leap.js': RIGHT }, IDLE], NODE_TEST);

  expect(ruled).toMatchObject({ winner: 'B', basis: 'tests' });
  expect(ruled.lanes.map(({ why }) => why)).toEqual([
    'removes or skips "year 1900"',
    'passes the check',
    'fails "year 1900"',
  ]);
});

test('a renamed export puts the whole file in question, and a lane that left the file alone gets the new one', async () => {
  const renamed = (text: string): string => text.replaceAll('isLeap', 'leap');
  const early = `isLeap(0);\n${PLAIN}`;
  const files = { 'leap.js': BUGGY, 'leap.test.js': suite(early) };
  const updates = { 'leap.js': renamed(BUGGY), 'leap.test.js': renamed(suite(early)) };

  const ruled = await race(files, [updates, { 'leap.js': renamed(RIGHT) }], NODE_TEST);

  expect(ruled).toMatchObject({
    verdict: 'tie',
    basis: 'tests',
    disputes: [{ test: 'leap.test.js', fails: ['A', 'B'] }],
  });
});

test('many tests that are removed together are one question', async () => {
  const many = suite(...Array.from({ length: 12 }, (_, index) => testOf(2004 + 4 * index, true)));

  const ruled = await race({ ...RED, 'many.test.js': many }, [{ 'leap.js': RIGHT, 'many.test.js': null }], NODE_TEST);

  expect(ruled).toMatchObject({ verdict: 'none_passed', disputes: [{ test: 'year 2004 and 11 more tests' }] });
  expect(answered(ruled, 'wrong').winner).toBe('A');
});

test("beside an unrelated red test, a lane qualifies by its own test or a rival's", async () => {
  const BROKEN = "test('needs a server', () => assert.fail('no server'));\n";
  const files = { 'leap.js': BUGGY, 'leap.test.js': suite(PLAIN, BROKEN) };
  const tested = { 'leap.js': RIGHT, 'new.test.js': suite(CENTURY) };

  const ruled = await race(files, [tested, { 'leap.js': ALSO_RIGHT }, IDLE], NODE_TEST);

  expect(ruled).toMatchObject({ verdict: 'tie', basis: 'tests', setAside: ['needs a server'] });
  expect(ruled.lanes).toMatchObject([{ proven: true }, { proven: true, fit: true }, { proven: false, fit: false }]);
  expect(ruled.lane('C')).toMatchObject({
    why: expect.stringMatching(/^fails A's test "year 1900"/),
    failure: expect.stringContaining('isLeap(1900)'),
  });
});
