import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import type { BenchReport } from '../../src/bench/bench-report.ts';
import { agentsConfig, standIn, writes } from '../kit/agents.ts';
import { answerSuite, CHECK, RIGHT, WRONG } from '../kit/bench.ts';
import { contentsOf, folderWith, read, writeFiles } from '../kit/files.ts';
import { needs } from '../kit/needs.ts';
import { commit, git, repoWith } from '../kit/repo.ts';
import { newUser } from '../kit/user.ts';

const cwd = folderWith();

test('a bench tells right from wrong from broken, and each race opens as a cohort', async () => {
  const broken = [{ crash: 'the provider is down' }];
  const user = newUser({ config: agentsConfig({ right: RIGHT, wrong: WRONG, broken }) });
  const suite = answerSuite('one', { name: 'unready', setup: 'echo no compiler; false' });

  const args = ['bench', suite, '--models', 'ext:wrong,ext:right,ext:broken', '--json', '--csv', 'table.csv'];
  const { stdout, stderr, exitCode } = await user.run(cwd, args);

  const report: BenchReport = JSON.parse(stdout);
  expect(exitCode).toBe(0);
  expect(report.lanes).toMatchObject([
    { label: 'ext:wrong', passed: 0, runs: 1, errors: 1, cost_usd: 0.01 },
    { label: 'ext:right', passed: 1, runs: 1, errors: 1, interval: [expect.closeTo(0.2065, 4), 1] },
    { label: 'ext:broken', passed: 0, runs: 0, errors: 2, interval: [0, 1], cost_usd: null },
  ]);
  expect(report.races[1]?.runs[0]?.why).toContain('no compiler');
  expect(stderr).toMatch(/\[1\/2 races, ≥\$0.0200 spent\] one #1: ext:wrong failed, ext:right passed/);
  expect(read(cwd, 'table.csv')).toContain('ext:right,1,1,1,1,');
  expect((await user.run(cwd, ['diff', report.races[0]?.cohort ?? '', 'B'])).stdout).toContain('+42');
  expect((await user.run(cwd, ['bench', 'show'])).stdout).toMatch(/^ext:right +1\/1 +100% +21–100% +1 /m);
});

test('a lane finds neither a later commit nor a hidden test, in its files or its git objects', async () => {
  const repo = repoWith({
    'answer.txt': '0\n',
    'bench/hidden/test/answer.test.sh': 'grep -q 42 answer.txt # needle\n',
    'bench/suite.toml': `[[task]] # needle
      name = "old"\nrepo = ".."\nref = "HEAD~1"\nprompt = "p"\ncheck = '${CHECK}'\nhidden_tests = "hidden"`,
  });
  commit(repo, { 'answer.txt': '42 needle\n' }, 'the needle');
  const loot = join(folderWith(), 'loot');
  const snoop = [
    { shell: `(git cat-file --batch-all-objects --batch; git log --all; git remote -v; grep -r . .) >> ${loot}` },
  ];
  const user = newUser({ config: agentsConfig({ snoop: [...snoop, ...RIGHT] }) });
  const before = contentsOf(join(repo, '.git'));

  // The second race takes over the folders in which the first was checked.
  const args = ['bench', 'bench/suite.toml', '--models', 'ext:snoop', '--repeat', '2', '--json'];
  const { stdout } = await user.run(repo, args);

  expect(JSON.parse(stdout).lanes).toMatchObject([{ passed: 2 }]);
  expect(read(loot)).toContain('answer.txt:0');
  expect(read(loot)).not.toMatch(new RegExp(`needle|${repo}`));
  expect(contentsOf(join(repo, '.git'))).toEqual(before);
  expect(git(repo, 'status', '--porcelain')).toBe('');
});

test('the same command goes on after Ctrl+C or a spent budget, and pays for no race twice', async () => {
  const gate = join(folderWith(), 'open');
  const agent = standIn({ steps: RIGHT, when: { two: [{ waitFor: gate }, ...RIGHT] } });
  const user = newUser({ config: agentsConfig({ agent }) });
  const args = ['bench', answerSuite('one', 'two', 'three'), '--models', 'ext:agent', '--json'];

  const first = user.run(cwd, args);
  await expect.poll(() => agent.heard('task').length).toBe(2);
  expect((await user.run(cwd, args)).stderr).toContain('is running in another Chimera');
  first.kill('SIGINT');
  expect(await first).toMatchObject({ exitCode: 130, stdout: expect.stringContaining('"passed": 1') });

  writeFiles(dirname(gate), { open: '' });
  const second = await user.run(cwd, [...args, '--budget', '0.01usd']);
  expect(second).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('The budget is spent') });
  expect(JSON.parse((await user.run(cwd, [...args, '--dry-run'])).stdout)).toMatchObject({ races: 2, runs: 2 });

  const third = await user.run(cwd, args);
  expect(JSON.parse(third.stdout).lanes).toMatchObject([{ passed: 3, runs: 3, errors: 0 }]);
  expect(agent.heard('task').map(({ data }) => data)).toEqual(['do one', 'do two', 'do two', 'do three']);
});

test('--retry-errors runs a race again once its set-up is mended', async () => {
  const mended = join(folderWith(), 'mended');
  const user = newUser({ config: agentsConfig({ right: RIGHT }) });
  const suite = answerSuite({ name: 'one', setup: `test -e ${mended}` });

  const first = await user.run(cwd, ['bench', suite, '--models', 'ext:right']);
  writeFiles(dirname(mended), { mended: '' });
  const second = await user.run(cwd, ['bench', '--resume', 'last', '--retry-errors', '--json']);

  expect(first).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('--retry-errors') });
  expect(JSON.parse(second.stdout).lanes).toMatchObject([{ passed: 1, runs: 1, errors: 0 }]);
});

test('a dry run counts, and what cannot work is refused before any agent starts', async () => {
  const agent = standIn(RIGHT);
  const user = newUser({ config: agentsConfig({ agent }) });
  const bench = (suite: string, ...more: string[]) =>
    user.run(cwd, ['bench', suite, '--models', 'ext:agent,ext:agent', ...more]);
  const suite = answerSuite('one', 'two');

  expect((await bench(suite, '--repeat', '3', '--dry-run')).stdout).toContain('12 runs in 6 races');
  for (const [refused, cause] of [
    [await bench(answerSuite('one', { name: 'two', ref: 'v9' })), 'has no commit "v9"'],
    [await bench(suite, '--budget', '20steps'), 'limits only cost'],
    [await bench(suite, '--csv', suite), 'only a .csv file is replaced'],
  ] as const) {
    expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(cause) });
  }
  expect(agent.heard()).toEqual([]);
  expect(existsSync(join(user.home, '.chimera', 'bench'))).toBe(false);
});

test('stats count the everyday races, and who was landed', async () => {
  const user = newUser({ config: agentsConfig({ right: RIGHT, wrong: writes({ 'answer.txt': 'x\n' }) }) });
  const repo = repoWith({ 'answer.txt': '0\n' });
  await user.run(repo, ['code', '--models', 'ext:wrong,ext:right', '--check', 'grep -q 42 answer.txt', 'answer']);
  await user.run(repo, ['land', 'last']);

  expect((await user.run(repo, ['stats', '--here'])).stdout).toMatch(/^ext:right +1\/1 +21–100% +0 +1\/1 +\$0.0100 /m);
  expect(JSON.parse((await user.run(cwd, ['stats', '--here', '--json'])).stdout).races).toBe(0);
});

test('a SWE-bench task from a URL is graded by its named tests', async (context) => {
  needs(context, 'pytest');
  const tests = (more: string) => `from calc import half\n\ndef test_even():\n    assert half(4) == 2\n${more}`;
  const repo = repoWith({ 'calc.py': 'def half(n):\n    return n // 2\n', 'test_calc.py': tests('') });
  commit(repo, {
    'test_calc.py': tests('\ndef test_odd():\n    assert half(3) == 1.5\n\ndef test_unnamed():\n    assert False\n'),
  });
  const row = {
    ...{ instance_id: 'calc-1', repo: `file://${repo}`, base_commit: git(repo, 'rev-parse', 'HEAD~') },
    ...{ problem_statement: 'halve odd numbers', test_patch: git(repo, 'diff', 'HEAD~') },
    ...{ FAIL_TO_PASS: '["test_calc.py::test_odd"]', PASS_TO_PASS: '["test_calc.py::test_even"]' },
  };
  const half = (body: string) => writes({ 'calc.py': `def half(n):\n    return ${body}\n` });
  const config = agentsConfig({ right: half('n / 2'), breaks: half('1.5') });
  const user = newUser({ config, programs: ['pytest', 'python3'] });

  const args = ['bench', 'tasks.jsonl', '--models', 'ext:right,ext:breaks', '--check', 'pytest', '--json'];
  const { stdout } = await user.run(folderWith({ 'tasks.jsonl': JSON.stringify(row) }), args);

  expect(JSON.parse(stdout).races[0].runs).toMatchObject([
    { outcome: 'passed' },
    { outcome: 'failed', why: 'does not pass "test_calc.py::test_even"' },
  ]);
});

test("with an examiner it measures the verdict's choice without the hidden tests, and no grade changes", async () => {
  // The second task's probe is wrong, so the verdict can be seen not to know the hidden test.
  const probeFor = (answer: number) => `echo 'grep ${answer} answer.txt' > probes/answer.sh`;
  const seat = standIn([{ shell: `if grep -q misleads TASK.md; then ${probeFor(41)}; else ${probeFor(42)}; fi` }]);
  const user = newUser({ config: agentsConfig({ right: RIGHT, wrong: WRONG, seat }) });
  const suite = answerSuite('one', 'misleads', 'three');

  const { stdout } = await user.run(cwd, ['bench', suite, '--models', 'ext:wrong,ext:right', '--examiner', 'ext:seat']);

  expect(stdout.replace(/\s+/g, ' ')).toContain('passed them in 67% of 3 races, against 50% for a lane drawn by lot');
  expect(JSON.parse((await user.run(cwd, ['bench', 'show', '--json'])).stdout)).toMatchObject({
    lanes: [{ passed: 0 }, { passed: 3 }],
    verdict: { examined: 3, cost_usd: expect.closeTo(0.03) },
    cost_usd: expect.closeTo(0.09),
  });
});
