import type { LaneEvidence } from '../evidence.ts';
import { behaveAlike } from './probes.ts';
import { awaitedQuestion, type Facts, openQuestions, type Ranking, separates } from './rule.ts';

const hasTests = ({ ownTests }: LaneEvidence): boolean => ownTests === 'named' || ownTests === 'files';
const sizeOf = ({ changedLines }: LaneEvidence): number => changedLines ?? 0;

/**
 * The lane to take from a tie in which no test and no probe sees a difference, and why that one. The reason is only
 * about what is pleasant to keep: neither having tests nor being short makes a result right.
 */
export function anyWillDo({ leaders, counting }: Ranking, facts: Facts): { pick: string; because: string } | null {
  const ids = leaders.map(({ id }) => id);
  const open = openQuestions(facts);
  const isDisputed = [...counting, ...open].some((test) => separates(test, ids));
  const areIdentical = new Set(leaders.map(({ tree }) => tree)).size < 2;
  if (areIdentical || isDisputed || ids.some((id) => awaitedQuestion(id, facts)) || !behaveAlike(ids, facts)) {
    return null;
  }

  const tested = leaders.filter(hasTests);
  const [best, next] = (tested.length > 0 ? tested : leaders).toSorted((a, b) => sizeOf(a) - sizeOf(b));
  if (!best) return null;
  if (!next) return { pick: best.id, because: 'it alone comes with tests' };
  const among = tested.length > 0 && tested.length < leaders.length ? ' of those with tests' : '';
  const because = sizeOf(best) < sizeOf(next) ? 'its diff is the smallest' : 'it is the first with the smallest diff';
  return { pick: best.id, because: `${because}${among}` };
}
