// Cargo tells builds apart by mtime. With one build folder for two copies, one would pass on the other's binary.
import { homedir } from 'node:os';
import { dirname, join, posix, relative, resolve } from 'node:path';
import type { Env } from '../../process/environment.ts';
import { textOf } from '../../profiles/check/project-files.ts';
import { isWithin } from '../../profiles/config/paths.ts';
import { ancestorsOf } from '../../workspace/git/paths.ts';

const VARIABLES = ['CARGO_TARGET_DIR', 'CARGO_BUILD_TARGET_DIR', 'CARGO_BUILD_BUILD_DIR'];
const SETTING = /\b(?:target|build)-dir["']?\s*=\s*["']([^"'\n]*)/g;

interface Copy {
  root: string;
  workdir: string;
  files: readonly string[];
}

function configuredFolders(env: Env, { root, workdir }: Copy, crates: readonly string[]): string[] {
  const searched = [workdir, ...crates.map((crate) => join(root, crate))].flatMap((dir) => [dir, ...ancestorsOf(dir)]);
  const homes = [
    ...searched.map((dir) => join(dir || '/', '.cargo')),
    env.CARGO_HOME ?? join(env.HOME ?? homedir(), '.cargo'),
  ];
  const inFiles = [...new Set(homes)].flatMap((home) =>
    [...`${textOf(home, 'config.toml')}\n${textOf(home, 'config')}`.matchAll(SETTING)].map(([, folder = '']) =>
      resolve(dirname(home), folder),
    ),
  );
  return [...inFiles, ...VARIABLES.flatMap((name) => (env[name] ? [resolve(workdir, env[name])] : []))];
}

/** Cargo's usual folder in this copy, if a setting names one outside it. One inside it stays, as scripts may name it. */
export function ownCargoFolders(env: Env, place: Copy): Env {
  const { root, workdir, files } = place;
  const crates = files.filter((path) => posix.basename(path) === 'Cargo.toml').map((path) => posix.dirname(path));
  if (crates.length === 0 || configuredFolders(env, place, crates).every((folder) => isWithin(root, folder))) return {};
  const above = crates.map((crate) => join(root, crate)).filter((dir) => !relative(dir, workdir).startsWith('..'));
  const [workspace = workdir] = above.sort((a, b) => a.length - b.length);
  return Object.fromEntries(VARIABLES.map((name) => [name, join(workspace, 'target')]));
}
