import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type TestContext, test } from 'vitest';
import { agentsConfig, type Step, writes } from '../kit/agents.ts';
import { contentsOf, read, writeFiles } from '../kit/files.ts';
import { type GitHub, githubFor } from '../kit/github.ts';
import { needs } from '../kit/needs.ts';
import { commit, git, repoWith } from '../kit/repo.ts';
import { newUser } from '../kit/user.ts';

const FIX: Step[] = [...writes({ 'a.txt': 'fixed\n', 'debug.log': 'x\n' }), { say: 'Fixed it, @someone. Closes #7.' }];
const AGENTS = {
  a: { steps: FIX, when: { more: [...writes({ 'b.txt': 'more\n' }), { say: 'Added b.' }] } },
  b: writes({ 'a.txt': "a rival's code\n" }),
};

type Ran = { exitCode?: number; stdout: string; stderr: string };

async function raced(
  context: TestContext,
  { programs = ['gh'], before = (_repo: string): void => {} } = {},
): Promise<GitHub & { repo: string; chimera(...args: string[]): Promise<Ran> }> {
  for (const program of programs) needs(context, program);
  const repo = repoWith({ 'a.txt': 'broken\n' });
  const github = await githubFor(repo);
  const user = newUser({ config: agentsConfig(AGENTS), env: github.env, programs });
  before(repo);
  await user.run(repo, ['code', '--models', 'ext:a,ext:b', '--check', 'grep -q fixed a.txt', 'Fix the file']);
  return { ...github, repo, chimera: (...args) => user.run(repo, args) };
}

test('--pr commits, pushes and opens a pull request, and a second time updates that one', async (context) => {
  const { repo, remote, pulls, chimera } = await raced(context);
  const files = contentsOf(repo);

  const opened = await chimera('land', 'last', '--pr', '--draft', '--except', 'debug.log');

  expect(opened.stdout, opened.stderr).toContain('Opened the pull request https://github.com/example/project/pull/1');
  const [pull = expect.unreachable()] = pulls;
  expect(pull).toMatchObject({ title: 'Fix the file', draft: true, baseRefName: 'main' });
  expect(pull.headRefName).toMatch(/^chimera\/fix-the-file-\w{4}$/);
  expect(pull.body).toMatch(/```text\nFixed it, @someone. Closes #7.\n```[\s\S]*a.txt \(\+1 −1\)[\s\S]*grep -q fixed/);
  expect(pull.body).toContain("only some of the lane's files");
  expect(pull.body).not.toMatch(/rival's code|debug.log/);
  expect(git(remote, 'diff', '--name-only', 'main', pull.headRefName)).toBe('a.txt');
  expect(contentsOf(repo)).toEqual(files);

  const first = git(remote, 'rev-parse', pull.headRefName);
  pull.body = `My own words.\n${pull.body}`;
  await chimera('code', '--resume', 'last', 'more');
  const updated = await chimera('land', 'last', 'A', '--pr', '--except', 'debug.log', '-m', 'Add b');

  expect(updated.stdout, updated.stderr).toContain(`Updated the pull request ${pull.url}`);
  expect(pulls).toHaveLength(1);
  expect(pull.body).toMatch(/^My own words.[\s\S]*b.txt \(\+1 −0\)/);
  expect(git(remote, 'log', '--format=%s', '--name-only', `${first}..${pull.headRefName}`)).toBe('Add b\n\nb.txt');
});

test('a branch that someone else has pushed to is never forced, and a refused push can be tried again', async (context) => {
  const { repo, remote, pulls, chimera } = await raced(context);
  const theirs = git(remote, 'commit-tree', '-p', 'main', '-m', 'theirs', 'main^{tree}');
  git(remote, 'update-ref', 'refs/heads/fix', theirs);

  const refused = await chimera('land', 'last', '--pr', '--branch', 'fix');
  expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('the push to origin failed') });
  expect([git(remote, 'rev-parse', 'fix'), pulls]).toEqual([theirs, []]);

  git(remote, 'update-ref', '-d', 'refs/heads/fix');
  writeFiles(repo, { '.git/hooks/pre-push': '#!/bin/sh\necho ran > .git/hook-ran\n' });
  chmodSync(join(repo, '.git/hooks/pre-push'), 0o755);
  expect((await chimera('land', 'last', '--pr', '--branch', 'fix')).stdout).toContain('Opened');
  expect([git(remote, 'rev-list', '--count', 'main..fix'), read(repo, '.git/hook-ran')]).toEqual(['1', 'ran\n']);
});

test("the user's uncommitted work is pushed only on their word; with no gh, the link to open is printed", async (context) => {
  const before = (repo: string): void => {
    commit(repo, {}, 'Not pushed yet');
    writeFiles(repo, { 'a.txt': 'broken, and private\n' });
  };
  const { remote, chimera } = await raced(context, { programs: [], before });

  expect((await chimera('land', 'last', '--branch', 'kept')).stdout).toContain('Your uncommitted work in a.txt');
  for (const more of [[], ['--branch', 'kept']]) {
    const refused = await chimera('land', 'last', '--pr', ...more);
    expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/a.txt[\s\S]*--include-uncommitted/) });
  }
  expect(git(remote, 'branch', '--format=%(refname:short)')).toBe('main');

  const { stdout } = await chimera('land', 'last', '--pr', '--branch', 'kept', '--include-uncommitted');
  expect(stdout).toContain('https://github.com/example/project/compare/main...kept?expand=1&title=Fix+the+file&body=');
  expect(stdout).toContain('1 commit of yours that had not been pushed, up to "Not pushed yet"');
  expect(git(remote, 'show', 'kept:a.txt')).toBe('fixed');
});
