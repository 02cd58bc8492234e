import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { quote } from 'shlex';
import * as z from 'zod';
import { parseJsonAs } from '../../events/parse-json.ts';
import type { Failure } from '../evidence.ts';
import type { CheckedFiles } from './checked-files.ts';
import { failureOf } from './comparison.ts';
import type { Reported, Runner } from './runner.ts';
import { wrapProgram } from './wrap-program.ts';

/** Not -json, with which a failing `go vet` exits with 0. */
const FLAGS = '-v -count=1';
/** A file that says that a `go test` got the flags. */
const REACHED = 'go-reached';
const PACKAGE_END = /^(ok {2}|FAIL|\? {3})\t(\S+)(.*)$/;
const TURN = /^=== (?:RUN|CONT|NAME) +(\S+)/;
const END = /^\s*--- (PASS|FAIL|SKIP): (\S+) \(/;
const TEST_FUNCTION = /^func ((?:Test|Example|Fuzz)\w*)\(/gm;
const CRASH = /^(panic: (?!test timed out)|fatal error: )/;
const OUTCOMES = { PASS: 'pass', SKIP: 'skip', FAIL: 'fail' } as const;

/** Go has no assertions. These are the usual ways to word a failure, and testify's. */
const COMPARISONS = [
  /expected: (?<expected>.+)\n\s*actual +: (?<actual>.+)/,
  /(?:\bgot:?|=) (?<actual>.+?)[,;]? (?:want|wanted|expected):? (?<expected>.+)/,
  /\b(?:want|expected):? (?<expected>.+?)[,;]? (?:but )?got:? (?<actual>.+)/,
];

const eventSchema = z.object({ Package: z.string(), Output: z.string().default('') });

interface Seen {
  outcome: Reported['outcome'];
  log: string[];
}

function folderOf(file: string): string {
  return posix.dirname(file).replace(/^\.$/, '');
}

function failureIn(log: readonly string[]): Failure {
  return failureOf(log.join('\n').slice(0, 2000), COMPARISONS);
}

/** A test that starts and never ends is an error. */
function testsIn(lines: readonly string[]): Map<string, Seen> {
  const tests = new Map<string, Seen>();
  let current: Seen | undefined;
  for (const line of lines) {
    const [, status, ended] = END.exec(line) ?? [];
    const name = ended ?? TURN.exec(line)?.[1];
    if (name) {
      current = tests.get(name) ?? { outcome: 'error', log: [] };
      tests.set(name, current);
      if (status) current.outcome = OUTCOMES[status as keyof typeof OUTCOMES];
    } else if (current && !/^(PASS|FAIL|exit status \d+|=== PAUSE .*)?$/.test(line)) {
      current.log.push(line.trim());
    }
  }
  return tests;
}

/** A test with subtests is left out, unless it went wrong and none of them did. */
function withoutParents(tests: Map<string, Seen>): [string, Seen][] {
  const isWrong = ({ outcome }: Seen): boolean => outcome === 'fail' || outcome === 'error';
  const explained = new Set<string>();
  for (const [name, test] of tests) {
    for (let parent = posix.dirname(name); parent !== '.' && parent !== '/'; parent = posix.dirname(parent)) {
      const above = tests.get(parent);
      if (above && (isWrong(test) || !isWrong(above))) explained.add(parent);
    }
  }
  return [...tests].filter(([name]) => !explained.has(name));
}

function packageFolder(importPath: string, files: CheckedFiles): string {
  const folders = files.endingIn('go.mod').flatMap((manifest) => {
    const module = /^module\s+"?([^\s"]+)/m.exec(files.text(manifest))?.[1];
    if (!module || !`${importPath}/`.startsWith(`${module}/`)) return [];
    return [folderOf(posix.join(folderOf(manifest), `.${importPath.slice(module.length)}`, 'file'))];
  });
  return folders[0] ?? importPath;
}

function packageResults(lines: readonly string[], end: RegExpExecArray, files: CheckedFiles): Reported[] {
  const [, status, importPath = '', remark = ''] = end;
  const folder = packageFolder(importPath, files);
  const testFiles = files.matching(/_test\.go$/).filter((file) => folderOf(file) === folder);
  const defined = files.definitions(testFiles, TEST_FUNCTION);
  const results = withoutParents(testsIn(lines)).map(([name, { outcome, log }]): Reported => {
    const [title = name] = name.split('/');
    const test = { file: defined.get(title)?.[0] ?? folder, name, title, outcome };
    if (outcome === 'pass' || outcome === 'skip') return test;
    // A stack overflow, or a panic in another goroutine, ends the run before the test has a result.
    const crashed = log.some((line) => CRASH.test(line));
    return { ...test, outcome: crashed ? 'fail' : outcome, asserted: !crashed, failure: failureIn(log) };
  });
  if (status !== 'FAIL' || results.some(({ failure }) => failure)) return results;
  return [...results, { file: folder, name: '', title: '', outcome: 'error', failure: failureIn([remark.trim()]) }];
}

/** With `-json` among the user's flags, each package's lines come as events, mixed with those of the others. */
function withoutJson(output: string): string[] {
  const packages = new Map<string, string[]>();
  const plain = output.split('\n').filter((line) => {
    const event = line.startsWith('{"Time":') && parseJsonAs(eventSchema, line);
    if (!event) return true;
    if (!packages.has(event.Package)) packages.set(event.Package, []);
    packages.get(event.Package)?.push(event.Output);
    return false;
  });
  return [...plain, ...[...packages.values()].flatMap((parts) => parts.join('').split('\n'))];
}

export const goTest: Runner = {
  // Setting GOFLAGS for the whole check would hide those of `go env -w`, and give way to those that a script sets.
  instrument({ command, env }, { reportsDir, files }) {
    if (files.endingIn('go.mod').length === 0) return { command, env };
    const addFlags = `case " $* " in *" test "*)
  export GOFLAGS="${FLAGS} \${GOFLAGS:-$("$program" env -json=false GOFLAGS)}"
  : > ${quote(join(reportsDir, REACHED))}
esac`;
    // The command may find its `go` elsewhere than on this PATH.
    const verbose = command.replace(/\bgo test(?= |$)/g, '$& -v');
    return wrapProgram({ command: verbose, env }, reportsDir, 'go', addFlags);
  },

  read({ output, files, reportsDir }) {
    if (files.endingIn('go.mod').length === 0) return [];
    const packages: Reported[][] = [];
    let lines: string[] = [];
    for (const line of withoutJson(output)) {
      const end = PACKAGE_END.exec(line);
      if (end) packages.push(packageResults(lines, end, files));
      if (end) lines = [];
      else lines.push(line);
    }
    // A `go` that the flags did not reach names only the tests that fail.
    const isQuiet = !existsSync(join(reportsDir, REACHED)) && !output.includes('=== RUN');
    return packages.length > 0 && !isQuiet ? [packages.flat()] : [];
  },

  unitOf: (file) => (file.endsWith('_test.go') ? posix.dirname(file) : null),
};
