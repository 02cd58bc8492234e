import type { Failure } from './evidence.ts';

export interface TestResult {
  /** `file::name`, which for pytest is its node id. */
  id: string;
  /** From the top of the project. A Go package that does not build has its folder here. */
  file: string;
  /** With the suites around it. Empty when the result stands for all of `file`, which did not load. */
  name: string;
  /** The words by which it is found in its file. */
  title: string;
  /**
   * `fail`: it ran and went wrong, by an assertion or any other error. `error`: it could not load or finish, or it
   * needs a name or a message that the code lacks, so it is no evidence against a rival of its author.
   */
  outcome: 'pass' | 'fail' | 'error' | 'skip';
  /** It failed by an assertion, and not by a crash. */
  asserted?: boolean;
  failure?: Failure;
}

/** Stands for a check that failed and named no test. */
export const WHOLE_CHECK: TestResult = { id: '', file: '', name: '', title: '', outcome: 'fail' };

export const NO_FAILURE: Failure = { message: '', expected: null, actual: null };

export function isRed({ outcome }: Pick<TestResult, 'outcome'>): boolean {
  return outcome === 'fail' || outcome === 'error';
}

export function covers(scope: string, file: string): boolean {
  return scope === '' || file === scope || file.startsWith(`${scope}/`);
}

export function labelOf({ name, file }: TestResult): string {
  return name || file || 'the check';
}
