import type { ComparedTest, Evidence, LaneEvidence, ProbeResult } from '../evidence.ts';
import { NO_FAILURE } from '../test-result.ts';
import type { Answers, Dispute } from '../verdict.ts';
import { probesBeating, probesProving, withAnswers } from './probes.ts';
import { applyRule, awaitedQuestion, changeBy, type Facts, fails, objectionTo, type Ranking } from './rule.ts';

function probeDispute(result: ProbeResult, answers: Answers): Dispute {
  const { id, name, claim, ground, script, by, passes, fails, base, outputs, upheld } = withAnswers(result, answers);
  return {
    ...{ id, test: name, file: `probes/${name}.sh`, code: script, author: by, changedBy: [], passes, fails },
    ...NO_FAILURE,
    message: outputs[fails[0] ?? ''] ?? '',
    answer: answers[id] ?? (upheld ? 'right' : null),
    probe: { claim, ground, base, outputs },
  };
}

/** The probes that a lane fails, and any of `also`. */
export function probeDisputes({ probes = [] }: Evidence, answers: Answers, also: readonly string[] = []): Dispute[] {
  return probes
    .map((probe) => probeDispute(probe, answers))
    .filter(({ id, fails }) => fails.length > 0 || also.includes(id));
}

/** The probes without which other lanes would lead, or none. */
function decidingProbes({ leaders, losses }: Ranking, facts: Facts): string[] {
  const ids = leaders.map(({ id }) => id);
  const beaten = [...losses].filter(([, { kind }]) => kind === 'fails_probe');
  const beating = beaten.flatMap(([lane]) => probesBeating(lane, ids, facts));
  const withoutProbes = { ...facts, evidence: { ...facts.evidence, probes: [] } };
  const needsProof = (lane: LaneEvidence): boolean => objectionTo(lane, withoutProbes) !== null;
  const proving = leaders.filter(needsProof).flatMap(({ id }) => probesProving(id, facts).slice(0, 1));
  return [...beating, ...proving].map(({ id }) => id);
}

/**
 * The lanes' tests that a rival fails, once each however many lanes hold them, the base's tests in question, and the
 * probes that a lane fails.
 */
export function disputesOf(evidence: Evidence, answers: Answers): Dispute[] {
  // The order leaves the answers out, so that a list on screen holds still while it is answered.
  const unanswered = { evidence, answers: {} };
  const ranking = applyRule(unanswered);
  const { leaders, counting } = ranking;
  const awaited = leaders.flatMap(({ id }) => awaitedQuestion(id, unanswered) ?? []);
  const ofLeaders = evidence.questioned.filter((test) =>
    leaders.some(({ id }) => changeBy(test, id) || fails(test, id)),
  );
  const failed = <T extends ComparedTest>(tests: T[]): T[] => tests.filter((test) => test.fails.length > 0);
  const ordered = [
    ...awaited,
    ...failed(counting),
    ...ofLeaders,
    ...evidence.questioned,
    ...failed(evidence.contested),
  ];

  const disputes = new Map<string, Dispute>();
  for (const each of ordered) {
    const { id, test, file, code, passes } = each;
    if (disputes.has(id)) continue;
    const { message, expected, actual } = each.fails[0] ?? NO_FAILURE;
    disputes.set(id, {
      ...{ id, test, file, code, passes, message, expected, actual },
      ...('author' in each ? { author: each.author, changedBy: [] } : { author: 'base', changedBy: each.changedBy }),
      ...('calledOutdated' in each && { calledOutdated: each.calledOutdated }),
      fails: each.fails.map(({ lane }) => lane),
      answer: answers[id] ?? null,
    });
  }
  const deciding = decidingProbes(ranking, unanswered);
  const all = [...disputes.values(), ...probeDisputes(evidence, answers, deciding)];
  const first = [...awaited.map(({ id }) => id), ...deciding];
  const placeOf = ({ id }: Dispute): number => (first.includes(id) ? first.indexOf(id) : first.length);
  return all.sort((a, b) => placeOf(a) - placeOf(b));
}
