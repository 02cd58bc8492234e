import fc from 'fast-check';
import { expect, test } from 'vitest';
import { passInterval } from '../../src/bench/statistics/interval.ts';
import { comparePairs, holm, signTest } from '../../src/bench/statistics/pairs.ts';

const rates = (passed: number, tasks: number): number[] =>
  Array.from({ length: tasks }, (_, task) => (task < passed ? 1 : 0));

function binomial(n: number, k: number, p: number): number {
  const ways = Array.from({ length: k }, (_, i) => (n - i) / (i + 1)).reduce((a, b) => a * b, 1);
  return ways * p ** k * (1 - p) ** (n - k);
}

// The worked examples of Newcombe (1998), Statistics in Medicine 17:857, as they are widely quoted. SciPy 1.17's
// binomtest(k, n).proportion_ci(method='wilson') gives the same.
test.for([
  [81, 263, '0.2553', '0.3662'],
  [15, 148, '0.0624', '0.1605'],
  [0, 20, '0.0000', '0.1611'],
  [1, 29, '0.0061', '0.1718'],
] as const)('%i of %i tasks gives the published interval', ([passed, tasks, low, high]) => {
  expect(passInterval(rates(passed, tasks)).map((end) => end.toFixed(4))).toEqual([low, high]);
});

test('three tasks all passed are far from certainty, and no tasks say nothing', () => {
  expect(passInterval([1, 1, 1])).toEqual([expect.closeTo(3 / (3 + 1.96 ** 2), 4), 1]);
  expect(passInterval([])).toEqual([0, 1]);
});

test('the interval covers the true rate about 95% of the time when repeats tell nothing new', () => {
  const coverage = (tasks: number, rate: number): number =>
    Array.from({ length: tasks + 1 }, (_, passed) => {
      const [low, high] = passInterval(rates(passed, tasks));
      return low <= rate && rate <= high ? binomial(tasks, passed, rate) : 0;
    }).reduce((a, b) => a + b);

  for (const tasks of [5, 20, 100]) {
    const each = Array.from({ length: 99 }, (_, percent) => coverage(tasks, (percent + 1) / 100));
    expect(each.reduce((a, b) => a + b) / each.length).toBeCloseTo(0.952, 2);
  }
});

test('the interval holds the mean and stays within 0 and 1', () => {
  const share = fc.nat(7).map((passed) => passed / 7);
  fc.assert(
    fc.property(fc.array(share, { minLength: 1 }), (shares) => {
      const [low, high] = passInterval(shares);
      const ordered = [0, low, shares.reduce((a, b) => a + b) / shares.length, high, 1];
      expect(ordered).toEqual(ordered.toSorted((a, b) => a - b));
    }),
  );
});

// Table A-7, "Critical Values for the Sign Test", in Pearson's Elementary Statistics: the column for .05 in two tails,
// from n = 1 to 25. The table has an asterisk where -1 stands here.
test('the sign test has the published critical values', () => {
  const published = [-1, -1, -1, -1, -1, 0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 7];

  const critical = (n: number): number => rates(0, n).findIndex((_, fewer) => signTest(n - fewer, fewer) > 0.05) - 1;

  expect(published.map((_, index) => critical(index + 1))).toEqual(published);
});

test('the sign test is exact, for thousands of tasks too', () => {
  expect(signTest(8, 2)).toBeCloseTo((2 * (1 + 10 + 45)) / 1024, 12);
  expect(signTest(0, 0)).toBe(1);
  // SciPy 1.17: binomtest(2600, 5000).pvalue
  expect(signTest(2600, 2400)).toBeCloseTo(0.004883649738, 9);
});

test("Holm's correction multiplies by 4, 3, 2 and 1 from the smallest up, and never steps down", () => {
  expect(holm([0.01, 0.04, 0.03, 0.005]).map((p) => p.toFixed(2))).toEqual(['0.03', '0.06', '0.06', '0.02']);
  expect(holm([0.6, 0.7])).toEqual([1, 1]);
});

test('six wins to none beat chance for one pair, but not as the best of three pairs', () => {
  const weak = { label: 'weak', scores: [0, 0, 0, 0, 0, 0.5, 1, null] };
  const strong = { label: 'strong', scores: [1, 1, 1, 1, 1, 1, 1, 1] };

  expect(comparePairs([weak, strong])).toMatchObject([
    { lanes: ['strong', 'weak'], wins: 6, losses: 0, ties: 1, could_be_chance: false },
  ]);
  expect(comparePairs([weak, strong, { ...strong, label: 'twin' }])[0]?.could_be_chance).toBe(true);
});
