import type { Check, CheckState } from './check.ts';
import type { Failure, Flag, GateEvidence, MatrixCell, ProbeResult, SetupFault, TestChange } from './evidence.ts';

/** Stands for the base in a list of lanes. */
export const BASE = 'base';

/** What the user said of a disputed test or probe. */
export type Answer = 'right' | 'wrong';
export type Answers = Readonly<Record<string, Answer>>;

/**
 * Why the leading lanes lead: by what the user said of a test, by that kind of evidence, or by `default`, when the
 * others dropped out or all are level and nothing shows that the task is done.
 */
export type Basis = 'answer' | 'hidden_tests' | 'tests' | 'probes' | 'default';

/** Evidence that no lane wrote: the hidden tests, or the tests that fail on the base. */
export type ProvenBy = Extract<Basis, 'hidden_tests' | 'tests'>;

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
  /** Some test or probe fails on the base and passes on this lane. */
  proven: boolean;
  identicalTo: string[];
  /** What a retry sends to the lane. It never names or quotes a hidden test. */
  failure: string | null;
}

/**
 * A test that the user is asked about, with what the first lane that fails it gave. It is either a lane's test that a
 * rival fails, a test of the base that is in question, which no lane need fail, or a probe.
 */
export interface Dispute extends Failure {
  id: string;
  test: string;
  file: string;
  code: string | null;
  /** A lane or `base`; for a probe, `examiner` or `user`. */
  author: string;
  /** What lanes did to a test of the base. Empty for a lane's own test. */
  changedBy: TestChange[];
  passes: string[];
  fails: string[];
  answer: Answer | null;
  /** An examiner says that the task makes this test of the base wrong. */
  calledOutdated?: boolean;
  /** Set for a probe, whose name is `test` and whose script is `code`. */
  probe?: Pick<ProbeResult, 'claim' | 'ground' | 'base' | 'outputs'>;
}

/** A probe that leading lanes pass in different ways. Only the user can say which they want. */
export interface Choice extends Pick<ProbeResult, 'id' | 'name' | 'claim' | 'ground' | 'script'> {
  /** What it printed on the base. */
  base: string;
  /** Answering `right` to an option's id chooses it. Answering `wrong` to the probe's says that it does not matter. */
  options: { id: string; lanes: string[]; output: string }[];
}

export interface Verdict {
  verdict: 'winner' | 'tie' | 'none_passed' | 'unverified';
  winner: string | null;
  /** The lane to land when none is named: the winner, or one of a tie whose results are identical or behave alike. */
  pick: string | null;
  /** Why that one, in a tie of results that behave alike. */
  pickedBecause: string | null;
  basis: Basis;
  summary: string;
  check: Check | null;
  base: CheckState;
  /** The user skipped the checks. */
  skipped: boolean;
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
  probes: ProbeResult[];
  choice: Choice | null;
  /** An examiner could settle what the evidence leaves open, and none has examined these results to the end. */
  open: boolean;
}
