import { type Audit, audit } from './audit/audit.ts';
import { namesOf } from './audit/edits.ts';
import type { Check } from './check.ts';
import type { Court, Entry } from './court.ts';
import { crossTests } from './cross/cross-tests.ts';
import { EVIDENCE_FORMAT, type Evidence, type HiddenRun, type LaneEvidence } from './evidence.ts';
import { runHiddenTests } from './hidden-tests.ts';
import { obstacleOf, type RedBase, weighBase } from './qualify.ts';
import { contenders } from './ranking/standing.ts';
import { type CheckRun, failedInSandbox, redIn } from './run/check-run.ts';
import { runConfirmed } from './run/confirm.ts';
import type { Overlay, Trial } from './run/trials.ts';
import { sampleOf } from './sample.ts';
import { labelOf } from './test-result.ts';

const MAX_FAILURES_QUOTED = 5;

export function baseTrial(tree: string): Trial {
  return { tree, from: null, doing: 'checking the base' };
}

/** The failures come first, because the end of a long output may not reach back to them. */
function failureOutput(run: CheckRun, { setAside }: RedBase): string {
  if (run.state === 'passed') return '';
  const aside = new Set(setAside.map(({ id }) => id));
  const failures = redIn(run)
    .filter(({ id, failure }) => failure?.message && !aside.has(id))
    .slice(0, MAX_FAILURES_QUOTED)
    .map(({ file, name, failure }) => `FAILED ${file} ${name}\n${failure?.message}`);
  return [...failures, run.output].join('\n\n');
}

function laneEvidence(lane: Audit, base: RedBase, hidden: HiddenRun | null): LaneEvidence {
  const { entry, run, flags, rewrote, edits } = lane;
  return {
    id: entry.id,
    tree: entry.tree,
    check: run.state,
    output: failureOutput(run, base),
    flags,
    obstacle: obstacleOf(lane, base, hidden),
    rewrote: sampleOf(rewrote.flatMap((test) => namesOf(test, edits))),
    flaky: run.flaky,
    hidden,
  };
}

async function auditAll(court: Court, entries: readonly Entry[]): Promise<{ base: RedBase; audits: Audit[] }> {
  const against = async (baseRun: Promise<CheckRun>): Promise<{ base: RedBase; audits: Audit[] }> => {
    const [run, ...audits] = await Promise.all([baseRun, ...entries.map((entry) => audit(court, entry, baseRun))]);
    return { base: weighBase(run, audits), audits };
  };
  const first = await against(court.run(baseTrial(court.baseTree)));
  // Only beside tests that are set aside does a red test earn a lane anything, so only then can a flaky one mislead.
  return first.base.setAside.length > 0 ? against(runConfirmed(court.run, baseTrial(court.baseTree))) : first;
}

/** Checks the base and each lane, then runs the hidden tests, then crosses the lanes that are left. */
export async function gatherEvidence(
  court: Court,
  entries: readonly Entry[],
  { check, hiddenTests }: { check: Check | null; hiddenTests: Overlay | null },
): Promise<Evidence> {
  const { base, audits } = await auditAll(court, entries);
  const lanes = await Promise.all(
    audits.map(async (lane) => {
      const hidden = hiddenTests && lane.entry.completed ? await runHiddenTests(court, lane, hiddenTests) : null;
      return laneEvidence(lane, base, hidden);
    }),
  );
  const left = contenders(lanes).map(({ id }) => id);
  const field = audits.filter(({ entry }) => left.includes(entry.id));
  const sandboxSuspected =
    failedInSandbox(base.run) && !lanes.some((lane) => lane.check === 'passed' && !lane.obstacle);
  return {
    format: EVIDENCE_FORMAT,
    check,
    base: base.run.state,
    ...(sandboxSuspected && { sandboxSuspected }),
    setAside: sampleOf(base.setAside.map(labelOf)),
    lanes,
    ...(await crossTests(court, field)),
  };
}
