import type { LaneEvidence, QuestionedTest } from '../evidence.ts';
import type { Basis, LaneVerdict } from '../verdict.ts';
import { anyWillDo } from './any-will-do.ts';
import { gateNames, gatesSetAside } from './gates.ts';
import { counted, listed, named, quoted } from './phrases.ts';
import { countingProbes, openChoice, probesFailedBy } from './probes.ts';
import {
  awaitedQuestion,
  contenders,
  type Facts,
  hiddenTestsRan,
  openQuestions,
  type Ranking,
  separates,
} from './rule.ts';

const idsOf = (lanes: readonly { id: string }[]): string[] => lanes.map(({ id }) => id);

/** Why no lane's test ran on a rival, or null if one did. */
function whyNoCrossTest({ evidence }: Facts): string | null {
  const crossed = evidence.matrix.filter(({ source, tests }) => source !== tests);
  if (crossed.some(({ passed, failed }) => passed + failed > 0)) return null;
  const left = contenders(evidence.lanes);
  if (left.length < 2) return `${listed(idsOf(left))} was the only lane left`;
  const whose = (ids: string[]): string => listed([...new Set(ids)].map((id) => `${id}'s`));
  const notRun = idsOf(left.filter(({ ownTests }) => ownTests === 'not_run'));
  const unusable = crossed.filter(({ na }) => na > 0).map(({ tests }) => tests);
  const reasons = [
    unusable.length > 0 && `${whose(unusable)} tests could not be applied to a rival's code`,
    notRun.length > 0 && `the check does not run ${whose(notRun)} tests`,
    crossed.length > 0 && unusable.length === 0 && 'the tests that the lanes wrote are flaky',
  ].filter((reason) => typeof reason === 'string');
  if (reasons.length > 0) return reasons.join(', and ');
  // Evidence of format 1 does not tell these apart.
  if (left.some(({ ownTests }) => ownTests === null)) return 'the lanes have the same tests, or the runner names none';
  return `${left.length < evidence.lanes.length ? 'none of the lanes left' : 'no lane'} wrote a test in a test file`;
}

function awaitedBy(leaders: readonly LaneEvidence[], facts: Facts): QuestionedTest | undefined {
  return leaders.flatMap(({ id }) => awaitedQuestion(id, facts) ?? [])[0];
}

function whyTied(ranking: Ranking, facts: Facts): string {
  const { leaders, counting } = ranking;
  const ids = idsOf(leaders);
  if (new Set(leaders.map(({ tree }) => tree)).size === 1) return 'their results are identical';
  const open = openQuestions(facts);
  const question = awaitedBy(leaders, facts) ?? open.find((test) => separates(test, ids));
  if (question) return `it depends on whether the base's test ${quoted(question.test)} is outdated`;
  const disagreements = new Set(idsOf(counting.filter((test) => separates(test, ids)))).size;
  if (disagreements > 0) {
    return `they disagree on ${counted(disagreements, 'test')}, and the evidence does not say who is right`;
  }
  const anyOne = anyWillDo(ranking, facts);
  if (anyOne) {
    return `they behave alike on every probe, so any will do. ${anyOne.pick} is the one to land, as ${anyOne.because}`;
  }
  const isSplit = ({ passes, fails }: { passes: string[]; fails: string[] }): boolean =>
    ids.some((id) => passes.includes(id)) && ids.some((id) => fails.includes(id));
  if (countingProbes(facts).some(isSplit)) return 'each fails a probe that another passes';
  const choice = openChoice(ids, facts);
  if (choice) return `they differ on the probe ${quoted(choice.name)}, and the task does not say which you want`;
  const withdrawn = [...facts.evidence.contested, ...facts.evidence.questioned].some(
    (test) => facts.answers[test.id] === 'wrong' && separates(test, ids),
  );
  if (withdrawn) return 'only tests that you marked wrong tell them apart';
  return whyNoCrossTest(facts) ? 'the check does not tell them apart' : 'no test tells them apart';
}

function headline(ranking: Ranking, fit: readonly LaneVerdict[], facts: Facts): string {
  const [first] = fit;
  if (first && fit.length === 1) return `${first.id} wins: ${first.why}.`;
  if (first) return `${listed(idsOf(fit))} tie: ${whyTied(ranking, facts)}.`;
  const question = awaitedBy(ranking.leaders, facts);
  return question
    ? `No lane wins until you say whether the base's test ${quoted(question.test)} is outdated.`
    : 'No lane passed.';
}

/** Which lanes a retry may well bring back, and which gates decided nothing. */
function gateRemarks({ losses }: Ranking, { evidence }: Facts): string[] {
  const gated = [...losses].flatMap(([id, loss]) =>
    loss.kind === 'fails_gate' ? [`${id} fails ${gateNames(loss.gates)}`] : [],
  );
  return [
    ...(gated.length > 0
      ? [`${listed(gated)}: /retry or --retry sends ${gated.length > 1 ? 'each' : 'it'} the output.`]
      : []),
    ...gatesSetAside(evidence).map(({ name, base }) =>
      base === 'failed'
        ? `Set aside, as failing on the base and fixed by no lane: ${name}.`
        : `Set aside, as its command was not found or had nothing to run: ${name}.`,
    ),
  ];
}

/** How far the verdict leans on probes, and which of them it leaves out. */
export function probeRemarks(fit: readonly string[], basis: Basis, facts: Facts): string[] {
  const { probes = [] } = facts.evidence;
  const byModel = countingProbes(facts).some(({ by, upheld }) => by === 'examiner' && !upheld);
  const mute = probes.filter(({ passes, fails }) => passes.length + fails.length === 0).map(({ name }) => name);
  const allFail = fit.length > 0 && fit.every((id) => probesFailedBy(id, facts).length > 0);
  return [
    basis === 'probes' && byModel && "This rests on a model's probe, which can be wrong.",
    allFail && `No ${fit.length < facts.evidence.lanes.length ? 'leading ' : ''}lane passes every probe.`,
    mute.length > 0 &&
      `Ignored as flaky, broken or saying nothing: the probe ${named({ count: mute.length, names: mute })}.`,
  ].filter((remark) => typeof remark === 'string');
}

/** The verdict in a sentence, then what it does not rest on, then whatever was left out of it. */
export function summarize(ranking: Ranking, fit: readonly LaneVerdict[], basis: Basis, facts: Facts): string {
  const { setAside, flaky, lanes } = facts.evidence;
  const unproven = idsOf(fit.filter(({ proven }) => !proven));
  const who =
    unproven.length > 1 && unproven.length === fit.length ? 'any of them' : listed(unproven).replace(' and ', ' or ');
  const noCrossTest =
    fit.length > 0 && basis !== 'probes' && new Set(lanes.map(({ tree }) => tree)).size > 1 && whyNoCrossTest(facts);
  const hiddenUnused = lanes.some(({ hidden }) => hidden) && !hiddenTestsRan(lanes);
  return [
    headline(ranking, fit, facts),
    ...probeRemarks(idsOf(fit), basis, facts),
    ...gateRemarks(ranking, facts),
    unproven.length > 0 && `No test shows that ${who} did the task.`,
    noCrossTest && `No cross-test ran: ${noCrossTest}.`,
    setAside.count > 0 && `Set aside, as failing on the base and fixed by no lane: ${named(setAside)}.`,
    flaky.count > 0 && `Ignored as flaky: ${named(flaky)}.`,
    hiddenUnused && 'The check ran none of the hidden tests.',
  ]
    .filter(Boolean)
    .join(' ');
}
