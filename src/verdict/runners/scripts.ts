import type { CheckedFiles } from './checked-files.ts';

const SCRIPTS =
  /(^|\/)((package|project)\.json|(GNUm|M|m)akefile|[jJ]ustfile|Taskfile\.ya?ml|\.mocharc\.\w+|(pytest|tox)\.ini|setup\.cfg|(pyproject|Cargo)\.toml|CMakeLists\.txt|noxfile\.py|[^/]+\.(sh|bash|mk))$/;

/** The command, with the text of every script and setting that may hold a part of it. */
export function scriptsOf(command: string, files: CheckedFiles): string {
  const called = command.split(/[\s;&|'"]+/).flatMap((word) => (/(^|\/)[\w-]+$/.test(word) && files.find(word)) || []);
  return [command, ...[...files.matching(SCRIPTS), ...called].map((path) => files.text(path))].join('\n');
}
