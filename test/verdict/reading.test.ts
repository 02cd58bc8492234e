import fc from 'fast-check';
import { expect, test } from 'vitest';
import { missingDeclarations } from '../../src/verdict/audit/missing-tests.ts';
import { readStarts, readTests } from '../../src/verdict/run/read-tests.ts';
import { CheckedFiles } from '../../src/verdict/runners/checked-files.ts';
import { cannotFail, restoreConfig } from '../../src/verdict/sides/check-config.ts';
import { reachOf } from '../../src/verdict/sides/check-reach.ts';
import { isTestSide } from '../../src/verdict/sides/test-side.ts';
import { sourceOfTest } from '../../src/verdict/sides/test-source.ts';
import { folderWith } from '../kit/files.ts';

test('tests, helpers, fixtures and snapshots are the test side, and source that sounds like them is not', () => {
  const testSide =
    'a.test.tsx test/util.js pkg/a_test.go test_a.py a/conftest.py tests/it.rs spec/a.rb testdata/x.json';
  const source =
    'src/latest.js src/tests.rs src/tests/mod.rs spec/openapi.yaml api.spec.json package.json contest/a.js';

  expect(testSide.split(' ').filter((path) => !isTestSide(path))).toEqual([]);
  expect(source.split(' ').filter(isTestSide)).toEqual([]);
});

test('the check is followed through scripts and make rules to the files that it runs', async () => {
  const manifest = JSON.stringify({
    scripts: { test: 'npm run unit', unit: 'node app.js && make ci', start: 'sh check.sh', 'lint:js': 'biome' },
  });

  const texts: Record<string, string> = {
    'web/package.json': manifest,
    'web/Makefile': 'ci: all test_app e2e\n\t@./scripts/run-tests.sh\nall:\ntest_app:\n\tcc -o $@ a.c\ne2e:\n',
    'web/scripts/run-tests.sh': '# npm start\nrun-s "lint:*"\n',
  };

  const reach = await reachOf('npm test', 'web', async (path) => texts[path] ?? '');

  expect(reach.scripts).toEqual(expect.arrayContaining(['pretest', 'test', 'unit', 'lint:js']));
  expect(reach).toMatchObject({ targets: ['ci', 'e2e'], files: ['web/scripts/run-tests.sh'] });
});

test("only the check's own part of a Makefile or a pyproject is put back", () => {
  const reach = { scripts: [], targets: ['test'], files: [] };
  const makefile = (objects: string, recipe: string): string => `OBJECTS = ${objects}\ntest: app\n\t${recipe}\n`;
  const pyproject = (needs: string): string => `[project]\ndependencies = [${needs}]\n[tool.pytest.ini_options]\n`;

  expect(restoreConfig('Makefile', makefile('a.o', './t'), makefile('a.o b.o', './t'), reach)).toBeNull();
  expect(restoreConfig('Makefile', makefile('a.o', './t'), makefile('b.o', 'true'), reach)?.text?.trim()).toBe(
    makefile('b.o', './t').trim(),
  );
  expect(restoreConfig('pyproject.toml', pyproject(''), pyproject('"attrs"'), reach)).toBeNull();
});

test('a script that runs nothing, or swallows a failure, cannot fail', () => {
  expect(['', 'true', 'echo ok && exit 0', 'jest || true', 'jest; exit 0'].filter((line) => !cannotFail(line))).toEqual(
    [],
  );
  expect(['jest', 'echo go && jest', 'rm x || true; jest', 'jest && echo ok'].filter(cannotFail)).toEqual([]);
});

test('under an unknown runner, a skipped or singled-out test is read from the file', () => {
  const before = "it('a', () => {});\nit('b', () => {});\n";
  const removedBy = (after: string): string[] =>
    missingDeclarations([{ path: 'test/a.js', oldPath: 'test/a.js', before, after }]).removed.map(({ id }) => id);

  expect(removedBy(before.replace("it('b'", "xit('b'"))).toEqual(['test/a.js::b']);
  expect(removedBy(`${before}it.only('c', () => {});\n`)).toEqual(['test/a.js']);
  expect(removedBy(`${before}it('c', () => {});\n`.replaceAll('\n', '\r\n'))).toEqual([]);
});

test("a test's source ends where its indentation does", () => {
  const file = "describe('sum', () => {\r\n  it('adds', () => {\r\n    check();\r\n\r\n  });\r\n});\r\n";

  expect(sourceOfTest(file, 'adds')).toBe("it('adds', () => {\n  check();\n\n});");
});

test('no output of a test can break the readers of Go and Cargo', () => {
  const dir = folderWith({ 'go.mod': 'module m\n', 'Cargo.toml': '' });
  const starts = ['=== RUN   ', '--- FAIL: ', 'ok  \t', 'FAIL\t', 'panic: ', '   Running ', 'test ', '---- ', ''];
  const ends = [' (0.00s)', ' ... FAILED', ' ... ok', ' stdout ----', ' (target/a)', ''];
  const middle = fc.oneof(fc.constantFrom('m', 'TestA', 'TestA/..', '/', 'tests/a.rs'), fc.string());
  const line = fc.tuple(fc.constantFrom(...starts), middle, fc.constantFrom(...ends)).map((parts) => parts.join(''));

  fc.assert(
    fc.property(fc.array(line, { maxLength: 30, size: 'max' }), (lines) => {
      const files = new CheckedFiles(dir, dir, ['go.mod', 'Cargo.toml']);
      const tests = readTests(readStarts({ output: lines.join('\n'), reportsDir: dir, files }), files, (text) => text);

      for (const [id, { file, name }] of tests ?? []) expect(id.startsWith(`${file}::${name}`)).toBe(true);
    }),
    { numRuns: 300 },
  );
});
