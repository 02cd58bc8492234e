import { posix } from 'node:path';
import { parseManifest } from '../../profiles/check/package-manifest.ts';

const SCRIPT_CALL = /\b(?:npm|pnpm|yarn|bun|run-s|run-p|npm-run-all|turbo)\b([^;&|\n]*)/g;
const MAKE_CALL = /(?:\bmake\b|\$\(MAKE\))([^;&|\n]*)/g;
const FILE_RUN =
  /(?:^|[;&|(])\s*@?(?:\w+=\S*\s+)*(?:(?:sh|bash|zsh|node|tsx|python3?|ruby|perl)\s+(?:-\S+\s+)*)?([\w./-]+)/gm;
/** `node app.js | grep ok` runs the source, which a lane is meant to change. Only such a name makes a file the check's. */
const CHECKING_NAME = /(^|[/_.-])(run)?(check|test|verify|spec|ci)s?([_.-][^/]*)?$/i;

/** A name with a shell's extension or none, that stays inside the start folder. */
const SHELL_SCRIPT = /^(\.\/)?(\.?[\w-]+\/)*([\w.-]+\.(ba|z)?sh|[\w-]+)$/;
/** A rule that the check depends on may build the source, which is the lane's to change. These names run tests. */
const TESTING_RULE = /test|check|spec|unit|integration|e2e|lint/i;
/** A recipe that writes its target compiles the tests, and must be free to gain a source file. */
const BUILDS = /\$@|\s-o\s/;

/** What a check's command leads to. */
export interface CheckReach {
  /** Names of package.json scripts. */
  scripts: string[];
  /** Names of Makefile rules. */
  targets: string[];
  /** Scripts on disk, from the top of the project. */
  files: string[];
  /** The command, and the text of each script and rule that it leads to. */
  lines: string[];
}

/** A rule's first line and its recipe. */
export function makeRule(makefile: string, target: string): string | null {
  const rules = makefile.split(/^(?=[^\t\r\n])/m);
  return rules.find((rule) => /^([^:=#\n]*):(?!=)/.exec(rule)?.[1]?.trim().split(/\s+/).includes(target)) ?? null;
}

function wordsAfter(call: RegExp, line: string): string[] {
  return [...line.matchAll(call)].flatMap(([, rest = '']) => rest.trim().split(/\s+/));
}

function checkingFilesIn(line: string): string[] {
  const run = [...line.matchAll(FILE_RUN)].map(([, file = '']) => file);
  return run.filter((file) => /[./]/.test(file) && CHECKING_NAME.test(file));
}

function testingPrerequisites(makefile: string, rule: string): string[] {
  const [, names = ''] = /^[^:\n]*::?([^;#\n]*)/.exec(rule) ?? [];
  return names.split(/\s+/).filter((name) => TESTING_RULE.test(name) && !BUILDS.test(makeRule(makefile, name) ?? ''));
}

/** `run-s test:*` runs every script that starts so. */
function scriptsCalled(word: string, known: readonly string[]): string[] {
  const name = word.replace(/["']/g, '');
  return name.includes(':*') ? known.filter((each) => each.startsWith(name.slice(0, name.indexOf('*')))) : [name];
}

/**
 * Follows `command` through the scripts of the start folder's package.json, the rules of its Makefile and the shell
 * scripts that it runs. `read` gives a file's text by its path from the top of the project, or '' if there is none.
 */
export async function reachOf(
  command: string,
  subdir: string,
  read: (path: string) => Promise<string>,
): Promise<CheckReach> {
  if (command === '') return { scripts: [], targets: [], files: [], lines: [] };
  const [manifest = '', ...makefiles] = await Promise.all(
    ['package.json', 'GNUmakefile', 'makefile', 'Makefile'].map((name) => read(posix.join(subdir, name))),
  );
  const known = parseManifest(manifest)?.scripts ?? {};
  const makefile = makefiles.find(Boolean) ?? '';
  const scripts = new Set<string>();
  const targets = new Set<string>();
  const files = new Set<string>();
  const lines = new Set([command]);

  function followRule(target: string): void {
    if (targets.has(target)) return;
    targets.add(target);
    const rule = makeRule(makefile, target) ?? '';
    lines.add(rule);
    for (const prerequisite of testingPrerequisites(makefile, rule)) followRule(prerequisite);
  }

  for (const line of lines) {
    const called = wordsAfter(SCRIPT_CALL, line).flatMap((word) => scriptsCalled(word, Object.keys(known)));
    for (const name of called.flatMap((word) => [word, `pre${word}`, `post${word}`])) {
      scripts.add(name);
      if (Object.hasOwn(known, name)) lines.add(known[name] ?? '');
    }
    for (const target of wordsAfter(MAKE_CALL, line)) followRule(target);
    for (const file of checkingFilesIn(line)) {
      const path = posix.join(subdir, file);
      files.add(path);
      if (SHELL_SCRIPT.test(file)) lines.add((await read(path)).replace(/^\s*#.*/gm, ''));
    }
  }
  return { scripts: [...scripts], targets: [...targets], files: [...files], lines: [...lines] };
}
