import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { parseManifest } from './package-manifest.ts';
import { namesIn, textOf } from './project-files.ts';
import { pythonFor } from './python.ts';

const NPM_PLACEHOLDER = /no test specified/;
const LOCKFILES = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'package-lock.json': 'npm',
  'bun.lock': 'bun run',
  'bun.lockb': 'bun run',
};
const PYTEST_SECTIONS = { 'pyproject.toml': /^\s*\[tool\.pytest[.\]]/m, 'setup.cfg': /^\s*\[tool:pytest\]/m };

interface InferredCheck {
  file: string;
  command: string;
}

/** `folders` leads from the start folder up to the top of the project. */
type Finder = (dir: string, folders: string[]) => InferredCheck | null;

const packageScript: Finder = (dir, folders) => {
  const script = parseManifest(textOf(dir, 'package.json'))?.scripts?.test;
  if (!script?.trim() || NPM_PLACEHOLDER.test(script)) return null;
  // A workspace keeps its one lockfile at the top.
  const managers = folders.flatMap((folder) =>
    Object.entries(LOCKFILES).flatMap(([lockfile, manager]) => (existsSync(join(folder, lockfile)) ? [manager] : [])),
  );
  return { file: 'package.json', command: `${managers[0] ?? 'npm'} test` };
};

const makeTarget: Finder = (dir) => {
  const file = namesIn(dir).find((name) => /^(GNUm|M|m)akefile$/.test(name));
  return file && /^test\s*:(?!:?=)/m.test(textOf(dir, file)) ? { file, command: 'make test' } : null;
};

/** A Django project that has set pytest up is tested with that. */
const djangoProject: Finder = (dir, folders) => {
  const usesPytest =
    ['pytest.ini', 'conftest.py'].some((name) => existsSync(join(dir, name))) || pytestSettings(dir).length > 0;
  if (usesPytest || !textOf(dir, 'manage.py').includes('django')) return null;
  return { file: 'manage.py', command: `${pythonFor('django', dir, folders)} manage.py test --noinput` };
};

function pytestSettings(dir: string): string[] {
  return Object.entries(PYTEST_SECTIONS).flatMap(([name, section]) => (section.test(textOf(dir, name)) ? [name] : []));
}

const pytestFiles: Finder = (dir, folders) => {
  const tests = namesIn(join(dir, 'tests')).filter((name) => /^test_.*\.py$|_test\.py$/.test(name));
  const [file] = [
    ...namesIn(dir).filter((name) => name === 'pytest.ini'),
    ...pytestSettings(dir),
    ...tests.map((name) => `tests/${name}`),
    ...namesIn(dir).filter((name) => /^test_.*\.py$|_test\.py$/.test(name)),
  ];
  return file ? { file, command: `${pythonFor('pytest', dir, folders)} -m pytest -q` } : null;
};

/** A project that brings a wrapper script pins its build tool's version with it. */
function javaBuild(manifest: RegExp, wrapper: string, program: string, task: string): Finder {
  return (dir) => {
    const file = namesIn(dir).find((name) => manifest.test(name));
    return file ? { file, command: `${existsSync(join(dir, wrapper)) ? `./${wrapper}` : program} ${task}` } : null;
  };
}

/** Cargo and Go find their manifest from any folder below it. */
function manifestAbove(name: string, command: string): Finder {
  return (dir, folders) => {
    const folder = folders.find((candidate) => existsSync(join(candidate, name)));
    return folder ? { file: relative(dir, join(folder, name)), command } : null;
  };
}

const FINDERS = [
  packageScript,
  makeTarget,
  djangoProject,
  pytestFiles,
  manifestAbove('Cargo.toml', 'cargo test'),
  manifestAbove('go.mod', 'go test ./...'),
  javaBuild(/^pom\.xml$/, 'mvnw', 'mvn', '-B test'),
  javaBuild(/^(build|settings)\.gradle(\.kts)?$/, 'gradlew', 'gradle', 'test'),
];

function foldersUp(dir: string, root: string): string[] {
  return dir === root || dir === dirname(dir) ? [dir] : [dir, ...foldersUp(dirname(dir), root)];
}

/** The test command that the files in `dir` suggest, if any. */
export function inferCheck(dir: string, root: string): { command: string; source: string } | null {
  const folders = foldersUp(resolve(dir), resolve(root));
  for (const find of FINDERS) {
    const clue = find(dir, folders);
    if (clue) return { command: clue.command, source: `inferred:${clue.file}` };
  }
  return null;
}
