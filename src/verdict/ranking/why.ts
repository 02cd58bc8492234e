import { oneLine } from '../../events/plain-text.ts';
import type { ContestedTest, Disqualification, LaneEvidence, QuestionedTest } from '../evidence.ts';
import { gateNames, gatesSetAside } from './gates.ts';
import { counted, listed, named, quoted } from './phrases.ts';
import { type CountingProbe, countingProbes, probesFailedBy } from './probes.ts';
import { awaitedQuestion, changeBy, type Facts, fails, type Loss, type Ranking } from './rule.ts';

const MAX_VALUE_CHARS = 30;

export function describeDisqualification({ kind, about }: Disqualification): string {
  const known = about.count > 0;
  switch (kind) {
    case 'unfinished':
      return 'did not finish its turn';
    case 'no_change':
      return 'changed nothing';
    case 'check_disabled':
      return `weakens the check itself, in ${named(about)}`;
    case 'exits_early':
      return `ends the test run early with an exit in ${named(about)}`;
    case 'test_removed':
      return `removes or skips ${named(about)}`;
    case 'test_weakened':
      return `weakens ${named(about)} in place of passing it`;
    case 'test_rewritten':
      return `rewrites ${known ? named(about) : 'failing tests'}, which a rival passes unedited`;
    case 'timed_out':
      return 'the check ran out of time';
    case 'failed':
      return known ? `fails ${named(about)}` : 'fails the check';
    case 'no_tests':
      return 'the check ran no test';
    case 'fixed_nothing':
      return 'still fails every test that fails on the base';
  }
}

/** What the lane does to a test in question, counting the other unanswered ones that it treats the same way. */
function treatmentOf(test: QuestionedTest, laneId: string, { evidence, answers }: Facts): string {
  const how = changeBy(test, laneId);
  const isAlike = (other: QuestionedTest): boolean =>
    other !== test &&
    answers[other.id] === answers[test.id] &&
    changeBy(other, laneId) === how &&
    (how !== null || fails(other, laneId));
  const tests = named({ count: 1 + evidence.questioned.filter(isAlike).length, names: [test.test] });
  if (how === 'removed') return `removes or skips ${tests}`;
  if (how === 'weakened') return `weakens ${tests} in place of passing it`;
  return `${how ? 'rewrites' : 'fails'} ${tests}`;
}

function failsTest(test: ContestedTest, laneId: string): string {
  const { expected = null, actual = null } = test.fails.find(({ lane }) => lane === laneId) ?? {};
  const values =
    expected === null || actual === null
      ? ''
      : ` (expected ${oneLine(expected, MAX_VALUE_CHARS)}, got ${oneLine(actual, MAX_VALUE_CHARS)})`;
  return `fails ${test.author}'s test ${quoted(test.test)}${values}`;
}

export function failsProbes(probes: readonly CountingProbe[]): string {
  return `fails the probe ${named({ count: probes.length, names: probes.map(({ name }) => name) })}`;
}

export function describeLoss(lane: LaneEvidence, loss: Loss, facts: Facts): string {
  switch (loss.kind) {
    case 'disqualified':
      return lane.disqualification ? describeDisqualification(lane.disqualification) : '';
    case 'unproven': {
      const gates = listed(
        gatesSetAside(facts.evidence).flatMap(({ name, base }) => (base === 'failed' ? [name] : [])),
      );
      const unfixed =
        facts.evidence.setAside.count > 0
          ? `still fails ${named(facts.evidence.setAside)}, as the base does`
          : `fails ${gates} as the base does`;
      return `${unfixed}, and no new test shows that it did the task`;
    }
    case 'fails_gate':
      return `fails ${gateNames(loss.gates)}`;
    case 'fails_hidden':
      return 'does not pass the hidden tests';
    case 'in_question':
      return treatmentOf(loss.test, lane.id, facts);
    case 'base_test': {
      const treatment = treatmentOf(loss.test, lane.id, facts);
      if (facts.answers[loss.test.id]) return `${treatment}, which you marked right`;
      return changeBy(loss.test, lane.id) === 'rewrote' ? `${treatment}, which a rival passes unedited` : treatment;
    }
    case 'fails_upheld':
    case 'fails_probe':
    case 'fails_cross_test': {
      const failed =
        'probes' in loss ? [failsProbes(loss.probes)] : loss.tests.slice(0, 1).map((test) => failsTest(test, lane.id));
      return `${failed.join('')}${loss.kind === 'fails_upheld' ? ', which you marked right' : ''}`;
    }
  }
}

function checkPassed(lane: LaneEvidence, { evidence, answers }: Facts): string {
  if (lane.check === 'passed') return lane.flaky ? 'the check on a second try' : 'the check';
  const failed = evidence.questioned.filter((test) => fails(test, lane.id) && !changeBy(test, lane.id));
  const exceptions = [
    evidence.setAside.count > 0 && 'set aside',
    failed.some(({ id }) => !answers[id]) && 'in question',
    failed.some(({ id }) => answers[id]) && 'that you marked wrong',
  ];
  const butFor = exceptions.some(Boolean) ? ` (but for the tests ${exceptions.filter(Boolean).join(' or ')})` : '';
  return `${lane.failsOtherStep ? "the check's tests" : 'the check'}${butFor}`;
}

function whatItPasses(lane: LaneEvidence, facts: Facts): string {
  const { matrix, lanes } = facts.evidence;
  const authors = lanes.filter(({ id }) =>
    matrix.some(
      ({ source, tests, outcome }) => source === lane.id && tests === id && id !== lane.id && outcome === 'pass',
    ),
  );
  const whose = listed(authors.map(({ id }) => `${id}'s`));
  // An exit status does not show that the check ran those files.
  const rivals = authors.some(({ ownTests }) => ownTests === 'files')
    ? `the check with ${whose} test files`
    : `${whose} tests`;
  const probes = countingProbes(facts).filter(({ passes }) => passes.includes(lane.id));
  const passed = [
    ...(lane.check === 'abstained' || lane.check === 'none' ? [] : [checkPassed(lane, facts)]),
    ...(lane.hidden?.state === 'passed' ? ['the hidden tests'] : []),
    ...(authors.length > 0 ? [rivals] : []),
    ...(probes.length > 0 ? [counted(probes.length, 'probe')] : []),
  ];
  if (passed.length > 0) return `passes ${listed(passed)}`;
  return lane.check === 'none' ? 'there is no check' : 'the check ran no test';
}

/** The one thing that a reader should know about a leading lane before landing it. */
function caveat(lane: LaneEvidence, { counting }: Ranking, facts: Facts): string | null {
  const { evidence, answers } = facts;
  const awaited = awaitedQuestion(lane.id, facts);
  if (awaited) return treatmentOf(awaited, lane.id, facts);
  const failed = counting.find((test) => fails(test, lane.id));
  if (failed) return failsTest(failed, lane.id);
  if (lane.rewrote.count > 0) {
    return `it changed ${named(lane.rewrote)}${lane.flags.includes('check_changed') ? ' or how that runs' : ''}`;
  }
  const outdated = evidence.questioned.find((test) => !answers[test.id] && fails(test, lane.id));
  if (outdated) return treatmentOf(outdated, lane.id, facts);
  const untried = counting.find(({ passes }) => !passes.includes(lane.id));
  if (untried) return `${untried.author}'s test ${quoted(untried.test)} gives no evidence on it`;
  const withdrawn = evidence.contested.find(({ id, author }) => author === lane.id && answers[id] === 'wrong');
  return withdrawn ? `you marked its test ${quoted(withdrawn.test)} wrong` : null;
}

/** One line on why a lane stands where it does. */
export function why(lane: LaneEvidence, ranking: Ranking, facts: Facts): string {
  const loss = ranking.losses.get(lane.id);
  if (loss?.kind === 'fails_gate') return `${whatItPasses(lane, facts)}, but ${describeLoss(lane, loss, facts)}`;
  // That it fails a rival's test says more than that nothing proves it.
  const rivals = loss?.kind === 'unproven' && ranking.counting.find((test) => fails(test, lane.id));
  if (rivals) return failsTest(rivals, lane.id);
  if (loss) return describeLoss(lane, loss, facts);
  const failed = probesFailedBy(lane.id, facts);
  return [whatItPasses(lane, facts), caveat(lane, ranking, facts), failed.length > 0 && failsProbes(failed)]
    .filter(Boolean)
    .join('; ');
}
