import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { resolveCheck } from '../../src/verdict/check.ts';
import { type Files, folderWith } from '../kit/files.ts';

const PACKAGE = { 'package.json': '{"scripts":{"test":"vitest"}}' };
const PYTEST = expect.stringMatching(/^python3? -m pytest -q$/);

function inferred(files: Files, subdir = ''): ReturnType<typeof resolveCheck> {
  const root = folderWith(files);
  return resolveCheck({ dir: join(root, subdir), root });
}

test.for<[string, Files, unknown]>([
  ['package.json', { ...PACKAGE, Makefile: 'test:\n\ttrue\n' }, 'npm test'],
  ['package.json', { ...PACKAGE, 'yarn.lock': '' }, 'yarn test'],
  ['package.json', { 'package.json': `\ufeff${PACKAGE['package.json']}\r\n` }, 'npm test'],
  ['Makefile', { 'package.json': '{ not json', Makefile: 'all:\r\ntest: all\r\n\ttrue\r\n' }, 'make test'],
  ['pytest.ini', { 'pytest.ini': '', 'Cargo.toml': '' }, PYTEST],
  ['pyproject.toml', { 'pyproject.toml': '[tool.pytest.ini_options]\n' }, PYTEST],
  ['setup.cfg', { 'setup.cfg': '[tool:pytest]\n' }, PYTEST],
  ['tests/test_a.py', { 'tests/test_a.py': '' }, PYTEST],
  ['a_test.py', { 'a_test.py': '' }, PYTEST],
  ['Cargo.toml', { 'Cargo.toml': '', 'go.mod': '' }, 'cargo test'],
  ['go.mod', { 'go.mod': '' }, 'go test ./...'],
  ['package.json', { ...PACKAGE, 'bun.lock': '' }, 'bun run test'],
  ['manage.py', { 'manage.py': 'import django', 'tests/test_a.py': '' }, expect.stringContaining(' manage.py test')],
  ['pytest.ini', { 'manage.py': 'import django', 'pytest.ini': '' }, PYTEST],
  ['pom.xml', { 'pom.xml': '' }, 'mvn -B test'],
  ['build.gradle.kts', { 'build.gradle.kts': '', gradlew: '' }, './gradlew test'],
])('the check is inferred from %s', ([file, files, command]) => {
  expect(inferred(files)).toEqual({ command, source: `inferred:${file}`, timeoutS: 900 });
});

test('however a file is saved, and whatever comments surround its clue, the check is the same', () => {
  const clue = fc.constantFrom(
    ['Makefile', 'test: all', 'make test'],
    ['pyproject.toml', '[tool.pytest.ini_options]', PYTEST],
    ['setup.cfg', '[tool:pytest]', PYTEST],
  );
  const filler = fc.array(
    fc.oneof(
      fc.constant(''),
      fc.string().map((text) => `# ${text}`),
    ),
    { maxLength: 3 },
  );
  const saving = fc.record({ mark: fc.constantFrom('', '\ufeff'), ending: fc.constantFrom('\n', '\r\n') });

  fc.assert(
    fc.property(clue, filler, filler, saving, ([file, line, command], above, below, { mark, ending }) => {
      const saved = (middle: string): Files => ({ [file]: mark + [...above, middle, ...below].join(ending) });
      expect(inferred(saved(line))?.command).toEqual(command);
      expect(inferred(saved(`# ${line}`))).toBeNull();
    }),
  );
});

test("npm's placeholder, a make variable and a pyproject without pytest are no check", () => {
  const placeholder = JSON.stringify({ scripts: { test: 'echo "Error: no test specified" && exit 1' } });

  expect(inferred({ 'package.json': placeholder, Makefile: 'test := 1\n', 'pyproject.toml': '[project]' })).toBeNull();
});

test("a package in a workspace uses the workspace's package manager", () => {
  const files = { 'pnpm-lock.yaml': '', 'packages/a/package.json': PACKAGE['package.json'] };

  expect(inferred(files, 'packages/a')?.command).toBe('pnpm test');
});

test("Python is that of the project's environment, else of the manager that is installed", () => {
  const bin = folderWith({ uv: '', poetry: '' });
  vi.stubEnv('PATH', bin);
  onTestFinished(() => void vi.unstubAllEnvs());
  const bare = { 'app/pytest.ini': '', 'uv.lock': '', '.venv/bin/python': '' };
  const commandFor = (files: Files): string | undefined => inferred(files, 'app')?.command;

  expect(commandFor({ ...bare, '.venv/lib/python3.12/site-packages/pytest/a.py': '' })).toBe(
    '../.venv/bin/python -m pytest -q',
  );
  expect(commandFor(bare)).toBe('python -m pytest -q');
  for (const name of ['uv', 'poetry']) chmodSync(join(bin, name), 0o755);
  expect(commandFor(bare)).toBe('uv run python -m pytest -q');
  expect(commandFor({ 'app/pytest.ini': '', 'app/poetry.lock': '' })).toBe('poetry run python -m pytest -q');
});

test('JUnit reports must lie inside the project', () => {
  const root = folderWith();
  const junitOf = (junit: string): unknown =>
    resolveCheck({ dir: join(root, 'app'), root, command: 'x', junit })?.junit;

  expect(junitOf('../out/*.xml')).toBe('../out/*.xml');
  for (const outside of ['/tmp/*.xml', '../../*.xml', '~/a.xml', ' ']) {
    expect(() => junitOf(outside)).toThrow('must be inside the project');
  }
});

test('the flag outranks the config, which outranks the files', () => {
  const root = folderWith(PACKAGE);
  const choice = { dir: root, root, configured: 'make check' };

  expect(resolveCheck({ ...choice, command: 'just test' })).toMatchObject({ command: 'just test', source: 'flag' });
  expect(resolveCheck(choice)).toMatchObject({ command: 'make check', source: 'config' });
  expect(resolveCheck({ ...choice, command: false })).toBeNull();
  expect(() => resolveCheck({ ...choice, command: ' ' })).toThrow('the check is an empty command');
});
