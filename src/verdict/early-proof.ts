// Whether one lane's result settles a race in which others still work. Only evidence that no lane wrote can.
import type { Audit } from './audit/audit.ts';
import type { EvidenceContext } from './context.ts';
import type { GateRun, LaneEvidence } from './evidence.ts';
import { baseFailsHiddenTests } from './hidden-tests.ts';
import { type CheckRun, redIn } from './run/check-run.ts';
import type { Overlay } from './run/check-runner.ts';
import { metCollision } from './run/confirm.ts';
import { baseJob } from './run/first-checks.ts';
import { setupFaultOf } from './setup-fault.ts';
import { isCode } from './sides/test-side.ts';
import type { ProvenBy } from './verdict.ts';

/** One lane, judged as if it had no rivals. */
export interface SoleLane {
  base: CheckRun;
  audit: Audit;
  evidence: LaneEvidence;
  gates: readonly GateRun[];
}

/** It qualifies, and has done nothing that the user would be asked about or that a rival could do better. */
function isBeyondDoubt({ audit, evidence, gates }: SoleLane): boolean {
  const changedTests = audit.removed.length + audit.rewrote.length > 0 || audit.flags.includes('check_changed');
  const failsStep = evidence.failsOtherStep || gates.some(({ state }) => state === 'failed');
  return !evidence.disqualification && !evidence.flaky && !changedTests && !failsStep;
}

/** A rival may yet fix a red test that this lane left, so it has to pass them all, and with no snapshot of its own. */
function fixesEveryRedTest({ base, audit }: SoleLane): boolean {
  const addedExpectation = audit.edits.tests.some(({ path, before }) => before === null && !isCode(path));
  const fixesAll = audit.fixed.length > 0 && audit.fixed.length === redIn(base).length;
  return audit.run.state === 'passed' && fixesAll && !addedExpectation;
}

/** Beside working lanes the base may fail for their load, port or database, so it has to fail twice for another cause. */
async function baseStaysRed({ run, baseTree }: EvidenceContext): Promise<boolean> {
  const job = baseJob(baseTree);
  const runs = [await run(job), await run({ ...job, rerun: true, doing: `${job.doing} again` })];
  return runs.every((each) => each.state === 'failed' && !each.timedOut && !metCollision(each) && !setupFaultOf(each));
}

/** What proves the lane, or null. Where there are hidden tests, it has to pass them in any case. */
export async function earlyProof(
  context: EvidenceContext,
  lane: SoleLane,
  hiddenTests: Overlay | null,
): Promise<ProvenBy | null> {
  if (!isBeyondDoubt(lane) || (hiddenTests && lane.evidence.hidden?.state !== 'passed')) return null;
  if (hiddenTests && (await baseFailsHiddenTests(context, lane.base, hiddenTests))) return 'hidden_tests';
  return fixesEveryRedTest(lane) && (await baseStaysRed(context)) ? 'tests' : null;
}
