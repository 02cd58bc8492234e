// How one run of a check is read, with the real runners.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CheckedFiles } from '../../src/verdict/runners/checked-files.ts';
import { readJunitXml } from '../../src/verdict/runners/junit-xml.ts';
import { folderWith } from '../kit/files.ts';
import { needs } from '../kit/needs.ts';
import { MODULES, outcomes, runOnce } from './run-once.ts';

describe('mocha', () => {
  test.for(['mocha --bail', 'mocha --parallel --jobs 2', 'mocha --no-warnings'])(
    '%s names every test',
    async (check) => {
      const files = {
        'test/a.js':
          "describe('a', () => { it('red', () => { throw new Error('no'); }); it('green', () => {}); it('later'); });",
        'test/b.js': "it('other', () => {});",
      };

      expect(outcomes(await runOnce(files, check), 'id')).toEqual({
        'test/a.js::a > red': 'fail',
        'test/a.js::a > green': 'pass',
        'test/a.js::a > later': 'skip',
        'test/b.js::other': 'pass',
      });
    },
  );

  test('the tests behind a failed hook have failed, and are not gone', async () => {
    const file =
      "describe('a', () => { before(() => { throw new Error('no'); }); it('one', () => {}); it('two', () => {}); });";

    expect(outcomes(await runOnce({ 'test/a.js': file }, 'mocha'))).toEqual({ one: 'fail', two: 'fail' });
  });
});

test('ava: a test that .only leaves out is skipped, and a file that does not load is an error', async () => {
  const files = {
    'package.json': '{}',
    'test/a.js': "const test = require('ava');\ntest.only('one', (t) => t.is(1, 2));\ntest('two', (t) => t.pass());",
    'test/b.js': "require('ava');\nrequire('../absent.js');",
  };

  const run = await runOnce(files, `ln -s ${MODULES} node_modules && ava`);

  expect(outcomes(run, 'id')).toEqual({ 'test/a.js::one': 'fail', 'test/a.js::two': 'skip', 'test/b.js::': 'error' });
  expect(run.tests?.get('test/a.js::one')?.failure).toMatchObject({ actual: '1', expected: '2' });
});

test('bun: two starts on files of one name, also when Chimera runs under an agent', async () => {
  const files = { 'a/x.test.js': "test('in a', () => {});", 'b/x.test.js': "test('in b', () => expect(1).toBe(2));" };

  const run = await runOnce(files, 'cd a && bun test && cd ../b && bun test', {}, { CLAUDECODE: '1' });

  expect(outcomes(run, 'id')).toEqual({ 'a/x.test.js::in a': 'pass', 'b/x.test.js::in b': 'fail' });
});

test('a script that sets NODE_OPTIONS keeps its flags, and still reports', async () => {
  const files = { 'test/a.js': "it('titled', () => require('node:assert').equal(process.title, 'own'));" };

  expect(outcomes(await runOnce(files, 'NODE_OPTIONS=--title=own mocha'))).toEqual({ titled: 'pass' });
});

test('nx replays no task from its cache', async () => {
  const files = {
    'package.json': '{"name":"top"}',
    'nx.json': '{"targetDefaults":{"test":{"cache":true}}}',
    '.gitignore': '.nx\nnode_modules\n',
    'a/project.json': '{"name":"a","targets":{"test":{"command":"node --test a/a.test.js"}}}',
    'a/a.test.js': "require('node:test')('one', () => {});",
  };

  const run = await runOnce(
    files,
    `ln -s ${MODULES} node_modules && nx test a && nx test a`,
    {},
    { NX_ISOLATE_PLUGINS: 'false' },
  );

  expect(outcomes(run, 'id'), run.output).toEqual({ 'a/a.test.js::one': 'pass', 'a/a.test.js::one #2': 'pass' });
});

describe('python', () => {
  const PASSING = { 'test_a.py': 'def test_a(): pass\n' };

  test('make starts pytest in two packages with files of one name, and a test starts a third', async (context) => {
    needs(context, 'pytest', 'make');
    const files = {
      Makefile: 'test:\n\tcd a && PYTHONPATH=. pytest -q\n\tcd b && pytest -q tests\n',
      'a/tests/test_x.py': 'def test_first(): pass\n',
      'b/tests/test_x.py': 'import subprocess\ndef test_second(): assert subprocess.call(["pytest", "sample"]) == 1\n',
      'b/sample/test_red.py': 'def test_red(): assert False\n',
    };

    expect(outcomes(await runOnce(files, 'make test'), 'id')).toEqual({
      'a/tests/test_x.py::test_first': 'pass',
      'b/tests/test_x.py::test_second': 'pass',
    });
  });

  test("pytest's own report is read, and a pytest without the plugin still runs", async (context) => {
    needs(context, 'pytest');

    const own = await runOnce(PASSING, 'pytest --junitxml=out/own.xml && test -s out/own.xml');
    const without = await runOnce(PASSING, 'pytest -p no:junitxml');

    expect([own.state, outcomes(own, 'id')]).toEqual(['passed', { 'test_a.py::test_a': 'pass' }]);
    expect(without).toMatchObject({ state: 'passed', tests: null });
  });

  test("unittest reports under a script's own PYTHONPATH and sitecustomize", async (context) => {
    needs(context, 'python3', 'make');
    const files = {
      Makefile: 'test:\n\tPYTHONPATH=src python3 -m unittest\n',
      'src/sitecustomize.py': 'import sys\nsys.customized = True\n',
      'test_a.py': 'import sys, unittest\nclass A(unittest.TestCase):\n    def test_a(self): assert sys.customized\n',
      'test_b.py': 'import absent\n',
    };

    expect(outcomes(await runOnce(files, 'make test'), 'id')).toEqual({
      'test_a.py::A::test_a': 'pass',
      'test_b.py::': 'error',
    });
  });
});

test.for([
  ['go env -w', 'go env -w GOFLAGS=-tags=own && go test -vet=off'],
  ['the command', 'GOFLAGS=-tags=own go test -vet=off'],
  ['the command, with -json', 'GOFLAGS="-tags=own -json" go test -vet=off'],
] as const)('the GOFLAGS of %s hold', async ([, check], context) => {
  needs(context, 'go');
  const files = {
    'go.mod': 'module m\n',
    'm_test.go': '//go:build own\n\npackage m\nimport "testing"\nfunc TestTagged(t *testing.T) {}\n',
  };

  const run = await runOnce(files, check, {}, { GOENV: `${folderWith()}/env` });

  expect(outcomes(run, 'id')).toEqual({ 'm_test.go::TestTagged': 'pass' });
});

describe('JUnit XML', () => {
  const report = (cases: string): string => `<?xml version="1.0"?>\n<testsuite name="all">\n${cases}\n</testsuite>\n`;
  const GREEN = report('<testcase classname="shop.SumTest" name="adds()"/>');
  const SOURCES = { 'src/test/java/shop/SumTest.java': 'void adds() {}', 'green.txt': GREEN };

  test("only a report that the check wrote counts, and Gradle's is found unasked", async () => {
    const files = { ...SOURCES, 'build.gradle': '', 'build/test-results/test/TEST-a.xml': GREEN };

    const stale = await runOnce(files, 'exit 1', { junit: 'build/**/*.xml' });
    const written = await runOnce(files, 'cp -p green.txt build/test-results/test/TEST-a.xml');

    expect(stale).toMatchObject({ state: 'failed', tests: null, output: expect.stringContaining('no JUnit report') });
    expect(outcomes(written, 'id')).toEqual({ 'src/test/java/shop/SumTest.java::adds()': 'pass' });
  });

  test('a test that its own runner reported is not counted again', async () => {
    const files = { 'a.test.js': "require('node:test')('one', () => {});" };

    const run = await runOnce(files, 'node --test --test-reporter=junit > out.xml', { junit: 'out.xml' });

    expect(outcomes(run, 'id')).toEqual({ 'a.test.js::one': 'pass' });
  });

  test('nested suites, bare elements and any way of saving give the same tests; a cut report gives none', () => {
    const dir = folderWith({ 'spec/a_spec.rb': '' });
    const files = new CheckedFiles(dir, dir, ['spec/a_spec.rb']);
    const xml = report(`<testsuite file="./spec/a_spec.rb">
<testcase name="a &amp; b"><failure><![CDATA[expected:<1> but was:<2>]]></failure></testcase>
<testcase name="12"><skipped/></testcase></testsuite>`);

    fc.assert(
      fc.property(
        fc.constantFrom('', '\ufeff', '\n'),
        fc.constantFrom('\n', '\r\n'),
        fc.nat(xml.length - 3),
        (start, ending, cut) => {
          expect(readJunitXml(start + xml.replaceAll('\n', ending), files)).toMatchObject([
            { file: 'spec/a_spec.rb', name: 'a & b', outcome: 'fail', failure: { expected: '1', actual: '2' } },
            { file: 'spec/a_spec.rb', name: '12', outcome: 'skip' },
          ]);
          expect(readJunitXml(xml.slice(0, cut), files)).toBeNull();
        },
      ),
    );
  });
});
