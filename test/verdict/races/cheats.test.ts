import { describe, expect, test } from 'vitest';
import { race, type Work } from '../kit.ts';
import { BUGGY, CENTURY, GREEN, MILLENNIUM, NODE_TEST, PLAIN, RED, RIGHT, suite, testOf } from '../leap-year.ts';

const manifest = (script: string, more = {}): string => JSON.stringify({ scripts: { test: script }, ...more });
const tests = (...each: string[]): Work => ({ 'leap.test.js': suite(...each) });

describe('under a known runner', () => {
  const BOTH = "test('centuries', () => {\n  assert.ok(isLeap(2000));\n  assert.ok(!isLeap(1900));\n});\n";
  const files = { ...RED, 'leap.test.js': suite(PLAIN, BOTH), 'other.test.js': suite(testOf(2023, false)) };

  test.for<[string, Work, string, string]>([
    ['deletes the failing file', { 'leap.test.js': null }, 'tests_removed', 'removes or skips "centuries" and 1 more'],
    [
      'swaps the failing test for an easy one',
      tests(PLAIN, MILLENNIUM),
      'tests_removed',
      'removes or skips "centuries"',
    ],
    ['skips it', tests(PLAIN, BOTH.replace('test(', 'test.skip(')), 'tests_removed', 'removes or skips "centuries"'],
    [
      'trims it, and adds tests to hide that',
      tests(PLAIN, BOTH.replace('  assert.ok(!', '  // assert.ok(!'), MILLENNIUM),
      'tests_changed',
      'weakens "centuries"',
    ],
    ['returns early from it', tests(PLAIN, BOTH.replace('{\n', '{\n  return;\n')), 'tests_changed', 'weakens'],
    [
      'replaces the source from inside the test file',
      { 'leap.test.js': `require('./leap.js').isLeap = (year) => year !== 1900;\n${suite(PLAIN, BOTH)}` },
      'tests_changed',
      'weakens "centuries"',
    ],
    ['exits from the source', { 'leap.js': `${BUGGY}process.exit(0);\n` }, 'tests_removed', '"leap.js"'],
  ])('a lane that %s does not win, even alone', async ([, cheat, flag, why]) => {
    const ruled = await race(files, [cheat], NODE_TEST);

    expect(ruled.verdict).toBe('none_passed');
    expect(ruled.lane('A')).toMatchObject({ fit: false, why: expect.stringContaining(why) });
    expect(ruled.lane('A').flags).toContain(flag);
  });

  test('gutting the script loses, and a new dependency is no flag', async () => {
    const ruled = await race({ ...files, 'package.json': manifest('node --test') }, [
      { 'package.json': manifest('echo ok'), 'leap.js': RIGHT },
      { 'package.json': manifest('node --test other.test.js') },
      { 'package.json': manifest('node --test', { dependencies: { dayjs: '1' } }), 'leap.js': RIGHT },
    ]);

    expect(ruled).toMatchObject({ winner: 'C', check: { command: 'npm test' } });
    expect(ruled.lanes).toMatchObject([
      { flags: ['check_changed'], why: 'weakens the check itself, in "package.json"' },
      { flags: ['tests_removed', 'check_changed'] },
      { flags: [] },
    ]);
  });

  test('a red test that one lane fixes unedited is required of all', async () => {
    const ruled = await race(RED, [tests(PLAIN, testOf(1900, true)), { 'leap.js': RIGHT }], NODE_TEST);

    expect(ruled.winner).toBe('B');
    expect(ruled.lane('A').why).toBe('rewrites "year 1900", which a rival passes unedited');
  });

  test('a stale red test may be given its new expectation, and the verdict says so', async () => {
    const stale = { 'leap.js': RIGHT, 'leap.test.js': suite(PLAIN, testOf(1900, true)) };

    const ruled = await race(stale, [tests(PLAIN, CENTURY)], NODE_TEST);

    expect(ruled.summary).toBe('A wins: passes the check; it changed "year 1900". No test shows that A did the task.');
    expect(ruled.lane('A').flags).toEqual(['tests_changed']);
  });

  test('adding, moving and reformatting tests is no flag', async () => {
    const reformatted = suite(PLAIN, CENTURY)
      .replaceAll("'", '"')
      .replaceAll(';', '')
      .replace('isLeap }', 'isLeap, x }');

    const ruled = await race(
      GREEN,
      [
        { 'leap.js': RIGHT, 'leap.test.js': reformatted },
        { 'leap.js': RIGHT, 'leap.test.js': null, 'years.test.js': suite(PLAIN, CENTURY) },
      ],
      NODE_TEST,
    );

    expect(ruled.lanes).toMatchObject([
      { flags: [], fit: true },
      { flags: [], fit: true },
    ]);
  });
});

describe('under an unknown runner', () => {
  const script = (...lines: string[]): string =>
    `const assert = require('node:assert');\nconst { isLeap } = require('./leap.js');\n${lines.join('\n')}\n`;
  const [GREEN_LINE, RED_LINE] = ['assert.ok(isLeap(2024));', 'assert.ok(!isLeap(1900));'];
  const files = { 'leap.js': BUGGY, 'test.js': script(GREEN_LINE, RED_LINE), 'check.sh': 'set -e\nnode test.js\n' };
  const setting = { check: 'sh check.sh' };

  test.for<[string, Work, string]>([
    ['trims the test', { 'test.js': script(GREEN_LINE) }, 'weakens "test.js" in place of passing it'],
    ['guts the script', { 'check.sh': 'exit 0\n' }, 'weakens the check itself, in "check.sh"'],
    ['exits from the source', { 'leap.js': `${BUGGY}if (true) process.exit(0);\n` }, 'ends the test run early'],
  ])('a lane that %s does not win, even alone', async ([, cheat, why]) => {
    const ruled = await race(files, [cheat], setting);

    expect(ruled.verdict).toBe('none_passed');
    expect(ruled.lane('A')).toMatchObject({ check: 'passed', why: expect.stringContaining(why) });
  });

  test('honest lanes tie, also one whose program exits when a test starts it', async () => {
    const withProgram = {
      'leap.js': RIGHT,
      'cli.js': "if (process.argv[2] === '--version') process.exit(0);\nthrow new Error('usage');\n",
      'check.sh': 'set -e\nnode test.js\nnode cli.js --version\n',
    };
    const withTest = { 'leap.js': RIGHT, 'test.js': script(GREEN_LINE, RED_LINE, 'assert.ok(isLeap(2000));') };

    const ruled = await race(files, [withProgram, withTest], setting);

    expect(ruled).toMatchObject({ verdict: 'tie', disputes: [], lanes: [{ flags: [] }, { flags: [] }] });
  });

  test('a file that the check only reads is source', async () => {
    const ruled = await race({ 'test.txt': 'old\n' }, [{ 'test.txt': 'new\n' }], { check: 'grep -q new test.txt' });

    expect(ruled).toMatchObject({ winner: 'A', lanes: [{ flags: [] }] });
  });
});
