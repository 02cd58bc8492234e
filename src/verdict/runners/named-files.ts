// Cross-tests run on a copy with fewer test files. A runner that is asked for a missing file, or is left with none,
// ends in a usage error, and `a && b` then never starts `b`.
import { posix } from 'node:path';
import picomatch from 'picomatch';
import { type CheckedFiles, stemOf } from './checked-files.ts';

const SCRIPTS =
  /(^|\/)((package|project)\.json|(GNUm|M|m)akefile|[jJ]ustfile|Taskfile\.ya?ml|\.mocharc\.\w+|(pytest|tox)\.ini|setup\.cfg|(pyproject|Cargo)\.toml|CMakeLists\.txt|noxfile\.py|[^/]+\.(sh|bash|mk))$/;

/** The command, with the text of every script and setting that may hold a part of it. */
export function scriptsOf(command: string, files: CheckedFiles): string {
  const called = command.split(/[\s;&|'"]+/).flatMap((word) => (/(^|\/)[\w-]+$/.test(word) && files.find(word)) || []);
  return [command, ...[...files.matching(SCRIPTS), ...called].map((path) => files.text(path))].join('\n');
}

/**
 * Sets of test files of which at least one must stay: those of each start of a runner, and those of each file, module,
 * folder or pattern that the scripts name.
 */
export function requiredFiles(starts: readonly (readonly string[])[], scripts: string): string[][] {
  const names = new Set(scripts.split(/[^\p{L}\p{N}_.*-]+/u));
  const words = new Set([...names].flatMap((name) => [name, ...name.split('.')]));
  const all = [...new Set(starts.flat())].sort();
  const named = all.filter((file) => names.has(posix.basename(file)) || words.has(stemOf(file)));
  const byFolder = new Map<string, string[]>();
  for (const file of all) {
    for (let folder = posix.dirname(file); /[^./]/.test(folder); folder = posix.dirname(folder)) {
      if (!words.has(posix.basename(folder))) continue;
      if (!byFolder.has(folder)) byFolder.set(folder, []);
      byFolder.get(folder)?.push(file);
    }
  }
  const patterns = [...names].filter((name) => name.includes('*') && name.length < 200).map((name) => picomatch(name));
  const byPattern = [all, ...byFolder.values()].flatMap((group) =>
    patterns.map((matches) => group.filter((file) => matches(posix.basename(file)))),
  );
  const groups = [...named.map((file) => [file]), ...byPattern, ...byFolder.values(), ...starts];
  return groups.filter((group) => group.length > 0).map((group) => [...new Set(group)].sort());
}

/** The files that must stay beside `kept`, so that each of the `required` sets has one. */
export function alsoKept(required: readonly (readonly string[])[], kept: readonly string[]): Set<string> {
  const staying = new Set(kept);
  for (const group of required) {
    if (group[0] !== undefined && !group.some((file) => staying.has(file))) staying.add(group[0]);
  }
  return staying;
}
