import type { Check, CheckState } from './check.ts';
import type { Failure, Flag, GateEvidence, MatrixCell, SetupFault, TestChange } from './evidence.ts';

/** What the user said of a disputed test. */
export type Answer = 'right' | 'wrong';
export type Answers = Readonly<Record<string, Answer>>;

/**
 * Why the leading lanes lead: by what the user said of a test, by that kind of evidence, or by `default`, when the
 * others dropped out or all are level and nothing shows that the task is done.
 */
export type Basis = 'answer' | 'hidden_tests' | 'tests' | 'probes' | 'default';

export interface LaneVerdict {
  id: string;
  check: CheckState;
  /** Each of `[race] checks`, by name. */
  checks: Record<string, CheckState>;
  flags: Flag[];
  /** From 1. Equal evidence gives equal rank. */
  rank: number;
  why: string;
  /** It completed and, where tests ran, nothing bars it from winning. */
  fit: boolean;
  /** Some test fails on the base and passes on this lane. */
  proven: boolean;
  identicalTo: string[];
  /** What a retry sends to the lane. It never names or quotes a hidden test. */
  failure: string | null;
}

/**
 * A test that the user is asked about, with what the first lane that fails it gave. It is either a lane's test that a
 * rival fails, or a test of the base that a lane removed or changed, which no lane need fail.
 */
export interface Dispute extends Failure {
  id: string;
  test: string;
  file: string;
  code: string | null;
  /** A lane, or `base`. */
  author: string;
  /** What lanes did to a test of the base. Empty for a lane's own test. */
  changedBy: TestChange[];
  passes: string[];
  fails: string[];
  answer: Answer | null;
}

export interface Verdict {
  verdict: 'winner' | 'tie' | 'none_passed' | 'unverified';
  winner: string | null;
  /** The lane to land when none is named: the winner, or the first of a tie between identical results. */
  pick: string | null;
  basis: Basis;
  summary: string;
  check: Check | null;
  base: CheckState;
  /** The commands of `[race] checks`. */
  gates: GateEvidence[];
  /** Why the check could not run on the base or on any lane. The verdict is then `unverified`, and no lane is fit. */
  setupFault: SetupFault | null;
  /** The first few tests that are red on the base and on every lane. */
  setAside: string[];
  lanes: LaneVerdict[];
  /** A lane that was out before the cross-tests has no row or column, and one that wrote no test has no column. */
  matrix: MatrixCell[];
  /** Those that decide the verdict come first. */
  disputes: Dispute[];
}
