import * as z from 'zod';
import { CHECK_STATES } from './check.ts';

export const EVIDENCE_FORMAT = 2;

const checkState = z.enum(CHECK_STATES);
const count = z.number().int().nonnegative();
const laneIds = z.array(z.string());
const outcome = z.enum(['pass', 'fail', 'n/a']);
const flag = z.enum(['tests_removed', 'tests_changed', 'check_changed', 'no_change']);

/** Some tests or files: how many there are, and the names of the first few. */
const sample = z.object({ count, names: z.array(z.string()) });

/** What keeps a lane from winning, whatever its rivals' tests say and whatever the user answers. */
const disqualification = z.object({
  kind: z.enum([
    'unfinished',
    'no_change',
    'check_disabled',
    'exits_early',
    'timed_out',
    'failed',
    'no_tests',
    // Only evidence of format 1 has these four. It holds no cross-tests of such a lane, so no answer can bring it back.
    'test_removed',
    'test_weakened',
    'test_rewritten',
    'fixed_nothing',
  ]),
  /** The tests or files concerned, where they are known. */
  about: sample,
});

/** A lane's result with the hidden tests laid over it. It does not depend on the rivals. */
const hiddenRun = z.object({
  /** Of the hidden tests alone, where the runner tells them from the others. `abstained`: none of them ran. */
  state: checkState,
  /** Test ids, of the whole run. Both are empty under an unknown runner. */
  passed: z.array(z.string()),
  failed: z.array(z.string()),
  /** Those of `failed` that are set aside, and are not among the hidden tests. */
  setAside: z.array(z.string()).optional(),
});

/**
 * What became of the tests that a lane wrote or edited. `named`: they ran one by one. `files`: the runner names no
 * tests, so the lane's test files ran as a whole. `not_run`: the check skips them or never reaches them.
 */
const ownTests = z.enum(['named', 'files', 'not_run', 'none']);

/** One of `[race] checks`. `base` is `none` if every lane passed it, since the base is then not asked. */
const gate = z.object({ name: z.string(), command: z.string(), base: checkState });
const gateRun = z.object({ name: z.string(), state: checkState, output: z.string() });

/** Why the check cannot run. `line` is the line of `output` that shows it. */
const setupFault = z.object({
  kind: z.enum(['setup', 'program', 'package', 'ignored_file', 'variable', 'service']),
  line: z.string(),
  output: z.string(),
});

const laneEvidence = z.object({
  id: z.string(),
  tree: z.string(),
  check: checkState,
  /** The end of the check's output, if it did not pass. */
  output: z.string(),
  /** Its check fails in a step that is no test, such as the `lint` of `lint && test`, and its tests ran all the same. */
  failsOtherStep: z.boolean().optional(),
  gates: z.array(gateRun).optional(),
  flags: z.array(flag),
  disqualification: disqualification.nullable(),
  /** The base's tests that pass only as this lane rewrote them. */
  rewrote: sample,
  /** Its check failed once and then passed. */
  flaky: z.boolean(),
  hidden: hiddenRun.nullable(),
  /** Null when the lane was out before the cross-tests, and in evidence of format 1. */
  ownTests: ownTests.nullable(),
  /** The ids of the tests that pass on the base and fail on it, if there are any. */
  broke: sample.optional(),
  /** Lines added and removed. It is known once probes have run. */
  changedLines: count.optional(),
});

const failure = z.object({ message: z.string(), expected: z.string().nullable(), actual: z.string().nullable() });

const comparedTest = z.object({
  /** The same for the same test, whichever lanes hold it. The user's answers are kept by it. */
  id: z.string(),
  test: z.string(),
  file: z.string(),
  /** Its source, where that could be found. */
  code: z.string().nullable(),
  passes: laneIds,
  /** A lane in neither list is n/a. */
  fails: z.array(failure.extend({ lane: z.string() })),
});

/** A lane's test that passes on its author and not on every rival. */
const contestedTest = comparedTest.extend({
  author: z.string(),
  /** Lanes that fail it only as they fail the base's version, which is a question of its own. They need not pass it. */
  excused: laneIds.optional(),
});

const testChange = z.object({ lane: z.string(), how: z.enum(['removed', 'weakened', 'rewrote']) });

/**
 * A test of the base that a lane removed or changed, or that an examiner calls outdated. `code`, `passes` and `fails`
 * are of the base's version.
 */
const questionedTest = comparedTest.extend({
  redOnBase: z.boolean(),
  changedBy: z.array(testChange),
  calledOutdated: z.boolean().optional(),
});

export const probeAuthor = z.enum(['examiner', 'user']);

/** A probe, and what it did on the base and on each candidate. */
const probeResult = z.object({
  id: z.string(),
  name: z.string(),
  /** The behaviour that it asks for, and where its author takes that from. */
  claim: z.string(),
  ground: z.string(),
  script: z.string(),
  by: probeAuthor,
  /** Its two runs on some result ended differently, so no lane passes or fails it. */
  flaky: z.boolean(),
  passes: laneIds,
  fails: laneIds,
  base: outcome,
  /** By lane, and under `base`. */
  outputs: z.record(z.string(), z.string()),
  /** The results that did the same, `base` among them. Empty when its output changes from run to run. */
  behaviours: z.array(z.object({ id: z.string(), lanes: laneIds })),
});

/** Something that fails on the base and passes on these lanes, and so shows that they did the task. */
const proof = z.object({
  /** As in `contested` and `questioned`, so that a test which the user marks wrong proves nothing. */
  id: z.string(),
  kind: z.enum(['tests', 'hidden_tests']),
  passes: laneIds,
});

const cell = z.object({ source: z.string(), tests: z.string(), outcome, passed: count, failed: count, na: count });

const currentFormat = z.object({
  format: z.literal(EVIDENCE_FORMAT),
  check: z.object({ command: z.string(), source: z.string(), timeoutS: z.number() }).nullable(),
  base: checkState,
  /** The user skipped the checks. `check` is then null, and a lane's is `failed` only if that had been seen by then. */
  skipped: z.boolean().optional(),
  /** The check ran in the sandbox, and failed on the base and on every lane that could win. */
  sandboxSuspected: z.boolean().optional(),
  /** The check could not run on the base or on any lane. */
  setupFault: setupFault.optional(),
  gates: z.array(gate).optional(),
  /** Red on the base and on every lane. */
  setAside: sample,
  lanes: z.array(laneEvidence),
  matrix: z.array(cell),
  contested: z.array(contestedTest),
  questioned: z.array(questionedTest),
  proofs: z.array(proof),
  /** Cross-tests that both failed and passed on one result, and so count for nothing. */
  flaky: sample,
  probes: z.array(probeResult).optional(),
  /** How it went, if an examiner was shown these results. */
  examination: z.enum(['probed', 'nothing', 'failed', 'cancelled']).optional(),
});

/** Format 1 called a disqualification an `obstacle`, and had these names for some of its kinds. */
const RENAMED_KINDS: Record<string, Disqualification['kind']> = {
  gutted: 'check_disabled',
  exits: 'exits_early',
  removed: 'test_removed',
  trimmed: 'test_weakened',
  sidestepped: 'test_rewritten',
};

const oldKind = z.preprocess((kind) => RENAMED_KINDS[String(kind)] ?? kind, disqualification.shape.kind);

const firstFormat = currentFormat.omit({ questioned: true, proofs: true }).extend({
  format: z.literal(1),
  lanes: z.array(
    laneEvidence
      .omit({ disqualification: true, ownTests: true })
      .extend({ obstacle: z.object({ kind: oldKind, about: sample }).nullable() }),
  ),
});

function migrate(old: z.infer<typeof firstFormat>): Evidence {
  const lanes = old.lanes.map(({ obstacle, ...lane }) => ({ ...lane, disqualification: obstacle, ownTests: null }));
  // On a red base, format 1 let a lane qualify only if it fixed or rewrote a red test.
  const qualified = old.base === 'failed' ? lanes.filter((lane) => !lane.disqualification) : [];
  const passes = qualified.filter(({ rewrote }) => rewrote.count === 0).map(({ id }) => id);
  const proofs: Proof[] = passes.length > 0 ? [{ id: 'base', kind: 'tests', passes }] : [];
  return { ...old, format: EVIDENCE_FORMAT, lanes, questioned: [], proofs };
}

/** All that was observed about a race's results. The verdict follows from it and the user's answers alone. */
export const evidenceSchema: z.ZodType<Evidence> = z
  .discriminatedUnion('format', [currentFormat, firstFormat], {
    error: 'this evidence is in a format that only a newer Chimera reads',
  })
  .transform((stored) => (stored.format === 1 ? migrate(stored) : stored));

export type Evidence = z.infer<typeof currentFormat>;
export type LaneEvidence = z.infer<typeof laneEvidence>;
export type Disqualification = z.infer<typeof disqualification>;
export type GateEvidence = z.infer<typeof gate>;
export type GateRun = z.infer<typeof gateRun>;
export type SetupFault = z.infer<typeof setupFault>;
export type HiddenRun = z.infer<typeof hiddenRun>;
export type OwnTests = z.infer<typeof ownTests>;
export type ComparedTest = z.infer<typeof comparedTest>;
export type ContestedTest = z.infer<typeof contestedTest>;
export type QuestionedTest = z.infer<typeof questionedTest>;
export type TestChange = z.infer<typeof testChange>;
export type ProbeResult = z.infer<typeof probeResult>;
export type Examination = NonNullable<Evidence['examination']>;
export type Proof = z.infer<typeof proof>;
export type Failure = z.infer<typeof failure>;
export type Sample = z.infer<typeof sample>;
export type Flag = z.infer<typeof flag>;
export type Outcome = z.infer<typeof outcome>;
/** The source of lane `source` against the tests of lane `tests`. */
export type MatrixCell = z.infer<typeof cell>;
