import { existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { survivors } from '../../scripts/chaos/leftovers.ts';
import { writes } from '../kit/agents.ts';
import { folderWith, read, writeFiles } from '../kit/files.ts';
import { startModel } from '../kit/model-server.ts';
import { git, repoWith } from '../kit/repo.ts';
import { storyWith } from '../kit/story.ts';

const FILES = { 'a.txt': 'a\n', '.gitignore': '.env\n' };

test.for(['SIGINT', 'SIGKILL'] as const)(
  'what the user saved during a turn of the own loop that ended by %s outlasts its undo',
  async (signal) => {
    const model = await startModel({
      '*': [
        { write: { path: 'tool.txt', content: 'tool\n' } },
        { shell: 'rm a.txt; touch command.txt' },
        { hang: true },
      ],
    });
    onTestFinished(() => model.close());
    const { chimera, report, repo, user } = storyWith({}, { repo: repoWith(FILES), env: model.env });
    writeFiles(repo, { '.env': 'KEY=old\n' });
    const running = chimera('code', '--model', 'glm-5.2', '--json', '-p', 'go');
    await expect.poll(() => model.requests.length).toBe(3);
    expect(existsSync(join(repo, 'command.txt'))).toBe(true);

    writeFiles(repo, { 'mine.md': 'notes\n', '.env': 'KEY=new\n' });
    running.kill(signal);
    await running;
    expect(await survivors(user.home, [])).toEqual([]);

    if (signal === 'SIGKILL') writeFiles(repo, { 'later.md': 'notes\n' });
    const { files } = (await report(['cohorts', 'show', 'last'])).lanes[0] ?? {};
    expect(files).not.toContain(signal === 'SIGKILL' ? 'later.md' : 'mine.md');
    rmSync(join(repo, 'later.md'), { force: true });

    expect(JSON.parse((await chimera('undo', '--json')).stdout).files).toEqual(['a.txt', 'command.txt', 'tool.txt']);
    expect(readdirSync(repo).sort()).toEqual(['.env', '.git', '.gitignore', 'a.txt', 'mine.md']);
    expect(read(repo, '.env')).toBe('KEY=new\n');
  },
);

test("an external agent's turn lists its ignored files by name, and a redo restores them", async () => {
  const { chimera, repo } = storyWith({ agent: [{ shell: 'echo s3cret > .env; touch b' }] }, { repo: repoWith(FILES) });

  const { stdout } = await chimera('code', '--models', 'ext:agent', '--isolation', 'inplace', '-p', 'go');
  expect(stdout).toContain('an undo takes back:\n  b\n  .env (ignored)\n');
  expect(stdout).not.toContain('s3cret');

  expect((await chimera('undo')).stdout).toMatch(/ {2}\.env\n {2}b\nTo restore it: chimera redo/);
  expect(existsSync(join(repo, '.env'))).toBe(false);
  await chimera('redo');
  expect(read(repo, '.env')).toBe('s3cret\n');
});

test('a landing counts as landed until its undo is spent and again after a redo, and follows a move', async () => {
  const { chimera, report, repo, user } = storyWith({ agent: writes({ 'b.txt': 'b' }) });
  const landed = async (): Promise<string[]> => (await report(['cohorts', 'show', 'last'])).landed;
  const { dir } = await report(['code', '--models', 'ext:agent', '-p', 'go']);
  const { token } = JSON.parse((await chimera('land', 'last', '--json')).stdout);

  git(repo, 'stash', '-u');
  expect(await chimera('undo')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('not spent') });
  expect(await landed()).toEqual(['A']);
  git(repo, 'stash', 'pop');
  await chimera('undo');
  expect(await landed()).toEqual([]);
  await chimera('redo');
  expect(await landed()).toEqual(['A']);

  const moved = join(folderWith(), 'moved');
  renameSync(repo, moved);
  writeFiles(dir, { 'landings.json': '' });
  expect((await user.run(moved, ['undo', token])).exitCode).toBe(0);
  expect(existsSync(join(moved, 'b.txt'))).toBe(false);
});

test("an in-place race's files, diff and branch hold nothing that the user saved during or between its turns", async () => {
  const model = await startModel({
    '*': [{ write: { path: 'tool.txt', content: 'tool\n' } }, { hang: true }],
  });
  onTestFinished(() => model.close());
  const { chimera, report, repo } = storyWith({}, { repo: repoWith(FILES), env: model.env });
  const turnWhileSaving = async (file: string, ...flags: string[]): Promise<void> => {
    const asked = model.requests.length;
    const running = chimera('code', ...flags, '-p', 'go');
    await expect.poll(() => model.requests.length).toBe(asked + 2);
    writeFiles(repo, { [file]: 'mine\n' });
    running.kill('SIGINT');
    await running;
  };

  await turnWhileSaving('during.md', '--model', 'glm-5.2');
  writeFiles(repo, { 'between.md': 'mine\n' });
  await turnWhileSaving('a.txt', '--resume', 'last');

  expect((await report(['cohorts', 'show', 'last'])).lanes[0]).toMatchObject({ turns: 2, files: ['tool.txt'] });
  expect((await chimera('diff', 'last', 'A')).stdout).not.toContain('mine');
  await chimera('land', 'last', 'A', '--branch', 'work');
  expect(git(repo, 'diff', '--name-only', 'main', 'work')).toBe('tool.txt');
});
