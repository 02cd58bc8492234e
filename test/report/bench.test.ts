import { chromium } from 'playwright-core';
import { expect, test } from 'vitest';
import { type BenchReport, benchReport } from '../../src/bench/bench-report.ts';
import type { Run } from '../../src/bench/finished-race.ts';
import type { BenchPlan } from '../../src/bench/plan.ts';
import { NO_FIGURE } from '../../src/events/figure.ts';
import { runsCsv } from '../../src/report/bench/csv.ts';
import { benchHtml } from '../../src/report/bench/html.ts';
import { conclusion } from '../../src/report/bench/standings.ts';
import { benchText } from '../../src/report/bench/text.ts';
import { needs } from '../kit/needs.ts';
import { findProgram } from '../kit/user.ts';

const OUTCOMES = { '+': 'passed', '-': 'failed', '!': 'error' } as const;

/** Each lane is what a run of it costs, and a word for each task with a mark for each repeat. */
function benchOf(
  lanes: Record<string, [number | null, string]>,
  taskName = (index: number) => `task-${index + 1}`,
): BenchReport {
  const marks = Object.values(lanes).map(([cost, words]) => ({ cost, tasks: words.split(' ') }));
  const shape = marks[0]?.tasks ?? [];
  const runsAt = (task: number, repeat: number): Run[] =>
    marks.map(({ cost, tasks }) => {
      const outcome = OUTCOMES[tasks[task]?.[repeat] as keyof typeof OUTCOMES];
      const value = outcome === 'error' ? null : cost;
      const ran = { elapsed_s: 60 + task, agent_version: cost ? '2.1.0' : null, model: cost ? 'model-1' : null };
      return { outcome, why: 'HTTP 529', cost: { value, partial: value === null }, ...ran };
    });
  const races = shape.flatMap((word, task) =>
    [...word].map((_, repeat) => ({
      task: taskName(task),
      repeat: repeat + 1,
      cohort: null,
      runs: runsAt(task, repeat),
    })),
  );
  const tasks = shape.map((_, task) => ({ name: taskName(task) }));
  const plan = {
    id: '20261225-193000-a1b2',
    suite: 'suite.toml',
    labels: Object.keys(lanes),
    repeat: shape[0]?.length,
    tasks,
  };
  return benchReport(plan as BenchPlan, { races, discarded: NO_FIGURE });
}

const THREE_LANES: Record<string, [number | null, string]> = {
  'glm-5.2': [0.04, '++ +- -- ++ -+ -- +- ++ -!'],
  'ext:claude': [0.31, '++ ++ +- ++ ++ ++ ++ ++ ++'],
  'ext:silent': [null, '+- -- -- -- -- -- -- -+ --'],
};

test('a bench as text', async () => {
  await expect(benchText(benchOf(THREE_LANES))).toMatchFileSnapshot('bench.txt');
});

test('repeating two tasks fifty times makes neither the interval nor the difference any surer', () => {
  const once = benchOf({ a: [1, '+ +'], b: [1, '- -'] });
  const often = benchOf({
    a: [1, `${'+'.repeat(50)} ${'+'.repeat(50)}`],
    b: [1, `${'-'.repeat(50)} ${'-'.repeat(50)}`],
  });

  expect(often.lanes[0]).toMatchObject({ passed: 100, runs: 100, interval: once.lanes[0]?.interval });
  expect(often.pairs).toMatchObject([{ wins: 2, p_value: 0.5, could_be_chance: true }]);
});

test.for<[Parameters<typeof benchOf>[0], string]>([
  [
    THREE_LANES,
    'ext:claude has the best pass rate, 94%. Its lead over ext:silent is beyond chance. Its lead over glm-5.2 could be chance.',
  ],
  [{ a: [1, '+ -'], b: [1, '- +'] }, 'a and b are level, with a pass rate of 50%.'],
  [{ a: [1, '+ -'] }, 'a has a pass rate of 50%.'],
  [{ a: [1, '-'], b: [1, '!'] }, 'No lane passed a task.'],
  [{ a: [1, '!'] }, 'No run was graded.'],
])('one paragraph says who won and how surely: %#', ([lanes, sentence]) => {
  expect(conclusion(benchOf(lanes))).toBe(sentence);
});

test('errors lower no rate, and a cost that nobody reported is not zero', () => {
  const { lanes } = benchOf({ flaky: [2, '+! !! --'], silent: [null, '++ ++ ++'] });

  expect(lanes[0]).toMatchObject({ passed: 1, runs: 3, errors: 3, pass_rate: 0.5, cost_usd: 6, cost_partial: true });
  expect(lanes[0]?.cost_per_pass).toEqual({ value: 6, partial: false });
  expect(lanes[1]).toMatchObject({ cost_usd: null, cost_per_pass: { value: null } });
});

test.for([
  ['=1+1', "'=1+1"],
  [' @SUM(A1)', "' @SUM(A1)"],
  ['-2+3', "'-2+3"],
  ['a;+cmd', `"a;'+cmd"`],
  ['say "hi",\r\nthen', '"say ""hi"",\nthen"'],
])('the task name %j stays text in a spreadsheet', ([name = '', cell]) => {
  expect(runsCsv(benchOf({ a: [1, '+'] }, () => name))).toContain(`\r\n${cell},1,a,passed,1,false,60,`);
});

test('the page plots the lanes whose cost is known, has a cell for each task and lane, and needs nothing else', async (context) => {
  needs(context, 'chromium');
  const browser = await chromium.launch({ executablePath: findProgram('chromium') });
  context.onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const requests: string[] = [];
  page.on('request', (request) => requests.push(request.url()));

  await page.setContent(benchHtml(benchOf(THREE_LANES, (task) => `<img src="http://127.0.0.1:1/${task}">`)));

  const [cheap, strong] = await Promise.all((await page.locator('circle').all()).map((point) => point.boundingBox()));
  expect(await page.locator('.point text').allTextContents()).toEqual(['glm-5.2', 'ext:claude']);
  expect(strong?.x).toBeGreaterThan(cheap?.x ?? Infinity);
  expect(strong?.y).toBeLessThan(cheap?.y ?? 0);
  expect(await page.locator('body').innerText()).toMatch(/Not drawn.*ext:silent/);
  expect(await page.locator('tr', { hasText: '1/8">' }).innerText()).toMatch(/0\/1, 1 error\s+2\/2\s+0\/2/);
  expect(requests).toEqual([]);

  await page.setViewportSize({ width: 360, height: 700 });
  const boxes = await page
    .locator('svg text, td:text("chance")')
    .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));
  expect(boxes.filter(({ left, right, height }) => left < 0 || right > 360 || height < 12)).toEqual([]);
  expect((await page.getByText('has the best pass rate').boundingBox())?.y).toBeLessThan(300);
});
