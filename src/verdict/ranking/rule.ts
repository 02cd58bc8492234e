// The rule of docs/verdict.md, as steps that each take some lanes out of the race.
import type { ComparedTest, ContestedTest, Evidence, LaneEvidence, QuestionedTest, TestChange } from '../evidence.ts';
import type { Answers, Basis } from '../verdict.ts';
import { type FailedGate, gatesFailedBy, gatesSetAside } from './gates.ts';
import { type CountingProbe, probesBeating, probesFailedBy, probesProving } from './probes.ts';

/** Why a lane does not lead. */
export type Loss =
  | { kind: 'disqualified' }
  /** Tests or gates are set aside, and nothing shows that it did the task. */
  | { kind: 'unproven' }
  | { kind: 'fails_hidden' }
  | { kind: 'fails_gate'; gates: FailedGate[] }
  /** It fails or changed a test of the base that stands: by the user's answer, or since it is red and was not fixed. */
  | { kind: 'base_test'; test: QuestionedTest }
  /** It removed, weakened or fails a test in question, and a lane that is proven passes that test. */
  | { kind: 'in_question'; test: QuestionedTest }
  | { kind: 'fails_upheld' | 'fails_cross_test'; tests: ContestedTest[] }
  | { kind: 'fails_upheld' | 'fails_probe'; probes: CountingProbe[] };

export interface Ranking {
  /** The lanes that are left. */
  leaders: LaneEvidence[];
  losses: Map<string, Loss>;
  /** The lanes' tests that counted. */
  counting: ContestedTest[];
  /** The kind of evidence by which the last lane dropped out, if that was more than the check. */
  decidedBy: Basis | null;
}

/** What a verdict follows from. */
export interface Facts {
  evidence: Evidence;
  answers: Answers;
}

interface Step {
  basis: Basis | null;
  /** Why `lane` drops out, if it does. `left` are the lanes that came through the steps before. */
  lossOf(lane: LaneEvidence, left: readonly LaneEvidence[], facts: Facts): Loss | null;
}

export function fails(test: Pick<ComparedTest, 'fails'>, laneId: string): boolean {
  return test.fails.some(({ lane }) => lane === laneId);
}

export function changeBy({ changedBy }: QuestionedTest, laneId: string): TestChange['how'] | null {
  return changedBy.find(({ lane }) => lane === laneId)?.how ?? null;
}

export function isProvenByTests(laneId: string, { evidence, answers }: Facts): boolean {
  return evidence.proofs.some(({ id, passes }) => answers[id] !== 'wrong' && passes.includes(laneId));
}

export function isProven(laneId: string, facts: Facts): boolean {
  return isProvenByTests(laneId, facts) || probesProving(laneId, facts).length > 0;
}

/** Hidden tests that ran on no lane say nothing. If they ran on any, a lane on which they did not has failed them. */
export function hiddenTestsRan(lanes: readonly Pick<LaneEvidence, 'hidden'>[]): boolean {
  return lanes.some(({ hidden }) => hidden !== null && hidden.state !== 'abstained');
}

/** The lanes that some answer could make the winner. They all get cross-tests, so that answering runs no test. */
export function contenders(lanes: readonly LaneEvidence[]): LaneEvidence[] {
  const ran = hiddenTestsRan(lanes);
  return lanes.filter(({ disqualification, hidden }) => !disqualification && (!ran || hidden?.state === 'passed'));
}

export function openQuestions({ evidence, answers }: Facts): QuestionedTest[] {
  return evidence.questioned.filter(({ id }) => !answers[id]);
}

/** Whether the lane gets past the test without passing it and without a new expectation in its place. */
function evades(test: QuestionedTest, laneId: string): boolean {
  const how = changeBy(test, laneId);
  return how ? how !== 'rewrote' : fails(test, laneId);
}

/**
 * The open question that keeps a lane from being the winner. Failing the old test does not, if it was red before, if
 * a contender rewrote it, so that the new version judges the lane, or if an examiner calls it outdated and the lane is
 * proven.
 */
export function awaitedQuestion(laneId: string, facts: Facts): QuestionedTest | null {
  const rivals = contenders(facts.evidence.lanes);
  const mayFail = (test: QuestionedTest): boolean =>
    test.redOnBase ||
    rivals.some(({ id }) => changeBy(test, id) === 'rewrote') ||
    (test.calledOutdated === true && isProven(laneId, facts));
  const awaited = openQuestions(facts).find(
    (test) => evades(test, laneId) && (changeBy(test, laneId) !== null || !mayFail(test)),
  );
  return awaited ?? null;
}

function countingTests(left: readonly LaneEvidence[], { evidence, answers }: Facts): ContestedTest[] {
  return evidence.contested.filter(({ id, author }) =>
    answers[id] ? answers[id] === 'right' : left.some((lane) => lane.id === author),
  );
}

const qualifies: Step = {
  basis: null,
  lossOf({ id, disqualification }, _left, facts) {
    if (disqualification) return { kind: 'disqualified' };
    const proven = isProven(id, facts);
    const unfixed = openQuestions(facts).find((test) => {
      if (!test.redOnBase) return false;
      const fixedByRival = test.passes.some((lane) => !changeBy(test, lane));
      return fixedByRival ? fails(test, id) || changeBy(test, id) !== null : evades(test, id) && !proven;
    });
    if (unfixed) return { kind: 'base_test', test: unfixed };
    // Evidence of format 1 has made this decision already, and has no `ownTests`.
    const decided = facts.evidence.lanes.every(({ ownTests }) => ownTests === null);
    const setsAside =
      facts.evidence.setAside.count > 0 || gatesSetAside(facts.evidence).some(({ base }) => base === 'failed');
    return setsAside && !proven && !decided ? { kind: 'unproven' } : null;
  },
};

const passesHiddenTests: Step = {
  basis: 'hidden_tests',
  lossOf: ({ hidden }, _left, { evidence }) =>
    hiddenTestsRan(evidence.lanes) && hidden?.state !== 'passed' ? { kind: 'fails_hidden' } : null,
};

const passesUpheldTests: Step = {
  basis: 'answer',
  lossOf({ id }, _left, { evidence, answers }) {
    const isUpheld = (test: ComparedTest): boolean => answers[test.id] === 'right';
    const test = evidence.questioned.find((test) => isUpheld(test) && (fails(test, id) || changeBy(test, id)));
    if (test) return { kind: 'base_test', test };
    const tests = evidence.contested.filter((test) => isUpheld(test) && fails(test, id));
    if (tests.length > 0) return { kind: 'fails_upheld', tests };
    const probes = probesFailedBy(id, { evidence, answers }).filter(({ upheld }) => upheld);
    return probes.length > 0 ? { kind: 'fails_upheld', probes } : null;
  },
};

/** Failures are never counted: one is as bad as ten. */
const passesCrossTests: Step = {
  basis: 'tests',
  lossOf({ id }, left, facts) {
    const counting = countingTests(left, facts);
    const tests = counting.filter((test) => fails(test, id));
    const passingAll = left.filter((lane) =>
      counting.every(({ passes, excused = [] }) => [...passes, ...excused].includes(lane.id)),
    );
    // A lane that only kept the old behaviour must not win by it while the user has yet to say whether it is outdated.
    const onlyKeptOldTest = (rival: LaneEvidence): boolean =>
      !isProven(rival.id, facts) &&
      openQuestions(facts).some((test) => changeBy(test, id) !== null && !changeBy(test, rival.id));
    return tests.length > 0 && !passingAll.every(onlyKeptOldTest) ? { kind: 'fails_cross_test', tests } : null;
  },
};

const awaitsNoAnswer: Step = {
  basis: null,
  lossOf({ id }, left, facts) {
    const test = awaitedQuestion(id, facts);
    const canWin = (rival: LaneEvidence): boolean => isProven(rival.id, facts) && !awaitedQuestion(rival.id, facts);
    return test && left.some(canWin) ? { kind: 'in_question', test } : null;
  },
};

export function gateLoss(lane: LaneEvidence, { evidence }: Facts): Loss | null {
  const gates = gatesFailedBy(lane, evidence);
  return gates.length > 0 ? { kind: 'fails_gate', gates } : null;
}

/** It comes after the tests, so that a lane's tests count although it fails a gate. */
const passesGates: Step = {
  basis: null,
  lossOf(lane, left, facts) {
    const gated = left.filter((each) => gateLoss(each, facts));
    const counting = countingTests(left, facts);
    const failedBy = ({ id }: LaneEvidence): ContestedTest[] =>
      counting.filter((test) => fails(test, id) && gated.some((rival) => test.passes.includes(rival.id)));
    // Where lanes fail each other's tests, a gate must not settle which of them is right.
    const isDisputed = left.every((each) => gated.includes(each) || failedBy(each).length > 0);
    return gateLoss(lane, facts) ?? (isDisputed ? { kind: 'fails_cross_test', tests: failedBy(lane) } : null);
  },
};

const isUnbeatenByProbes: Step = {
  basis: 'probes',
  lossOf({ id }, left, facts) {
    const ids = left.map((lane) => lane.id);
    const probes = probesBeating(id, ids, facts);
    // Where probes do not apply to every lane, the lanes can beat each other in a circle.
    const isOneLeft = ids.some((rival) => probesBeating(rival, ids, facts).length === 0);
    return probes.length > 0 && isOneLeft ? { kind: 'fails_probe', probes } : null;
  },
};

/** What keeps a lane from winning even if no rival is left, or null. */
export function objectionTo(lane: LaneEvidence, facts: Facts): Loss | null {
  const test = awaitedQuestion(lane.id, facts);
  return qualifies.lossOf(lane, [], facts) ?? (test && { kind: 'in_question', test }) ?? gateLoss(lane, facts);
}

const STEPS = [
  qualifies,
  passesHiddenTests,
  passesUpheldTests,
  passesCrossTests,
  awaitsNoAnswer,
  isUnbeatenByProbes,
  passesGates,
];

export function applyRule(facts: Facts): Ranking {
  const ranking: Ranking = { leaders: facts.evidence.lanes, losses: new Map(), counting: [], decidedBy: null };
  for (const step of STEPS) {
    const left = ranking.leaders;
    if (step === passesCrossTests) ranking.counting = countingTests(left, facts);
    for (const lane of left) {
      const loss = step.lossOf(lane, left, facts);
      if (!loss) continue;
      ranking.losses.set(lane.id, loss);
      ranking.decidedBy = step.basis ?? ranking.decidedBy;
    }
    ranking.leaders = left.filter(({ id }) => !ranking.losses.has(id));
  }
  return ranking;
}

/** Whether `test` passes on one of the lanes and fails on another. */
export function separates(test: Pick<QuestionedTest, 'passes' | 'fails'>, ids: readonly string[]): boolean {
  return ids.some((id) => test.passes.includes(id)) && ids.some((id) => fails(test, id));
}
