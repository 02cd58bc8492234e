import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { standIn, writes } from '../kit/agents.ts';
import { contentsOf, folderWith, read, writeFiles } from '../kit/files.ts';
import { startModel } from '../kit/model-server.ts';
import { git, repoWith } from '../kit/repo.ts';
import { storyWith } from '../kit/story.ts';

test("an external agent and the own loop race on a dirty tree, and the user's files and repository are untouched", async () => {
  const model = await startModel();
  onTestFinished(model.close);
  const repo = repoWith({ 'staged.txt': 'one\n' });
  writeFiles(repo, { 'staged.txt': 'two\n', 'untracked.txt': 'mine\n' });
  git(repo, 'add', 'staged.txt');
  const before = [contentsOf(repo), contentsOf(join(repo, '.git'))];
  const { chimera } = storyWith(
    { copier: [{ shell: 'cat staged.txt untracked.txt > both.txt' }, { say: 'Copied.' }] },
    { repo, env: model.env },
  );

  const { stdout, stderr, exitCode } = await chimera('code', '--models', 'ext:copier,glm-5.2[1m]', '--json', 'do it');

  expect(exitCode, stderr).toBe(0);
  expect(stderr).toContain(`${model.url}/api/paas/v4`);
  expect(stderr).toMatch(/ZAI_API_KEY[\s\S]*real money/);
  const report = JSON.parse(stdout);
  expect(report).toMatchObject({ format: 1, task: 'do it', verdict: 'unverified', winner: null });
  expect(report.lanes).toMatchObject([
    {
      id: 'A',
      model: 'ext:copier',
      preset: 'external',
      reason: 'completed',
      answer: 'Copied.',
      cost_usd: 0.01,
      files: ['both.txt'],
    },
    {
      id: 'B',
      reason: 'completed',
      steps: 3,
      tokens_in: 3000,
      tokens_cached: 600,
      tokens_out: 150,
      files: ['hello.txt'],
    },
  ]);
  expect((await chimera('diff', 'last', 'ext:copier')).stdout).toContain('+two\n+mine');
  expect((await chimera('diff', report.id.slice(0, 12), 'a', 'b')).stdout).toMatch(/-mine[\s\S]*\+hi/);
  expect(JSON.parse(read(report.dir, 'manifest.json')).lanes[0]).toMatchObject({
    model: 'ext:copier',
    preset: 'external',
    telemetry: { liveness: 'done', terminal_reason: 'completed', cost: 0.01, turns: 1 },
  });
  expect(read(report.dir, 'lane-B.transcript.txt')).toContain('⚙ bash cat hello.txt\nhi\n');
  expect([contentsOf(repo), contentsOf(join(repo, '.git'))]).toEqual(before);
});

test('a task on stdin reaches the agent byte for byte, and --events prints one event a line with its lane', async () => {
  const agent = standIn(writes({ 'a.txt': 'a' }));
  const { user, repo } = storyWith({ agent });
  const task = `--flag "$(rm -rf x)" {workdir} $& 日本\r\n${'long '.repeat(40_000)}\n`;

  const { stdout } = await user.run(repo, ['code', '--models', 'ext:agent', '--events', '-p', '-'], { input: task });

  const events = stdout.split('\n').map((line) => JSON.parse(line));
  expect(new Set(events.map(({ lane }) => lane))).toEqual(new Set(['A']));
  expect(events.filter(({ type }) => type === 'result')).toMatchObject([
    { data: { reason: 'completed', costUsd: 0.01 } },
  ]);
  expect(agent.heard('task').map(({ data }) => data)).toEqual([task]);
});

test('a crash is an error in its own lane, and with no lane completed the exit status is 1', async () => {
  const { chimera, report } = storyWith({
    crasher: [{ crash: 'out of cheese' }],
    plain: { protocol: 'text', steps: [{ say: 'hi' }] },
  });

  const { lanes } = await report(['code', '--models', 'ext:crasher,ext:plain', 'go']);

  expect(lanes).toMatchObject([
    { reason: 'error', error: expect.stringContaining('out of cheese'), cost_usd: null },
    { reason: 'completed', cost_usd: 0, steps: 0 },
  ]);
  const alone = await chimera('code', '--models', 'ext:crasher', 'go');
  expect(alone.exitCode).toBe(1);
  expect(alone.stdout).toContain('out of cheese');
});

test.each([
  [['--models', 'ext:agent,ext:cluade', 'go'], /unknown profile "cluade"[\s\S]*agent, claude/],
  [['--models', 'ext:agent,glm-5.2', 'go'], /ZAI_API_KEY/],
  [['--models', 'ext:agent,ext:claude', 'go'], /claude.* not installed/],
  [['--models', 'ext:agent,ext:agent', '--isolation', 'inplace', 'go'], /takes one lane/],
  [['--models', 'ext:agent', '--hidden-tests', 'nowhere', 'go'], /no hidden tests in/],
  [['--models', 'ext:agent', '--lane-cap', '0', 'go'], /--lane-cap.*above 0/],
  [['--models', 'ext:agent', '--max-steps', '3', 'go'], /--max-steps is not supported/],
  [['--models', 'ext:agent', '--export', 'no/such.zip', 'go'], /its folder does not exist/],
  [['--models', 'ext:agent', '--tui', 'go'], /needs a terminal/],
  [['--models', 'ext:agent', ' '], /the task is empty/],
  [['--models', 'ext:agent'], /there is no task/],
  [['go'], /this would work here: chimera code --models ext:agent/],
  [['--resume', 'last'], /holds none yet/],
])('code %j is refused before anything starts', async (args, message) => {
  const agent = standIn(writes({}));
  const { chimera, user } = storyWith({ agent });

  const { stderr, exitCode } = await chimera('code', ...args);

  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n\s+at /);
  expect([exitCode, agent.heard(), existsSync(join(user.home, '.chimera', 'cohorts'))]).toEqual([2, [], false]);
});

test('a task past a limit is refused, with the limit', async () => {
  const { user, repo } = storyWith({ byArgument: { table: { command: ['echo', '{task}'], protocol: 'text' } } });
  const send = (bytes: number): ReturnType<typeof user.run> =>
    user.run(repo, ['code', '--models', 'ext:byArgument', '-p', '-'], { input: 'x'.repeat(bytes) });

  expect(await send(200_000)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/128 KiB[\s\S]*stdin = true/),
  });
  expect(await send(2_000_000)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('longer than 1 MiB') });
});

test.each([
  ['SIGINT', 'cancelled'],
  ['SIGHUP', 'interrupted'],
] as const)('%s leaves the lanes %s, keeps their work and exits 130', async (signal, reason) => {
  const started = join(folderWith(), 'started');
  const { chimera } = storyWith({
    slow: [{ write: { path: 'half.txt', content: 'x' } }, { shell: `touch ${started}` }, { hang: true }],
  });
  const running = chimera('code', '--models', 'ext:slow', '--json', 'go');
  await expect.poll(() => existsSync(started)).toBe(true);

  running.kill(signal);

  const { stdout, exitCode } = await running;
  expect(exitCode).toBe(130);
  expect(JSON.parse(stdout).lanes).toMatchObject([{ reason, files: ['half.txt'] }]);
});

test('a race whose reader has gone stops, and is saved', async () => {
  const go = join(folderWith(), 'go');
  const { chimera, report } = storyWith({ slow: [{ waitFor: go }, { say: 'still here' }, { hang: true }] });
  const running = chimera('code', '--models', 'ext:slow', '--events', 'go');
  await new Promise((resolve) => running.stdout.once('data', resolve));

  running.stdout.destroy();
  writeFiles('/', { [go]: '' });

  expect((await running).exitCode).toBe(130);
  expect((await report(['cohorts', 'show', 'last'])).lanes[0]?.reason).toBe('cancelled');
});

test('the demo needs no key: a cross-test exposes one lane, a probe settles the tie of the others, and the winner lands', async () => {
  const { chimera, report } = storyWith({});

  const { id, scripted, winner, lanes, evidence, source } = await report(['demo']);

  expect([scripted, winner, lanes.map(({ check }) => check)]).toEqual([true, 'B', ['passed', 'passed', 'passed']]);
  expect(lanes.map(({ cost_usd }) => cost_usd)).toEqual([null, null, null]);
  expect(evidence?.disputes).toMatchObject([
    {
      test: 'refund',
      passes: ['B'],
      probe: { outputs: { B: expect.stringMatching(/-1000$/), C: expect.stringMatching(/-1002$/) } },
    },
    { test: 'shares differ by at most a cent', fails: ['A'] },
  ]);
  expect((await chimera('land', id)).exitCode).toBe(0);
  expect(read(source, 'src/split.js')).toContain('i < left');
  expect(await chimera('code', '--resume', id, 'more')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('scripted'),
  });
});
