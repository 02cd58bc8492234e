import { FAILS_ON_BASE_HINT } from '../guard/sandbox/hint.ts';
import type { Evidence, LaneEvidence } from './evidence.ts';
import { disputesOf } from './ranking/disputes.ts';
import { retryMessage } from './ranking/retry-message.ts';
import { hiddenTestsRan, STAGES, type Stage, type Standing, standings } from './ranking/standing.ts';
import { summarize } from './ranking/summary.ts';
import { describeObstacle, why } from './ranking/why.ts';
import type { Answers, LaneVerdict, Verdict } from './verdict.ts';

type Ruling = Pick<Verdict, 'verdict' | 'winner' | 'pick' | 'summary' | 'lanes' | 'disputes'>;

function facts(lane: LaneEvidence, evidence: Evidence): Pick<LaneVerdict, 'id' | 'check' | 'flags' | 'identicalTo'> {
  const twins = evidence.lanes.filter((other) => other.id !== lane.id && other.tree === lane.tree);
  return { id: lane.id, check: lane.check, flags: lane.flags, identicalTo: twins.map(({ id }) => id) };
}

/** Lanes at the same stage share a rank, and the ranks that they would have taken are skipped: 1, 1, 3. */
function rankOf(stage: Stage, all: readonly Standing[]): number {
  return 1 + all.filter((other) => STAGES.indexOf(other.stage) < STAGES.indexOf(stage)).length;
}

function noTestRan({ check, base, lanes }: Evidence): boolean {
  if (!check) return true;
  return base === 'abstained' && lanes.every((lane) => lane.check === 'abstained') && !hiddenTestsRan(lanes);
}

function unverified(evidence: Evidence): Ruling {
  const cause = evidence.check ? 'the check ran no test' : 'there is no check';
  // Running no test is no fault where nobody ran one.
  const excused = evidence.lanes.map((lane) =>
    lane.obstacle?.kind === 'no_tests' ? { ...lane, obstacle: null } : lane,
  );
  const all = standings({ ...evidence, lanes: excused }, {});
  const lanes = all.map(({ lane, stage }) => ({
    ...facts(lane, evidence),
    rank: rankOf(stage, all),
    why: lane.obstacle ? describeObstacle(lane.obstacle) : `unverified: ${cause}`,
    fit: lane.obstacle?.kind !== 'unfinished',
    failure: null,
  }));
  const summary = `Unverified: ${cause}. Name a test command with --check.`;
  return { verdict: 'unverified', winner: null, pick: null, summary, lanes, disputes: [] };
}

function ranked(evidence: Evidence, answers: Answers): Ruling {
  const all = standings(evidence, answers);
  const lanes = all.map((standing) => ({
    ...facts(standing.lane, evidence),
    rank: rankOf(standing.stage, all),
    why: why(standing, evidence, answers),
    fit: standing.stage === 'leads',
    failure: retryMessage(standing, evidence.check?.command ?? ''),
  }));
  const leaders = lanes.filter(({ fit }) => fit);
  const disputes = disputesOf(evidence, answers);
  const rest = { summary: summarize(evidence, leaders, disputes), lanes, disputes };

  const [first, ...others] = leaders;
  if (!first) return { verdict: 'none_passed', winner: null, pick: null, ...rest };
  if (others.length === 0) return { verdict: 'winner', winner: first.id, pick: first.id, ...rest };
  const identical = others.every(({ id }) => first.identicalTo.includes(id));
  return { verdict: 'tie', winner: null, pick: identical ? first.id : null, ...rest };
}

/** The verdict, from the evidence and the user's answers to disputed tests. It runs nothing. */
export function decide(evidence: Evidence, answers: Answers = {}): Verdict {
  const { check, base, setAside, matrix } = evidence;
  const ruling = noTestRan(evidence) ? unverified(evidence) : ranked(evidence, answers);
  const summary = evidence.sandboxSuspected ? `${ruling.summary} ${FAILS_ON_BASE_HINT}` : ruling.summary;
  return { ...ruling, summary, check, base, setAside: setAside.names, matrix };
}
