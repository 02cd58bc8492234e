import { expect, test } from 'vitest';
import { agentsConfig, writes } from '../../kit/agents.ts';
import { contentsOf, read, writeFiles } from '../../kit/files.ts';
import { githubFor } from '../../kit/github.ts';
import { needs } from '../../kit/needs.ts';
import { git, repoWith } from '../../kit/repo.ts';
import { openChimera } from '../../kit/screen.ts';
import { newUser } from '../../kit/user.ts';
import { startRace } from './start.ts';

const CHECK = ['--check', 'grep -qi fixed a.txt'];
const FILES = { 'a.txt': 'broken\n' };

test('from a task, through a comment and a second turn, to a pull request', async (context) => {
  needs(context, 'gh');
  const agents = {
    a: {
      steps: writes({ 'a.txt': 'fixed\n' }),
      when: { 'in capitals': [...writes({ 'a.txt': 'FIXED\n' }), { say: 'It shouts now.' }] },
    },
    b: writes({ 'a.txt': "a rival's code\n" }),
  };
  const repo = repoWith(FILES);
  const { env, remote, pulls } = await githubFor(repo);
  writeFiles(repo, { 'private.md': 'mine\n' });
  const files = contentsOf(repo);
  const user = newUser({ config: agentsConfig(agents), env, programs: ['gh'] });
  const screen = openChimera(user, repo, ['race', '--models', 'ext:a,ext:b', ...CHECK], {
    env: { EDITOR: 'sed -i 1s/Fix/Mend/' },
  });
  await screen.sees(/[╰┗]/);

  screen.submit('Fix the file');
  await screen.sees('Winner: A', 'idle');
  screen.press('ctrl+r');
  await screen.sees('+ fixed');
  screen.press('m');
  await screen.sees('To A, on a.txt:1');
  screen.submit('in capitals');
  await screen.sees('send 1 comment');
  screen.press('M');
  await screen.sees('It shouts now.', 'Winner: A', 'idle');
  screen.submit('/pr --edit');

  await screen.sees('https://github.com/example/project/pull/1');
  expect(pulls).toMatchObject([{ title: 'Mend the file', body: expect.stringContaining('grep -qi fixed') }]);
  const pushed = pulls[0]?.headRefName ?? '';
  expect(git(remote, 'diff', '--name-only', 'main', pushed)).toBe('a.txt');
  expect(git(remote, 'show', `${pushed}:a.txt`)).toBe('FIXED');
  expect(contentsOf(repo)).toEqual(files);
});

test('a failed lane lands only when confirmed, and a conflict is resolved by its lane', async () => {
  const agents = {
    a: {
      steps: writes({ 'a.txt': 'fixed\n' }),
      when: { conflict: [...writes({ 'a.txt': 'fixed, and mine\n' }), { say: 'Kept both.' }] },
    },
    b: writes({ 'a.txt': 'still wrong\n' }),
  };
  const { screen, repo } = await startRace(agents, { files: FILES, args: [...CHECK, 'go'] });
  await screen.sees('Winner: A', 'idle');

  screen.submit('/land b');
  await screen.sees('Land B all the same');
  screen.press('enter');
  writeFiles(repo, { 'a.txt': 'mine\n' });
  await expect.poll(() => screen.screen()).not.toContain('Land B all the same');
  screen.submit('/land a');
  await screen.sees('Have A resolve it');
  screen.press('h');
  await screen.sees('Kept both.', 'Winner: A', 'idle');
  expect(read(repo, 'a.txt')).toBe('mine\n');

  screen.submit('/land a');
  await screen.sees('Landed A');
  expect(read(repo, 'a.txt')).toBe('fixed, and mine\n');
});

test('after a landing, a message asks where it goes: to the winner alone, or to a race from the landed files', async () => {
  const when = (name: string) => ({
    second: [{ say: `${name} heard second` }],
    third: [{ shell: 'cp a.txt seen.txt' }, { say: `${name} heard third` }],
  });
  const agents = {
    a: { steps: writes({ 'a.txt': 'fixed\n' }), when: when('A') },
    b: { steps: writes({ 'a.txt': 'still wrong\n' }), when: when('B') },
  };
  const { screen, repo, user } = await startRace(agents, { files: FILES, args: [...CHECK, 'go'] });
  await screen.sees('Winner: A', 'idle');
  screen.submit('/land');
  await screen.sees('Landed A');

  screen.submit('second');
  await screen.sees('Go on with A alone');
  screen.press('g');
  await screen.sees('A heard second', 'idle');
  expect(screen.screen()).not.toContain('B heard');

  screen.submit('/broadcast');
  await screen.sees('· broadcast ·');
  screen.submit('third');
  await screen.sees('Race again from your files');
  screen.press('r');
  await screen.sees('A heard third', 'B heard third', 'idle');
  const { stdout } = await user.run(repo, ['try', 'last', '--json', '--', 'cat', 'seen.txt']);
  expect(JSON.parse(stdout).groups).toContainEqual(expect.objectContaining({ lanes: ['A', 'B'], exit: 0 }));
  expect(stdout).not.toContain('still wrong');
});
