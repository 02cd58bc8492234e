// This file and all that it imports also run in the browser, so none of them may import Node's modules or zod.
import { FAILS_ON_BASE_HINT } from '../guard/sandbox/hint.ts';
import type { Evidence, LaneEvidence, SetupFault } from './evidence.ts';
import { anyWillDo } from './ranking/any-will-do.ts';
import { candidatesOf, onlyBreaksBaseTests } from './ranking/candidates.ts';
import { disputesOf, probeDisputes } from './ranking/disputes.ts';
import { gateMessage } from './ranking/gates.ts';
import { levelOf, rankOf } from './ranking/order.ts';
import { countingProbes, openChoice, probesFailedBy } from './ranking/probes.ts';
import { failedProbes, retryMessage } from './ranking/retry-message.ts';
import {
  applyRule,
  awaitedQuestion,
  contenders,
  type Facts,
  gateLoss,
  hiddenTestsRan,
  isProven,
  isProvenByTests,
  type Loss,
  type Ranking,
} from './ranking/rule.ts';
import { setupAdvice } from './ranking/setup-advice.ts';
import { probeRemarks, summarize } from './ranking/summary.ts';
import { describeLoss, failsProbes, why } from './ranking/why.ts';
import type { Answers, Basis, LaneVerdict, Verdict } from './verdict.ts';

type Ruling = Pick<Verdict, 'verdict' | 'winner' | 'pick' | 'basis' | 'summary' | 'lanes' | 'disputes' | 'choice'> &
  Partial<Pick<Verdict, 'pickedBecause'>>;
type RankedLane = Omit<LaneVerdict, 'why' | 'fit' | 'failure'>;

const EXAMINATIONS = {
  probed: '',
  nothing: 'The examiner found nothing, so the verdict stands.',
  failed: 'The examiner failed, so the verdict stands.',
  cancelled: 'The examiner was cancelled, so the verdict stands.',
};

function rankLane(lane: LaneEvidence, losses: ReadonlyMap<string, Loss>, facts: Facts): RankedLane {
  const { lanes } = facts.evidence;
  const levels = lanes.map((each) => levelOf(each, losses.get(each.id), facts));
  return {
    id: lane.id,
    check: lane.check,
    checks: Object.fromEntries((lane.gates ?? []).map(({ name, state }) => [name, state])),
    flags: lane.flags,
    rank: rankOf(levelOf(lane, losses.get(lane.id), facts), levels),
    proven: isProven(lane.id, facts),
    identicalTo: lanes.filter((other) => other !== lane && other.tree === lane.tree).map(({ id }) => id),
  };
}

function noTestRan({ check, base, lanes }: Evidence): boolean {
  if (!check) return true;
  return base === 'abstained' && lanes.every((lane) => lane.check === 'abstained') && !hiddenTestsRan(lanes);
}

/** Whether a probe can stand in for tests: it passes on a lane, and fails on the base or on another. */
function hasTellingProbe(facts: Facts): boolean {
  return countingProbes(facts).some(
    ({ passes, fails, base }) => passes.length > 0 && (fails.length > 0 || base === 'fail'),
  );
}

/** Running no test is no fault where nobody ran one. */
function withoutTests(evidence: Evidence): Evidence {
  const excused = (lane: LaneEvidence): LaneEvidence =>
    lane.disqualification?.kind === 'no_tests' ? { ...lane, disqualification: null } : lane;
  return { ...evidence, lanes: evidence.lanes.map(excused) };
}

function whyUnverified({ check, skipped }: Evidence): [cause: string, advice: string] {
  if (skipped) return ['the checks were skipped', '/check or --recheck runs them.'];
  return [check ? 'the check ran no test' : 'there is no check', 'Name a test command with --check.'];
}

function unverified(facts: Facts): Ruling {
  const { evidence, answers } = facts;
  const [cause, advice] = whyUnverified(evidence);
  const losses = new Map<string, Loss>();
  for (const lane of evidence.lanes) {
    const { id, disqualification } = lane;
    const gates = gateLoss(lane, facts);
    const test = awaitedQuestion(id, { evidence, answers: {} });
    if (disqualification) losses.set(id, { kind: 'disqualified' });
    else if (test) losses.set(id, { kind: 'in_question', test });
    else if (gates) losses.set(id, gates);
  }
  const lanes = evidence.lanes.map((lane) => {
    const loss = losses.get(lane.id);
    const failed = probesFailedBy(lane.id, facts);
    const caveats = [
      evidence.skipped && lane.check === 'failed' && 'its own check had failed by then',
      failed.length > 0 && failsProbes(failed),
    ];
    return {
      ...rankLane(lane, losses, facts),
      why: loss ? describeLoss(lane, loss, facts) : [`unverified: ${cause}`, ...caveats].filter(Boolean).join('; '),
      fit: lane.disqualification?.kind !== 'unfinished' && !gateLoss(lane, facts),
      failure: [gateMessage(lane, evidence), failedProbes(lane.id, facts)].filter(Boolean).join('\n\n') || null,
    };
  });
  const left = lanes.map(({ id }) => id).filter((id) => !losses.has(id));
  const summary = [`Unverified: ${cause}. ${advice}`, ...probeRemarks(left, 'default', facts)].join(' ');
  const rest = { summary, lanes, disputes: probeDisputes(evidence, answers), choice: openChoice(left, facts) };
  return { verdict: 'unverified', winner: null, pick: null, basis: 'default', ...rest };
}

/** The fault is the set-up's, so no lane is blamed for its check. None is fit either, since none was tested. */
function cannotRun(evidence: Evidence, fault: SetupFault): Ruling {
  const excused = (lane: LaneEvidence): LaneEvidence =>
    ['failed', 'no_tests'].includes(lane.disqualification?.kind ?? '') ? { ...lane, disqualification: null } : lane;
  const ruling = unverified({ evidence: { ...evidence, lanes: evidence.lanes.map(excused) }, answers: {} });
  const lanes = ruling.lanes.map((lane) => ({
    ...lane,
    why: lane.why.startsWith('unverified') ? 'unverified: the check cannot run' : lane.why,
    fit: false,
  }));
  return {
    ...ruling,
    lanes,
    summary: `Unverified: the check cannot run on the base or on any lane. ${setupAdvice(fault)}`,
  };
}

/** The leaders, unless each of them waits for an answer: then there is no lane that could be landed without one. */
function fitLanes({ leaders }: Ranking, facts: Facts): string[] {
  return leaders.every(({ id }) => awaitedQuestion(id, facts)) ? [] : leaders.map(({ id }) => id);
}

function basisOf(ranking: Ranking, facts: Facts): Basis {
  const { evidence } = facts;
  const fit = fitLanes(ranking, facts);
  if (fit.length === 0 || fit.some((id) => awaitedQuestion(id, facts))) return 'default';
  const unanswered = { evidence, answers: {} };
  const wasCleared = fit.some((id) => awaitedQuestion(id, unanswered));
  if (wasCleared || fit.join() !== fitLanes(applyRule(unanswered), unanswered).join()) return 'answer';
  if (ranking.decidedBy) return ranking.decidedBy;
  if (!fit.every((id) => isProven(id, facts))) return 'default';
  if (!fit.every((id) => isProvenByTests(id, facts))) return 'probes';
  return hiddenTestsRan(evidence.lanes) ? 'hidden_tests' : 'tests';
}

function ranked(facts: Facts): Ruling {
  const ranking = applyRule(facts);
  const fit = fitLanes(ranking, facts);
  const lanes = facts.evidence.lanes.map((lane) => ({
    ...rankLane(lane, ranking.losses, facts),
    why: why(lane, ranking, facts),
    fit: fit.includes(lane.id),
    failure: retryMessage(lane, ranking, facts),
  }));
  const leaders = lanes.filter((lane) => lane.fit);
  const basis = basisOf(ranking, facts);
  const rest = {
    basis,
    choice: openChoice(fit, facts),
    summary: summarize(ranking, leaders, basis, facts),
    lanes,
    disputes: disputesOf(facts.evidence, facts.answers),
  };

  const [first, ...others] = leaders;
  if (!first) return { verdict: 'none_passed', winner: null, pick: null, ...rest };
  if (others.length === 0) return { verdict: 'winner', winner: first.id, pick: first.id, ...rest };
  const identical = others.every(({ id }) => first.identicalTo.includes(id));
  const { pick = identical ? first.id : null, because } = anyWillDo(ranking, facts) ?? {};
  return { verdict: 'tie', winner: null, pick, pickedBecause: because ?? null, ...rest };
}

function isOpen({ verdict, pick, basis, lanes }: Ruling, { evidence, answers }: Facts): boolean {
  const mayReturn = (lane: LaneEvidence): boolean => onlyBreaksBaseTests(lane) && lane.hidden?.state !== 'failed';
  const lacksProof =
    verdict === 'none_passed' &&
    contenders(evidence.lanes).some(({ id }) => !lanes.find((lane) => lane.id === id)?.proven);
  const isUnsettled = verdict === 'winner' ? basis === 'default' : verdict !== 'none_passed' && pick === null;
  const hasQuestion = evidence.questioned.some(({ id }) => !answers[id]);
  return (
    candidatesOf(evidence).length > 0 && (isUnsettled || lacksProof || hasQuestion || evidence.lanes.some(mayReturn))
  );
}

/** The verdict, from the evidence and the user's answers to disputed tests. It runs nothing. */
export function decide(evidence: Evidence, answers: Answers = {}): Verdict {
  const { check, base, setAside, matrix, gates = [], setupFault = null, probes = [], examination } = evidence;
  const hasTests = !noTestRan(evidence);
  const facts = { evidence: hasTests ? evidence : withoutTests(evidence), answers };
  const rule = hasTests || hasTellingProbe(facts) ? ranked : unverified;
  const ruling = setupFault ? cannotRun(evidence, setupFault) : rule(facts);
  const remarks = [evidence.sandboxSuspected && FAILS_ON_BASE_HINT, examination && EXAMINATIONS[examination]];
  const summary = [ruling.summary, ...remarks].filter(Boolean).join(' ');
  const isTestable = !setupFault && !evidence.skipped;
  const open = isTestable && examination !== 'probed' && examination !== 'nothing' && isOpen(ruling, facts);
  return {
    pickedBecause: null,
    ...ruling,
    summary,
    check,
    base,
    skipped: evidence.skipped ?? false,
    gates,
    setupFault,
    setAside: setAside.names,
    matrix,
    probes,
    open,
  };
}
