import type { Audit } from '../audit/audit.ts';
import type { EvidenceContext } from '../context.ts';
import type { Failure, OwnTests } from '../evidence.ts';
import type { CheckRun } from '../run/check-run.ts';
import type { TestResult } from '../test-result.ts';

/** One author, and the sources that its tests are to run on. */
export interface Crossing {
  context: EvidenceContext;
  /** The check on the base. */
  base: CheckRun;
  author: Audit;
  /** The lanes that are still in the race, the author among them. */
  contenders: readonly Audit[];
}

/** How one test fared on one lane's source. `excused`: the lane fails it only as it fails the base's version. */
export type CrossTestOutcome =
  { outcome: 'pass' | 'n/a' | 'excused' | 'flaky' } | { outcome: 'fail'; failure: Failure };

/** One test that a lane wrote or edited, which passes on that lane. */
export interface CrossTest {
  test: TestResult;
  /** For each contender, in order. */
  outcomes: CrossTestOutcome[];
  failsOnBase: boolean;
}

/** One author's tests against every contender's source, and the base's. */
export interface Column {
  author: Audit;
  kind: OwnTests;
  tests: CrossTest[];
}
