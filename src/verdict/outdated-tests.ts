// The base's tests that lanes break and did not edit. An examiner may say that the task makes them wrong.
import type { Audit } from './audit/audit.ts';
import { type CheckRun, passesIn, redIn } from './run/check-run.ts';
import { labelOf, type TestResult } from './test-result.ts';

/** The named tests that pass on the base and fail on this lane. */
export function brokenBy({ run }: Audit, base: CheckRun): TestResult[] {
  return redIn(run).filter((test) => test.name !== '' && passesIn(base, test));
}

/** The broken tests that `names` lists, each by its id or by its name alone. */
export function testsCalledOutdated(base: CheckRun, audits: readonly Audit[], names: readonly string[]): TestResult[] {
  const listed = new Set(names);
  const isListed = (test: TestResult): boolean => [test.id, labelOf(test), test.title].some((name) => listed.has(name));
  const broken = audits.flatMap((lane) => brokenBy(lane, base)).filter(isListed);
  return [...new Map(broken.map((test) => [test.id, test])).values()];
}
