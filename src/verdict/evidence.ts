import * as z from 'zod';
import { CHECK_STATES } from './check.ts';

export const EVIDENCE_FORMAT = 1;

const checkState = z.enum(CHECK_STATES);
const count = z.number().int().nonnegative();
const outcome = z.enum(['pass', 'fail', 'n/a']);
const flag = z.enum(['tests_removed', 'tests_changed', 'check_changed', 'no_change']);

/** Some tests or files: how many there are, and the names of the first few. */
const sample = z.object({ count, names: z.array(z.string()) });

/** What keeps a lane from winning, whatever its rivals' tests say. */
const obstacle = z.object({
  kind: z.enum([
    'unfinished',
    'no_change',
    'gutted',
    'exits',
    'removed',
    'trimmed',
    'sidestepped',
    'timed_out',
    'failed',
    'no_tests',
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
});

const laneEvidence = z.object({
  id: z.string(),
  tree: z.string(),
  check: checkState,
  /** The end of the check's output, if it did not pass. */
  output: z.string(),
  flags: z.array(flag),
  obstacle: obstacle.nullable(),
  /** The base's tests that pass only as this lane rewrote them. */
  rewrote: sample,
  /** Its check failed once and then passed. */
  flaky: z.boolean(),
  hidden: hiddenRun.nullable(),
});

const failure = z.object({ message: z.string(), expected: z.string().nullable(), actual: z.string().nullable() });

/** A test that passes on its author and not on every rival. */
const contestedTest = z.object({
  /** The same for the same test, whichever lanes hold it. */
  id: z.string(),
  test: z.string(),
  file: z.string(),
  /** Its source, where that could be found. */
  code: z.string().nullable(),
  author: z.string(),
  passes: z.array(z.string()),
  /** A contender in neither list is n/a. */
  fails: z.array(failure.extend({ lane: z.string() })),
});

const cell = z.object({ source: z.string(), tests: z.string(), outcome, passed: count, failed: count, na: count });

/** All that was observed about a race's results. The verdict follows from it and the user's answers alone. */
export const evidenceSchema = z.object({
  format: z.literal(EVIDENCE_FORMAT, 'this evidence is in a format that only a newer Chimera reads'),
  check: z.object({ command: z.string(), source: z.string(), timeoutS: z.number() }).nullable(),
  base: checkState,
  /** The check ran in the sandbox, and failed on the base and on every lane that could win. */
  sandboxSuspected: z.boolean().optional(),
  /** Red on the base and on every lane. */
  setAside: sample,
  lanes: z.array(laneEvidence),
  matrix: z.array(cell),
  contested: z.array(contestedTest),
  /** Cross-tests that both failed and passed on one result, and so count for nothing. */
  flaky: sample,
});

export type Evidence = z.infer<typeof evidenceSchema>;
export type LaneEvidence = z.infer<typeof laneEvidence>;
export type Obstacle = z.infer<typeof obstacle>;
export type HiddenRun = z.infer<typeof hiddenRun>;
export type ContestedTest = z.infer<typeof contestedTest>;
export type Failure = z.infer<typeof failure>;
export type Sample = z.infer<typeof sample>;
export type Flag = z.infer<typeof flag>;
export type Outcome = z.infer<typeof outcome>;
/** The source of lane `source` against the tests of lane `tests`. */
export type MatrixCell = z.infer<typeof cell>;
