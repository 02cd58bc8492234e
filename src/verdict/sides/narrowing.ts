// To run only some test files, Chimera removes the others from the copy. A runner stops with a usage error when a file,
// folder or pattern that it was given matches nothing, or when a package has no tests, so some have to stay.
import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Store } from '../../workspace/store.ts';
import { isCheckConfig } from './check-config.ts';
import type { CheckReach } from './check-reach.ts';

const PACKAGE_MANIFEST = /(^|\/)(package\.json|pyproject\.toml|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?)$/;
const WORD = /(?:[\p{L}\p{N}_@./*?+-]|\{[\w,.]*\})+/gu;

/** What the check's commands and config files mention, any of which may be a path. */
export interface NamedPaths {
  /** Each word, and each of its parts between dots and slashes: `tests.test_sum` names `test_sum.py`. */
  words: Set<string>;
  globs: ((path: string) => boolean)[];
  /** The folders of the project's packages. */
  packages: Set<string>;
}

export async function readNamedPaths(store: Store, tree: string, reach: CheckReach): Promise<NamedPaths> {
  const paths = reach.lines.length > 0 ? await store.list(tree) : [];
  const manifests = paths.filter((path) => PACKAGE_MANIFEST.test(path));
  const configs = await store.readAll(tree, [...new Set([...manifests, ...paths.filter(isCheckConfig)])]);
  const text = [...reach.lines, ...configs.values()].join('\n');
  const words = new Set(text.match(WORD)?.map((word) => word.replace(/^(\.{0,2}\/)+|\/+$/g, '')));
  return {
    words: new Set([...words].flatMap((word) => [word, ...word.split(/[./]/)])),
    globs: [...words].filter((word) => /[*?{]/.test(word)).map((glob) => picomatch(`**/${glob}`, { dot: true })),
    packages: new Set(manifests.map((path) => posix.dirname(path))),
  };
}

/** The named folders, packages and patterns that `file` belongs to. */
function groupsOf(file: string, { words, globs, packages }: NamedPaths): string[] {
  const parts = file.split('/').slice(0, -1);
  const folders = parts.map((_, index) => parts.slice(0, index + 1));
  const isNamed = (folder: string[]): boolean =>
    packages.has(folder.join('/')) || folder.some((_, start) => words.has(folder.slice(start).join('/')));
  const named = folders.filter(isNamed).map((folder) => folder.join('/'));
  const home = named.findLast((folder) => packages.has(folder)) ?? '';
  return [...named, ...globs.flatMap((matches, index) => (matches(file) ? [`${home}\0${index}`] : []))];
}

/** Those of `unwanted` that can go. A file that the check names stays, and so does one file of each named group. */
export function removable(unwanted: readonly string[], wanted: readonly string[], names: NamedPaths): string[] {
  const isNamed = (file: string): boolean => names.words.has(posix.basename(file).split('.')[0] ?? '');
  const filled = new Set([...wanted, ...unwanted.filter(isNamed)].flatMap((file) => groupsOf(file, names)));
  return unwanted.filter((file) => {
    if (isNamed(file)) return false;
    const empty = groupsOf(file, names).filter((group) => !filled.has(group));
    for (const group of empty) filled.add(group);
    return empty.length === 0;
  });
}

/** `wanted`, and a file for each start of a runner that would be left with none, as in `pytest -m a && pytest -m b`. */
export function withOneOfEach(starts: readonly (readonly string[])[], wanted: readonly string[]): string[] {
  const kept = new Set(wanted);
  for (const files of starts) if (files[0] && !files.some((file) => kept.has(file))) kept.add(files[0]);
  return [...kept];
}
