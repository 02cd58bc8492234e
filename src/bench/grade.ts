import { oneLine } from '../events/plain-text.ts';
import { showReason } from '../events/reason.ts';
import type { LaneReport } from '../lanes/results/report.ts';
import type { Evidence, HiddenRun, LaneEvidence } from '../verdict/evidence.ts';
import { named } from '../verdict/ranking/phrases.ts';
import { gateLoss, hiddenTestsRan, isProven, objectionTo } from '../verdict/ranking/rule.ts';
import { describeDisqualification, describeLoss } from '../verdict/ranking/why.ts';
import type { Run } from './finished-race.ts';
import { testsNotPassed } from './suite/named-tests.ts';

const MAX_WHY_CHARS = 500;

type Grade = Pick<Run, 'outcome' | 'why'>;

const passed = (why: string): Grade => ({ outcome: 'passed', why });
const failed = (why: string): Grade => ({ outcome: 'failed', why });
const error = (why: string): Grade => ({ outcome: 'error', why });
const some = (names: readonly string[]): string => named({ count: names.length, names: [...names] });

/** Nobody answers a bench's questions, so a lane that waits for an answer has not solved its task. */
function byCheck(lane: LaneEvidence, evidence: Evidence): Grade {
  if (lane.check === 'abstained' && evidence.base === 'abstained')
    return error('the check ran no test, or was not found');
  const objection = objectionTo(lane, { evidence, answers: {} });
  if (objection) return failed(describeLoss(lane, objection, { evidence, answers: {} }));
  return passed(
    lane.check === 'passed' ? 'passes the check' : 'passes the check (but for tests set aside or in question)',
  );
}

function byHiddenTests(laneId: string, run: HiddenRun, evidence: Evidence, mustPass: readonly string[]): Grade {
  if (!hiddenTestsRan(evidence.lanes)) return error('the check ran none of the hidden tests');
  const missed = testsNotPassed(mustPass, run);
  if (missed === null) {
    // As in a race, a test that is set aside is excused only in a lane that is shown to have done the task.
    const excused = new Set(isProven(laneId, { evidence, answers: {} }) ? run.setAside : []);
    const red = run.failed.filter((id) => !excused.has(id));
    if (run.state === 'passed' && red.length === 0) return passed('passes the check with the hidden tests');
    return failed(red.length > 0 ? `fails ${some(red)}` : 'does not pass the hidden tests');
  }
  const ranNowhere = evidence.lanes.every(({ hidden }) => !hidden || hidden.passed.length + hidden.failed.length === 0);
  if (ranNowhere && evidence.base !== 'passed') return error('none of the named tests ran; is the set-up complete?');
  return missed.length > 0 ? failed(`does not pass ${some(missed)}`) : passed('passes the named tests');
}

function gradeOf(lane: LaneReport, evidence: Evidence | null, mustPass: readonly string[]): Grade {
  if (lane.fault) return error(lane.error ?? `the ${lane.fault} failed`);
  if (lane.reason !== 'completed') return failed(`did not finish: ${showReason(String(lane.reason))}`);
  const own = evidence?.lanes.find(({ id }) => id === lane.id);
  if (!evidence || !own) return error('the check could not be run');
  if (evidence.setupFault) return error(`the check cannot run: ${evidence.setupFault.line || 'the set-up fails'}`);
  if (!own.hidden) return byCheck(own, evidence);
  // Hidden tests run with the base's own tests and check put back, so no other edit to them can have helped.
  const { disqualification } = own;
  if (disqualification?.kind === 'no_change' || disqualification?.kind === 'exits_early')
    return failed(describeDisqualification(disqualification));
  const gates = mustPass.length === 0 && gateLoss(own, { evidence, answers: {} });
  if (gates) return failed(describeLoss(own, gates, { evidence, answers: {} }));
  return byHiddenTests(own.id, own.hidden, evidence, mustPass);
}

/** Whether a lane solved the task. Unlike its rank in the race, this does not depend on the other lanes' tests. */
export function grade(lane: LaneReport, evidence: Evidence | null, mustPass: readonly string[]): Run {
  const { outcome, why } = gradeOf(lane, evidence, mustPass);
  return {
    outcome,
    why: oneLine(why, MAX_WHY_CHARS),
    cost: lane.totals.costUsd,
    elapsed_s: lane.elapsed_s,
    agent_version: lane.agent_version,
    model: lane.reported_model,
  };
}
