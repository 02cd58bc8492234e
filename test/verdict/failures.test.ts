// Each test in these projects is named for how it must be read: `fail` counts against a rival, and `error` does not.
import { expect, test } from 'vitest';
import type { CheckRun } from '../../src/verdict/run/check-run.ts';
import { needs } from '../kit/needs.ts';
import { MODULES, outcomes, runOnce } from './run-once.ts';

function expectAsNamed(run: CheckRun, count: number): void {
  const read = outcomes(run);
  const named = Object.keys(read).map((title) => [title, /pass|fail|error|skip/.exec(title.toLowerCase())?.[0]]);
  expect(read).toEqual(Object.fromEntries(named));
  expect(named, run.output).toHaveLength(count);
}

const LIBRARY = `exports.one = () => 1;
exports.typo = (list) => list.psuh(1);
exports.deep = (options) => options.size;
exports.parse = () => { throw new RangeError('bad input'); };
`;
const JAVASCRIPT_TESTS = {
  'pass: right value': 'assert.equal(lib.one(), 1)',
  'fail: wrong value': 'assert.equal(lib.one(), 2)',
  'fail: the source throws': 'lib.parse()',
  'fail: the source calls what is not there': 'lib.typo([])',
  'fail: the source reads from undefined': 'lib.deep()',
  'fail: nothing is thrown': 'assert.throws(lib.one)',
  'error: a function of its own': 'lib.own()',
  'error: a constant of its own': 'assert.strictEqual(lib.LIMIT, 9)',
  'error: a module of its own': "require('./own.js')",
  'error: a message of its own': "try { lib.parse(); } catch (e) { assert.strictEqual(e.message, 'not a year'); }",
  'error: words of its own': 'assert.throws(lib.parse, /not a year/)',
};

test.for([
  ['node:test', 'node --test', "const it = require('node:test');"],
  ['jest', 'jest --runInBand --transform={} --no-watchman', ''],
  ['vitest', 'vitest --globals --pool=threads', ''],
  ['mocha', 'mocha lib.test.js', ''],
  ['bun', 'bun test', "const { it } = require('bun:test');"],
  [
    'ava',
    `ln -s ${MODULES} node_modules && ava`,
    "const it = (name, body) => require('ava')(name, (t) => { body(); t.pass(); });",
  ],
] as const)('%s: a crash is a failure, and a missing name is not', async ([, check, head]) => {
  const tests = Object.entries(JAVASCRIPT_TESTS).map(([name, code]) => `it('${name}', () => { ${code}; });\n`);
  const file = `${head}\nconst assert = require('node:assert');\nconst lib = require('./lib.js');\n${tests.join('')}`;

  expectAsNamed(await runOnce({ 'package.json': '{}', 'lib.js': LIBRARY, 'lib.test.js': file }, check), tests.length);
});

const PYTHON_LIBRARY = `def nothing(): pass
def divide(): return 1 / 0
def typo(): return Box().sise
def parse(): raise ValueError("bad input")
def wrapped(**options): return nothing(**options)
class Box: pass
`;
const PYTHON_TESTS = {
  pass_right_value: 'assert lib.nothing() is None',
  fail_wrong_value: 'assert lib.nothing() == 1',
  fail_source_raises: 'lib.divide()',
  fail_source_lacks_a_name: 'lib.typo()',
  fail_none_is_returned: 'lib.nothing().size',
  error_own_function: 'lib.own()',
  error_own_method: 'lib.Box().own()',
  error_own_import: 'from lib import own',
  error_own_keyword: 'lib.wrapped(strict=True)',
  error_own_argument: 'lib.nothing(1)',
  error_own_name_is_mocked: 'mock.patch("lib.own").start()',
};

test('pytest: a crash and pytest.fail are failures, and a missing name is not', async (context) => {
  needs(context, 'pytest');
  const tests = Object.entries(PYTHON_TESTS).map(([name, code]) => `def test_${name}():\n    ${code}\n`);
  const file = `import lib, pytest
from unittest import mock
${tests.join('')}
@pytest.fixture
def crashing(): lib.divide()
def test_fail_in_a_fixture(crashing): pass
def test_fail_outright(): pytest.fail("no")
def test_error_own_fixture(absent): pass
def test_error_own_words():
    with pytest.raises(ValueError, match="not a year"): lib.parse()
def test_error_own_words_asserted():
    with pytest.raises(ValueError) as raised: lib.parse()
    assert "not a year" in str(raised.value)
`;

  const run = await runOnce({ 'lib.py': PYTHON_LIBRARY, 'test_lib.py': file }, 'pytest -q');

  expectAsNamed(run, tests.length + 5);
});

test('unittest: a crash is a failure, and a missing name is not', async (context) => {
  needs(context, 'python3');
  const tests = Object.entries(PYTHON_TESTS).map(([name, code]) => `    def test_${name}(self): ${code}\n`);
  const file = `import lib, unittest
from unittest import mock
class Lib(unittest.TestCase):
${tests.join('')}
    def test_error_own_words(self): self.assertRaisesRegex(ValueError, "not a year", lib.parse)
    @unittest.skip("later")
    def test_skip(self): pass
    def test_fail_in_subtests(self):
        for number in (0, 1, 2):
            with self.subTest(number): self.assertEqual(number, 0)
    def test_pass_with_a_run_inside(self):
        unittest.TextTestRunner().run(Lib("test_fail_wrong_value"))
`;

  const run = await runOnce({ 'lib.py': PYTHON_LIBRARY, 'test_lib.py': file }, 'python3 -m unittest');

  expectAsNamed(run, tests.length + 4);
  expect(run.tests?.size).toBe(tests.length + 4);
});

test('go: a panic is a failure', async (context) => {
  needs(context, 'go');
  const file = 'package m\nimport "testing"\nfunc TestPass(t *testing.T) {}\nfunc TestFail(t *testing.T) { At(1) }\n';
  const source = 'package m\nfunc At(i int) int { return []int{}[i] }\n';

  expectAsNamed(await runOnce({ 'go.mod': 'module m\n', 'm.go': source, 'm_test.go': file }, 'go test -vet=off'), 2);
});

test('cargo: a panic in the source is a failure, and a panic in other words is not', async (context) => {
  needs(context, 'cargo');
  const files = {
    'Cargo.toml': '[package]\nname = "m"\nversion = "0.1.0"\n',
    'src/lib.rs': `pub fn at(i: usize) -> u8 { vec![1][i] }
#[test] fn fail_out_of_bounds() { at(1); }
#[test] #[should_panic(expected = "too far")] fn error_own_words() { at(1); }
`,
  };

  expectAsNamed(await runOnce(files, 'cargo test --lib'), 2);
});
