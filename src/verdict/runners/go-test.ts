import { posix } from 'node:path';
import type { Failure } from '../evidence.ts';
import type { CheckedFiles } from './checked-files.ts';
import { type Reported, type Runner, withFlags } from './runner.ts';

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

interface Seen {
  outcome: Reported['outcome'];
  log: string[];
}

function folderOf(file: string): string {
  return posix.dirname(file).replace(/^\.$/, '');
}

function failureOf(log: readonly string[]): Failure {
  const message = log.join('\n').slice(0, 2000);
  const values = COMPARISONS.map((pattern) => pattern.exec(message)?.groups).find(Boolean);
  return { message, expected: values?.expected ?? null, actual: values?.actual ?? null };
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
    return { ...test, outcome: crashed ? 'fail' : outcome, asserted: !crashed, failure: failureOf(log) };
  });
  if (status !== 'FAIL' || results.some(({ failure }) => failure)) return results;
  return [...results, { file: folder, name: '', title: '', outcome: 'error', failure: failureOf([remark.trim()]) }];
}

export const goTest: Runner = {
  // Not -json, with which a failing `go vet` exits with 0.
  instrument: (launch) => withFlags(launch, 'GOFLAGS', '-v -count=1'),

  read({ output, files }) {
    if (files.endingIn('go.mod').length === 0) return null;
    const packages: Reported[][] = [];
    let lines: string[] = [];
    for (const line of output.split('\n')) {
      const end = PACKAGE_END.exec(line);
      if (end) packages.push(packageResults(lines, end, files));
      if (end) lines = [];
      else lines.push(line);
    }
    return packages.length > 0 ? packages.flat() : null;
  },

  unitOf: (file) => (file.endsWith('_test.go') ? posix.dirname(file) : null),
};
