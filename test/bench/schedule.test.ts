import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { type Attempt, BenchLedger } from '../../src/bench/ledger.ts';
import { draftPlan } from '../../src/bench/new-plan.ts';
import type { PlannedRace } from '../../src/bench/planned-race.ts';
import { runRaces, type ScheduleOptions } from '../../src/bench/schedule.ts';
import { loadConfig } from '../../src/profiles/config/config.ts';
import { answerSuite } from '../kit/bench.ts';
import { folderWith, read, writeFiles } from '../kit/files.ts';

const DOLLAR = { value: 1, partial: false };
const request = { suite: answerSuite('a', 'b', 'c'), models: 'ext:claude', repeat: 2 };

function newLedger(storageRoot = folderWith()): BenchLedger {
  return BenchLedger.create(storageRoot, draftPlan(request, loadConfig()));
}

function passing({ task, repeat }: PlannedRace): Attempt {
  const run = { outcome: 'passed', why: '', cost: DOLLAR, elapsed_s: 1, agent_version: null, model: null } as const;
  return { finished: { task: task.name, repeat, cohort: null, runs: [run] } };
}

/** Gives the orders as they started, each with what was left of the budget and how many races were then running. */
async function runAndRecord(
  ledger: BenchLedger,
  options: Partial<ScheduleOptions>,
  outcome = passing,
): Promise<string[]> {
  const started: string[] = [];
  let running = 0;
  async function run(order: PlannedRace): Promise<Attempt> {
    started.push(`${order.task.name}${order.repeat} $${order.maxCost} ×${++running}`);
    await setImmediate();
    running--;
    return outcome(order);
  }
  const usual = { jobs: 1, maxCost: 100, retryErrors: false, signal: new AbortController().signal, onProgress() {} };
  await runRaces(ledger, { run, async close() {} }, { ...usual, ...options });
  return started;
}

test('no race starts once the budget is spent, counting earlier and stopped races', async () => {
  const ledger = newLedger();
  const stopsB = (order: PlannedRace): Attempt => (order.task.name === 'b' ? { stoppedAfter: DOLLAR } : passing(order));

  expect(await runAndRecord(ledger, { maxCost: 2 }, stopsB)).toEqual(['a1 $2 ×1', 'b1 $1 ×1']);
  expect(await runAndRecord(ledger, { maxCost: 5 })).toEqual(['b1 $3 ×1', 'c1 $2 ×1', 'a2 $1 ×1']);
});

test('as many races run at once as --jobs says, and each runs once', async () => {
  const started = await runAndRecord(newLedger(), { jobs: 2, maxCost: undefined });

  expect(started.map((line) => line.replace(' $null', ''))).toEqual([
    'a1 ×1',
    'b1 ×2',
    'c1 ×2',
    'a2 ×2',
    'b2 ×2',
    'c2 ×2',
  ]);
});

test('a budget holds however many races may run at once', async () => {
  expect(await runAndRecord(newLedger(), { jobs: 16, maxCost: 3 })).toEqual(['a1 $3 ×1', 'b1 $2 ×1', 'c1 $2 ×2']);
});

test('half a line in the ledger costs no other race', async () => {
  const ledger = newLedger();
  await runAndRecord(ledger, { maxCost: 1 });
  appendFileSync(join(ledger.dir, 'races.jsonl'), '\n{"finished":{"task":"b","rep');

  expect(await runAndRecord(ledger, {})).toHaveLength(5);
  expect((await ledger.read()).races).toHaveLength(6);
});

test('a bench from a newer Chimera is refused', () => {
  const storageRoot = folderWith();
  const { dir } = newLedger(storageRoot);
  writeFiles(dir, { 'plan.json': read(dir, 'plan.json').replace('"format": 1', '"format": 2') });

  expect(() => BenchLedger.open(storageRoot, 'last')).toThrow(/has format 2/);
});

test('a bench is another bench once a hidden test changes', () => {
  const suite = answerSuite('a');
  const fingerprint = (): string => draftPlan({ ...request, suite }, loadConfig()).fingerprint;
  const [first, again] = [fingerprint(), fingerprint()];

  writeFiles(join(suite, '..'), { 'hidden/test/answer.test.sh': 'grep -q 43 answer.txt\n' });

  expect(again).toBe(first);
  expect(fingerprint()).not.toBe(first);
});
