import type { EvidenceContext, LaneResult } from '../context.ts';
import type { Disqualification, Flag } from '../evidence.ts';
import { type CheckRun, passesIn, redIn } from '../run/check-run.ts';
import type { ConfirmedRun } from '../run/confirm.ts';
import type { TestResult } from '../test-result.ts';
import { endedTheTests, traceExits } from './early-exit.ts';
import { type LaneEdits, readEdits } from './edits.ts';
import { findingsOf, type LaneFindings } from './findings.ts';
import { restore, runRestored } from './restore.ts';
import { flagsOf, tamperingOf } from './tampering.ts';

/** What one lane did to the base's tests, judged without a look at its rivals. */
export interface Audit extends Pick<LaneFindings, 'edits' | 'unedited' | 'rewrote' | 'weakened' | 'removed'> {
  result: LaneResult;
  run: ConfirmedRun;
  flags: Flag[];
  /** How it made the check unable to fail, if it did. */
  tampering: Disqualification | null;
  /** The base's red tests that its source passes unedited. */
  fixed: TestResult[];
  /** Its source with the base's tests and check. */
  restoredTree: string;
}

/** The source files with an added exit, if one of them ends the test run. */
async function earlyExits({ split, run }: EvidenceContext, result: LaneResult, edits: LaneEdits): Promise<string[]> {
  const rewritten = traceExits(edits.source);
  if (rewritten.size === 0) return [];
  const tree = await split.write(result.tree, rewritten);
  const traced = await run({ tree, from: result, doing: `tracing ${result.id}'s exit` });
  const source = (await split.store.list(result.tree)).filter((path) => !split.isTestSide(path));
  const isSource = (program: string): boolean => source.some((path) => `/${path}`.endsWith(`/${program}`));
  return endedTheTests(traced, isSource) ? [...rewritten.keys()] : [];
}

/** `run` is the check on the lane as it is, and `base` the check on the base. */
export async function audit(
  context: EvidenceContext,
  result: LaneResult,
  { base, run }: { base: CheckRun; run: ConfirmedRun },
): Promise<Audit> {
  const edits = await readEdits(context.split, context.baseTree, result.tree);
  const restored = await restore(context, result, edits);
  const [unedited, exits] = await Promise.all([
    run.timedOut ? null : runRestored(context, result, { base, own: run, edits, restored }),
    run.exitCode === 0 ? earlyExits(context, result, edits) : [],
  ]);
  const findings = findingsOf({ base, run, unedited, edits, restored, exits, scripts: context.split.reach.files });
  const { rewrote, weakened, removed } = findings;
  const tampering = tamperingOf(findings);
  const rewritten = new Set(rewrote.map(({ id }) => id));
  const isFixed = (test: TestResult): boolean => !rewritten.has(test.id) && passesIn(unedited ?? run, test);
  return {
    ...{ result, run, edits, unedited, rewrote, weakened, removed, tampering },
    flags: result.tree === context.baseTree ? ['no_change'] : flagsOf(findings, tampering !== null),
    fixed: tampering ? [] : redIn(base).filter(isFixed),
    restoredTree: restored.tree,
  };
}
