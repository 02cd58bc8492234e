import type { CheckResult } from '../check.ts';
import { covers, isRed, type TestResult, WHOLE_CHECK } from '../test-result.ts';

/** One run of the check. */
export interface CheckRun extends CheckResult {
  timedOut: boolean;
  sandboxed: boolean;
  exitCode: number | null;
  /** The check did not start. The output is the set-up's. */
  setupFailed?: boolean;
  /** The line in which it asks for a file that only the user's folder has. */
  ignoredFileLine?: string;
  /** By id. Null when no runner that Chimera knows has reported. */
  tests: Map<string, TestResult> | null;
  /** The test files of each time that a runner started. */
  filesByStart?: string[][];
}

/** What a shell answers for a program that it cannot find. */
export const COMMAND_NOT_FOUND = 127;

/** It ran in the sandbox and failed, or did not find its program, which the sandbox may have hidden. */
export function failedInSandbox({ sandboxed, state, exitCode }: CheckRun): boolean {
  return sandboxed && (state === 'failed' || exitCode === COMMAND_NOT_FOUND);
}

export function testsOf(run: CheckRun): TestResult[] {
  return [...(run.tests?.values() ?? [])];
}

/** What failed: the tests, or the check as a whole if it names none. */
export function redIn(run: CheckRun): TestResult[] {
  const red = testsOf(run).filter(isRed);
  return red.length === 0 && run.state === 'failed' ? [WHOLE_CHECK] : red;
}

/** Whether the named `test`, which another run reported, is red in this one. */
export function isRedIn(run: CheckRun, { id }: TestResult): boolean {
  const same = run.tests?.get(id);
  return same !== undefined && isRed(same);
}

/** Whether `test`, which another run reported, passes in this one. */
export function passesIn(run: CheckRun, test: TestResult): boolean {
  if (test === WHOLE_CHECK) return run.state === 'passed';
  const same = run.tests?.get(test.id);
  if (same) return same.outcome === 'pass';
  // A file that did not load, or a suite whose set-up failed, has no result of its own once it works.
  const inside = testsOf(run).filter(({ file, name }) => covers(test.file, file) && isInside(name, test.name));
  return isRed(test) && inside.some(({ outcome }) => outcome === 'pass') && !inside.some(isRed);
}

/** Whether a test is one of `scopes`, or lies in a file or package among them that did not load. */
export function within(scopes: readonly TestResult[]): (test: TestResult) => boolean {
  const ids = new Set(scopes.map(({ id }) => id));
  const broad = scopes.filter(({ name }) => name === '');
  return (test) => ids.has(test.id) || broad.some(({ file }) => covers(file, test.file));
}

function isInside(name: string, suite: string): boolean {
  return suite === '' || name.startsWith(`${suite} > `) || name.startsWith(`${suite}/`);
}
