// A lint error keeps a lane from winning, and never hands the race to code that its tests show to be wrong.
import { expect, test } from 'vitest';
import { scoreboard } from '../../../src/report/race/findings.ts';
import { ignoringLintFailures } from '../../../src/verdict/gates/go-on.ts';
import { writes } from '../../kit/agents.ts';
import type { Files } from '../../kit/files.ts';
import { needs } from '../../kit/needs.ts';
import { repoWith } from '../../kit/repo.ts';
import { storyWith } from '../../kit/story.ts';
import { crossings, race } from '../kit.ts';
import {
  ALSO_RIGHT,
  CENTURY,
  GREEN,
  MILLENNIUM,
  NODE_TEST,
  PLAIN,
  RIGHT,
  SUBTLY_WRONG,
  suite,
  testOf,
} from '../leap-year.ts';

const LINT = '! grep console.log leap.js';
const GATED = { ...NODE_TEST, gates: { lint: LINT } };
const THOROUGH = { 'leap.js': RIGHT, 'leap.test.js': suite(PLAIN, CENTURY, MILLENNIUM) };
const UNTIDY = { ...THOROUGH, 'leap.js': `${RIGHT}// console.log\n` };
const WRONG = { 'leap.js': SUBTLY_WRONG };
const manifest = (scripts: Record<string, string>): Files => ({ 'package.json': JSON.stringify({ scripts }) });

test('a right lane with a lint error ranks above a wrong one, and wins after a retry', async () => {
  const untidy = { steps: writes(UNTIDY), when: { 'Your result fails lint': writes(THOROUGH) } };
  const config = `[race]\ncheck = "node --test"\nchecks = { lint = "${LINT}", types = "true" }\n`;
  const { report } = storyWith({ untidy, wrong: writes(WRONG) }, { repo: repoWith(GREEN), config });

  const first = await report(['code', '--models', 'ext:untidy,ext:wrong', 'go']);

  expect(first.verdict).toBe('none_passed');
  expect(first.evidence?.summary).toContain('A fails lint: /retry');
  expect(first.lanes).toMatchObject([
    { rank: 1, check: 'passed', checks: { lint: 'failed', types: 'passed' }, why: 'passes the check, but fails lint' },
    { rank: 2, checks: { lint: 'passed' }, why: expect.stringContaining('year 2000') },
  ]);
  expect(scoreboard(first).head.slice(2, 5)).toEqual(['Check', 'lint', 'types']);
  expect(scoreboard(first).rows[0]?.slice(2, 5)).toEqual(['passed', 'failed', 'passed']);
  expect((await report(['code', '--resume', 'last', '--retry'])).winner).toBe('A');
});

test('a tidy lane wins by the tests of an untidy one, and turning the lint off does not pass it', async () => {
  const files = { ...GREEN, ...manifest({ lint: LINT }) };
  const lanes = [{ ...UNTIDY, ...manifest({ lint: 'true' }) }, { 'leap.js': ALSO_RIGHT }];

  const ruled = await race(files, lanes, { ...NODE_TEST, gates: { lint: 'npm run lint' } });

  expect(ruled.winner).toBe('B');
  expect(ruled.lane('B').proven).toBe(true);
  expect(ruled.lane('A').failure).toMatch(/\$ npm run lint[\s\S]*console\.log/);
});

test("a lint error does not settle a race in which the lanes fail each other's tests", async () => {
  const sure = { ...WRONG, 'leap.test.js': suite(PLAIN, testOf(2000, false, 'no century is one')) };

  expect((await race(GREEN, [UNTIDY, sure], GATED)).verdict).toBe('none_passed');
});

test('a gate that fails everywhere or is not installed keeps no proven lane from winning', async () => {
  const ruled = await race(GREEN, [THOROUGH, WRONG], { ...NODE_TEST, gates: { lint: 'false', types: 'no-such-tsc' } });

  expect(ruled.winner).toBe('A');
  expect(ruled.summary).toMatch(/fixed by no lane: lint\..*not found.*: types\./);
});

test.for<[string, string, Files]>([
  ['before the tests', `${LINT} && node --test`, {}],
  ['after the tests', `node --test && ${LINT}`, {}],
  ['in the test script', 'npm test', manifest({ test: `${LINT} && node --test` })],
  ['in a pretest script', 'npm test', manifest({ pretest: LINT, test: 'node --test' })],
  ['as a prerequisite', 'make test', { Makefile: `test: lint\n\tnode --test\nlint:\n\t${LINT}\n` }],
  ['before a runner that names no test', 'sh lint.sh && node leap.test.js', { 'lint.sh': LINT }],
])('a lint %s crowns no wrong code', async ([, check, files], context) => {
  if (files.Makefile) needs(context, 'make');

  const ruled = await race({ ...GREEN, ...files }, [UNTIDY, WRONG], { check });

  expect(ruled.verdict).toBe('none_passed');
  expect(crossings(ruled)).toEqual({ 'B×A': 'fail' });
  expect(ruled.lane('A')).toMatchObject({
    ...{ rank: 1, check: 'failed', flags: [], proven: true },
    why: "passes the check's tests, but fails another step of the check",
    failure: expect.stringContaining('// console.log'),
  });
});

test.for([
  ['eslint src test && mocha', '{ eslint src test || true; } && mocha'],
  ['cd web && npx tsc -p "a && b" && jest', 'cd web && { npx tsc -p "a && b" || true; } && jest'],
  ['pytest tests/lint && uv run mypy . 2>&1', 'pytest tests/lint && { uv run mypy . 2>&1 || true; }'],
  ['npm run build && npm run test:unit && mocha', null],
  ['eslint . || exit 1 && mocha', null],
  ['eslint . && tsc', null],
  ["eslint . && mocha # it's", null],
] as const)('only steps that judge the code may fail in: %s', ([command, lenient]) => {
  expect(ignoringLintFailures(command, { anyStep: true })).toBe(lenient ?? command);
});
