import { expect, test } from 'vitest';
import { everydayStats } from '../../src/bench/everyday.ts';
import type { CohortSummary } from '../../src/cohort/listing.ts';
import { NO_TOTALS } from '../../src/events/totals.ts';
import { statsText } from '../../src/report/bench/stats-text.ts';

function raced(verdict: CohortSummary['verdict'], ranks: Record<string, number>, more = {}): CohortSummary {
  const totals = { ...NO_TOTALS, costUsd: { value: 1, partial: false } };
  const lanes = Object.entries(ranks).map(([id, rank]) => ({ id, label: id, reason: 'completed', rank, totals }));
  const winner = verdict === 'winner' ? (lanes.find(({ rank }) => rank === 1)?.id ?? null) : null;
  const plain = { id: '', task: '', created_at: '', source: '', landed: [], origin: null, scripted: false };
  return { ...plain, verdict, winner, lanes, ...more };
}

test('only a verdict makes a win, and only a contest counts', () => {
  const { races, lanes, pairs } = everydayStats([
    raced('winner', { a: 2, b: 1 }, { landed: ['b'] }),
    raced('tie', { a: 1, b: 1 }, { landed: ['a'] }),
    raced('none_passed', { a: 1, b: 2 }),
    raced('unverified', { a: 1, b: 2 }, { landed: ['a'] }),
    raced('winner', { a: 1 }),
    raced('winner', { a: 1, b: 2 }, { scripted: true }),
    raced('winner', { a: 1, b: 2 }, { origin: { bench: '', task: '', repeat: 1 } }),
  ]);

  expect(races).toBe(4);
  expect(lanes).toMatchObject([
    { label: 'b', judged: 3, wins: 1, ties: 1, landed: 1, cost_usd: 4, cost_per_win: { value: 3 } },
    { label: 'a', judged: 3, wins: 0, ties: 1, landed: 2, cost_per_win: { value: null } },
  ]);
  expect(pairs).toMatchObject([{ lanes: ['b', 'a'], wins: 1, losses: 0, ties: 2 }]);
});

test("the examiner's cost is counted, and in no lane's", () => {
  const examined = (value: number | null): CohortSummary =>
    raced('winner', { a: 1, b: 2 }, { examiner_cost: { value, partial: value === null } });

  const stats = everydayStats([examined(1.5), examined(null), raced('tie', { a: 1, b: 1 })]);

  expect(stats).toMatchObject({
    examiner: { races: 2, cost_usd: 1.5, cost_partial: true },
    lanes: [{ cost_usd: 3 }, {}],
  });
  expect(statsText(stats)).toContain('An examiner worked in 2 races, and cost ≥$1.50 on top of the lanes.');
  expect(statsText(everydayStats([examined(null)]))).toContain('reported no cost');
});
