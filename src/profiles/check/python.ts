import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { findProgram } from '../../process/find-program.ts';
import { namesIn, textOf } from './project-files.ts';

const ENVIRONMENT_FOLDERS = ['.venv', 'venv'];
const MANAGERS = [
  { program: 'uv', lockfile: 'uv.lock', section: /^\s*\[tool\.uv[.\]]/m },
  { program: 'poetry', lockfile: 'poetry.lock', section: /^\s*\[tool\.poetry[.\]]/m },
];

function canImport(environment: string, module: string): boolean {
  if (!existsSync(join(environment, 'bin', 'python'))) return false;
  if (/^include-system-site-packages *= *true/im.test(textOf(environment, 'pyvenv.cfg'))) return true;
  const lib = join(environment, 'lib');
  return namesIn(lib).some((version) => existsSync(join(lib, version, 'site-packages', module)));
}

/**
 * The command for the Python that has the project's packages, `module` among them: that of its own environment, else
 * the one that uv or Poetry gives, else the machine's. `folders` leads from `dir` up to the top of the project.
 */
export function pythonFor(module: string, dir: string, folders: readonly string[]): string {
  const environments = folders.flatMap((folder) => ENVIRONMENT_FOLDERS.map((name) => join(folder, name)));
  const own = environments.find((environment) => canImport(environment, module));
  // The path is relative, so that in a copy of the project it leads to that copy's environment.
  if (own) return relative(dir, join(own, 'bin', 'python'));
  const installed = MANAGERS.filter(({ program }) => findProgram(program));
  const manager =
    installed.find(({ lockfile }) => folders.some((folder) => existsSync(join(folder, lockfile)))) ??
    installed.find(({ section }) => section.test(textOf(dir, 'pyproject.toml')));
  if (manager) return `${manager.program} run python`;
  // macOS and Debian install Python only as python3.
  return !findProgram('python') && findProgram('python3') ? 'python3' : 'python';
}
