import { oneLine } from '../events/plain-text.ts';
import type { LaneReport } from '../lanes/report.ts';
import type { Evidence, HiddenRun, LaneEvidence } from '../verdict/evidence.ts';
import { named } from '../verdict/ranking/phrases.ts';
import { hiddenTestsRan } from '../verdict/ranking/standing.ts';
import { describeObstacle } from '../verdict/ranking/why.ts';
import type { Run } from './finished-race.ts';
import { testsNotPassed } from './suite/named-tests.ts';

const MAX_WHY_CHARS = 500;

type Grade = Pick<Run, 'outcome' | 'why'>;

const passed = (why: string): Grade => ({ outcome: 'passed', why });
const failed = (why: string): Grade => ({ outcome: 'failed', why });
const error = (why: string): Grade => ({ outcome: 'error', why });
const some = (names: readonly string[]): string => named({ count: names.length, names: [...names] });

function byCheck({ check, obstacle }: LaneEvidence, { base }: Evidence): Grade {
  if (check === 'abstained' && base === 'abstained') return error('the check ran no test, or was not found');
  if (obstacle) return failed(describeObstacle(obstacle));
  return check === 'passed' ? passed('passes the check') : failed('fails the check');
}

function byHiddenTests(run: HiddenRun, evidence: Evidence, mustPass: readonly string[]): Grade {
  if (!hiddenTestsRan(evidence.lanes)) return error('the check ran none of the hidden tests');
  const missed = testsNotPassed(mustPass, run);
  if (missed === null) {
    if (run.state === 'passed' && run.failed.length === 0) return passed('passes the check with the hidden tests');
    return failed(run.failed.length > 0 ? `fails ${some(run.failed)}` : 'does not pass the hidden tests');
  }
  const ranNowhere = evidence.lanes.every(({ hidden }) => !hidden || hidden.passed.length + hidden.failed.length === 0);
  if (ranNowhere && evidence.base !== 'passed') return error('none of the named tests ran; is the set-up complete?');
  return missed.length > 0 ? failed(`does not pass ${some(missed)}`) : passed('passes the named tests');
}

function gradeOf(lane: LaneReport, evidence: Evidence | null, mustPass: readonly string[]): Grade {
  if (lane.fault) return error(lane.error ?? `the ${lane.fault} failed`);
  if (lane.reason !== 'completed') return failed(`did not finish: ${lane.reason}`);
  const own = evidence?.lanes.find(({ id }) => id === lane.id);
  if (!evidence || !own) return error('the check could not be run');
  if (!own.hidden) return byCheck(own, evidence);
  // Hidden tests run with the base's own tests and check put back, so no other obstacle can have helped the lane.
  const { obstacle } = own;
  if (obstacle?.kind === 'no_change' || obstacle?.kind === 'exits') return failed(describeObstacle(obstacle));
  return byHiddenTests(own.hidden, evidence, mustPass);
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
