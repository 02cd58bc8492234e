import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { findProgram } from '../../process/find-program.ts';
import { parseManifest } from './package-manifest.ts';

const NPM_PLACEHOLDER = /no test specified/;
const LOCKFILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'package-lock.json': 'npm' };
const PYTEST_SECTIONS = { 'pyproject.toml': /^\s*\[tool\.pytest[.\]]/m, 'setup.cfg': /^\s*\[tool:pytest\]/m };

interface InferredCheck {
  file: string;
  command: string;
}

/** `folders` leads from the start folder up to the top of the project. */
type Finder = (dir: string, folders: string[]) => InferredCheck | null;

function textOf(dir: string, file: string): string {
  try {
    const path = join(dir, file);
    // A cloned repository can make this path a link to a device, which would never end.
    return statSync(path).isFile() ? new TextDecoder().decode(readFileSync(path)) : '';
  } catch {
    return '';
  }
}

function namesIn(dir: string): string[] {
  try {
    return readdirSync(dir).sort();
  } catch {
    return [];
  }
}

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

const pytestFiles: Finder = (dir) => {
  const tests = namesIn(join(dir, 'tests')).filter((name) => /^test_.*\.py$|_test\.py$/.test(name));
  const [file] = [
    ...namesIn(dir).filter((name) => name === 'pytest.ini'),
    ...Object.entries(PYTEST_SECTIONS).flatMap(([name, section]) => (section.test(textOf(dir, name)) ? [name] : [])),
    ...tests.map((name) => `tests/${name}`),
    ...namesIn(dir).filter((name) => /^test_.*\.py$|_test\.py$/.test(name)),
  ];
  if (!file) return null;
  // macOS and Debian install Python only as python3.
  const python = !findProgram('python') && findProgram('python3') ? 'python3' : 'python';
  return { file, command: `${python} -m pytest -q` };
};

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
  pytestFiles,
  manifestAbove('Cargo.toml', 'cargo test'),
  manifestAbove('go.mod', 'go test ./...'),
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
