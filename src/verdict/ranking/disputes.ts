import type { ComparedTest, Evidence } from '../evidence.ts';
import type { Answers, Dispute } from '../verdict.ts';
import { applyRule, awaitedQuestion, changeBy, fails } from './rule.ts';

const NOT_FAILED = { message: '', expected: null, actual: null };

/** The lanes' tests that a rival fails, once each however many lanes hold them, and the base's tests in question. */
export function disputesOf(evidence: Evidence, answers: Answers): Dispute[] {
  // The order leaves the answers out, so that a list on screen holds still while it is answered.
  const unanswered = { evidence, answers: {} };
  const { leaders, counting } = applyRule(unanswered);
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
    const { message, expected, actual } = each.fails[0] ?? NOT_FAILED;
    disputes.set(id, {
      ...{ id, test, file, code, passes, message, expected, actual },
      ...('author' in each ? { author: each.author, changedBy: [] } : { author: 'base', changedBy: each.changedBy }),
      fails: each.fails.map(({ lane }) => lane),
      answer: answers[id] ?? null,
    });
  }
  return [...disputes.values()];
}
