import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { standIn, writes } from '../kit/agents.ts';
import { folderWith, read, writeFiles } from '../kit/files.ts';
import { startModel } from '../kit/model-server.ts';
import { git } from '../kit/repo.ts';
import { storyWith } from '../kit/story.ts';

test('a resume runs a second turn at the same path on the saved work, and the scoreboard adds up', async () => {
  const model = await startModel({ more: [{ say: 'Again.' }] });
  onTestFinished(model.close);
  const { report, repo, user } = storyWith({ log: [{ shell: 'pwd >> log.txt' }, { say: 'done' }] }, { env: model.env });
  const first = await report(['code', '--models', 'ext:log,glm-5.2', 'the first task']);
  rmSync(join(user.home, '.chimera', 'lanes'), { recursive: true, force: true });
  git(repo, 'commit', '--amend', '-m', 'rewritten');
  git(repo, 'reflog', 'expire', '--expire=now', '--all');
  git(repo, 'gc', '--prune=now');

  const second = await report(['code', '--resume', 'last', '[mock:more]']);

  expect(second).toMatchObject({ id: first.id, task: '[mock:more]' });
  expect(second.lanes).toMatchObject([
    { turns: 2, cost_usd: 0.02 },
    { turns: 2, steps: 4, answer: 'Again.', files: ['hello.txt'], receipt: { files_changed: [] } },
  ]);
  expect(
    JSON.parse(read(first.dir, 'summary.json')).find(({ lane_id }: { lane_id: string }) => lane_id === 'A'),
  ).toMatchObject({ turns: 2, steps: 4, cost: 0.02, tokens_in: 400, tokens_out: 40, terminal_reason: 'completed' });
  const [one, two] = read(first.dir, 'lane-A.diff').match(/^\+\/.*/gm) ?? [];
  expect(two).toBe(one ?? 'a path');
  expect(JSON.stringify(model.requests.at(-1)?.body)).toContain('the first task');
  expect(JSON.parse(read(first.dir, 'lane-A.history.json')).map(({ role }: { role: string }) => role)).toEqual([
    'user',
    'assistant',
    'user',
    'assistant',
  ]);
});

test('after kill -9 in mid-turn the lane is interrupted, its half-done work is kept, and it goes on', async () => {
  const started = join(folderWith(), 'started');
  const agent = standIn({
    steps: [{ say: 'Halfway.' }, { shell: `echo half > half.txt; touch ${started}` }, { hang: true }],
    when: { finish: [{ shell: 'cat half.txt > whole.txt' }] },
  });
  const { chimera, report } = storyWith({ agent });
  const running = chimera('code', '--models', 'ext:agent', 'go');
  await expect.poll(() => existsSync(started)).toBe(true);
  expect(await chimera('code', '--resume', 'last', 'twice')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('open in another'),
  });
  expect((await report(['cohorts', 'show', 'last'])).lanes).toMatchObject([{ reason: null, why: 'still running' }]);

  running.kill('SIGKILL');
  await running;

  expect((await report(['code', '--resume', 'last'])).lanes).toMatchObject([
    { reason: 'interrupted', answer: 'Halfway.', files: ['half.txt'] },
  ]);
  expect((await report(['code', '--resume', 'last', 'finish'])).lanes).toMatchObject([
    {
      reason: 'completed',
      turns: 2,
      files: ['half.txt', 'whole.txt'],
      totals: { costUsd: { value: 0.01, partial: true } },
    },
  ]);
});

test('a result edited by hand is diffed and checked again, with the check that the race was given', async () => {
  const { chimera, report } = storyWith({ near: writes({ 'almost.txt': 'x' }) });
  expect((await report(['code', '--models', 'ext:near', '--check', 'test -f ok', 'go'])).verdict).toBe('none_passed');

  writeFiles((await chimera('path', 'last', 'A')).stdout, { ok: 'by hand\n' });

  expect((await chimera('diff', 'last', 'A')).stdout).toContain('+by hand');
  expect((await report(['cohorts', 'show', 'last'])).verdict).toBe('unverified');
  expect(await report(['code', '--resume', 'last'])).toMatchObject({
    winner: 'A',
    lanes: [{ files: ['almost.txt', 'ok'], turns: 1 }],
  });
});

test('a cohort follows its project to a new place, and will not land in some other folder', async () => {
  const { report, user, repo } = storyWith({ agent: writes({ 'new.txt': 'x' }) });
  const { id } = await report(['code', '--models', 'ext:agent', 'go']);
  renameSync(repo, `${repo}-moved`);
  const elsewhere = folderWith({ 'other.txt': '' });

  expect(await user.run(elsewhere, ['land', id])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('--workdir'),
  });
  expect((await user.run(elsewhere, ['diff', 'last', 'A'])).stdout).toContain('+x');
  expect((await user.run(`${repo}-moved`, ['land', 'last'])).exitCode).toBe(0);

  expect(read(`${repo}-moved`, 'new.txt')).toBe('x');
  expect(existsSync(join(elsewhere, 'new.txt'))).toBe(false);
});
