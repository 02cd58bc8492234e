import { expect, test } from 'vitest';
import { writes } from '../../kit/agents.ts';
import { contentsOf, read } from '../../kit/files.ts';
import { DISPUTED, RIGHT_CODE } from './disputed.ts';
import { startRace } from './start.ts';

test('a failed lane has no tick, and its output and values show in the review and in every report', async () => {
  const agents = {
    good: [...writes({ 'round.mjs': RIGHT_CODE, 'debug.log': 'x\n', 'a.test.mjs': '' }), { say: 'Added a **half**.' }],
    bad: [...writes({ 'round.mjs': 'export const round = (n) => n + 40;\n' }), { say: 'All tests pass.' }],
  };
  const args = [...DISPUTED.args, 'round halves up'];
  const { screen, repo, user } = await startRace(agents, { ...DISPUTED, args, columns: 80, rows: 24 });
  await screen.sees('Winner: A', /B ext:bad +✗ failed/, 'idle');

  screen.press('ctrl+r');
  await screen.sees(
    '“Added a half.”',
    '“All tests pass.”',
    '✗ B',
    /M round.mjs[\s\S]*A a.test.mjs[\s\S]*A debug.log +scratch/,
  );
  screen.press('tab');
  await screen.sees('B fails node --test', 'expected: 2', /actual: +42/, 'round.mjs modified');

  for (const format of [[], ['--markdown'], ['--html']]) {
    const { stdout, stderr } = await user.run(repo, ['cohorts', 'show', 'last', ...format]);
    expect(stdout, stderr).toMatch(/B fails[\s\S]*expected: 2\s+actual: +42/);
  }
});

test('each lane is sent its own comments, and the review then opens on what changed', async () => {
  const agents = {
    a: {
      steps: writes({ 'a.txt': 'one\ntwo\n', 'other.txt': 'x\n' }),
      when: { 'in capitals': [...writes({ 'a.txt': 'one\nTWO\n' }), { say: 'A heard: {task}' }] },
    },
    b: { steps: writes({ 'b.txt': 'bee\n' }), when: { 'too short': [{ say: 'B heard: {task}' }] } },
  };
  const { screen } = await startRace(agents, { args: ['go'] });
  await screen.sees('2/2 done', 'idle');
  screen.press('ctrl+r');
  await screen.sees('+ two');

  screen.press('m', 'down');
  await screen.sees('To A, on a.txt:2');
  screen.submit('in capitals');
  await screen.sees(/\+ two[^\n]*\n.*to A: in capitals/);
  screen.press('tab');
  await screen.sees('+ bee');
  screen.press('m');
  screen.submit('wrong');
  await screen.sees('to B: wrong');
  screen.press('m', 'ctrl+u');
  screen.submit('too short');
  await screen.sees('to B: too short', 'send 2 comments');
  screen.press('M');
  await screen.sees('A heard', 'a.txt:2', 'B heard', 'b.txt:1', 'idle');

  screen.submit('/results a');
  await screen.sees('reviewed → A 1 file', '- two', '+ TWO');
  screen.press('c');
  await screen.sees('base → A 2 files');
});

test('two lanes stand side by side on one file, and files ticked in both are landed', async () => {
  const agents = {
    a: writes({ 'one.txt': 'a1\n', 'two.txt': 'a2\n', 'tmp_try.sh': 'x\n' }),
    b: writes({ 'one.txt': 'b1\n', 'two.txt': 'b2\n' }),
  };
  const { screen, repo } = await startRace(agents, { args: ['go'] });
  await screen.sees('2/2 done', 'idle');
  screen.press('ctrl+r');
  await screen.sees('likely a scratch file');

  screen.press('X', ']');
  await screen.sees('[x] two.txt', 'land ticked: 2 of A');
  screen.press('S');
  await screen.sees(/two.txt modified[^\n]*\n.*lane B +│ +lane A/, /- b2 +│ +1 \+ a2/);
  expect(screen.screen()).not.toContain('b1');
  screen.press('tab');
  await screen.sees('two.txt added', '+ b2');
  screen.press('x');
  await screen.sees('land ticked: 1 of A, 1 of B');
  screen.press('L');

  await screen.sees('Landed A, 1 file: one.txt', 'Landed B, 1 file: two.txt');
  expect([read(repo, 'one.txt'), read(repo, 'two.txt')]).toEqual(['a1\n', 'b2\n']);
  expect(Object.keys(contentsOf(repo))).not.toContain('tmp_try.sh');
});

test('in a subfolder, a file that is landed alone is not taken for its namesake there', async () => {
  const files = { 'a.txt': 'top\n', 'pkg/a.txt': 'inner\n' };
  const agents = { a: writes({ '../a.txt': 'TOP\n', 'a.txt': 'INNER\n' }) };
  const { screen, repo } = await startRace(agents, { files, args: ['--workdir', 'pkg', 'go'] });
  await screen.sees('to review', 'idle');
  screen.press('ctrl+r');
  await screen.sees('+ TOP');
  const topIsFirst = screen.find('+ TOP').y < screen.find('+ INNER').y;

  screen.press(...(topIsFirst ? [] : [']']), 'O');

  await screen.sees('Landed A');
  expect([read(repo, 'a.txt'), read(repo, 'pkg/a.txt')]).toEqual(['TOP\n', 'inner\n']);
});
