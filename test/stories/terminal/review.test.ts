import { expect, test } from 'vitest';
import { writes } from '../../kit/agents.ts';
import { contentsOf, read, writeFiles } from '../../kit/files.ts';
import { git } from '../../kit/repo.ts';
import { DISPUTED, RIGHT, RIGHT_CODE, WRONG } from './disputed.ts';
import { startRace } from './start.ts';

test('the disputed test shows before anything lands, one key answers it, and one lands the winner', async () => {
  const { screen, repo } = await startRace({ right: RIGHT, wrong: WRONG }, { ...DISPUTED, columns: 80, rows: 24 });
  const before = contentsOf(repo);
  screen.submit('round halves up');
  await screen.sees('Winner: A', 'idle');

  screen.submit('/land');
  await screen.sees('Nothing has landed yet', 'Disputed test: rounds 1.2 down', /expected +1/, /B gives +2/, 'FAIL');
  expect(contentsOf(repo)).toEqual(before);
  screen.press('w');
  await screen.sees('Tie', 'You marked it wrong');
  screen.press('r');
  await screen.sees('Winner: A', 'You marked it right');

  screen.press('L');
  await screen.sees('Landed A, 2 files');
  expect(read(repo, 'round.mjs')).toBe(RIGHT_CODE);
  screen.press('U');
  await screen.sees('Took back');
  expect(contentsOf(repo)).toEqual(before);
});

test('lane against lane, side by side, a single file landed, and a conflict that changes nothing', async () => {
  const agents = { a: writes({ 'one.txt': 'from a\n', 'two.txt': 'two\n' }), b: writes({ 'one.txt': 'from b\n' }) };
  const { screen, repo } = await startRace(agents, { args: ['go'], files: { 'one.txt': 'base\n' } });
  await screen.sees('2/2 done', 'idle');

  screen.press('ctrl+r');
  await screen.sees('base → A 2 files', '- base', '+ from a');
  screen.press('tab', 'c', 's');
  await screen.sees('against A', /- from a +│ +1 \+ from b/);
  screen.press('shift+tab');
  await screen.sees('two.txt added');
  screen.press(']', 'O');
  await screen.sees('Landed A, 1 file: two.txt');

  writeFiles(repo, { 'one.txt': 'mine\n' });
  screen.press('q');
  screen.submit('/land b');
  await screen.sees('one.txt', '--branch', 'Have B resolve it');
  screen.press('enter');
  await screen.loses('Have B resolve it');
  expect(read(repo, 'one.txt')).toBe('mine\n');
  screen.submit('/land b --branch from-b');
  await screen.sees('new branch from-b');
  expect(git(repo, 'show', 'from-b:one.txt')).toBe('from b');
});

test('a diff of 50,000 lines opens, and its end and a search are a key away', async () => {
  const shell = `awk 'BEGIN { for (i = 1; i <= 50000; i++) print "const n" i " = " i ";" }' > big.js`;
  const { screen } = await startRace({ a: [{ shell }] }, { args: ['go'] });
  await screen.sees('+50000', 'idle');

  screen.press('ctrl+r');
  await screen.sees('const n1 = 1;');
  screen.press('G');
  await screen.sees('const n50000 = 50000;');
  screen.submit('/n31416 ');
  await screen.sees('31416 + const n31416');
});

test('/retry, an edit in /shell checked again, /run and /fork', async () => {
  const agents = {
    a: writes({ answer: 'right\n' }),
    b: { steps: writes({ answer: 'wrong\n' }), when: { 'not right': [{ say: 'I saw the failure' }] } },
  };
  const check = 'grep -qx right answer || { echo not right; exit 1; }';
  const { screen } = await startRace(agents, {
    args: ['--check', check, 'go'],
    env: { SHELL: '/bin/sh', PS1: 'lane> ' },
  });
  await screen.sees('Winner: A', 'idle');
  screen.submit('/retry');
  await screen.sees('I saw the failure', 'Winner: A', 'idle');

  screen.submit('/shell b');
  await screen.sees('lane>');
  screen.submit('echo right > answer; echo $CHIMERA_LANE > by; exit');
  await screen.sees("B's files have changed");
  screen.submit('/check');
  await screen.sees('Tie', 'idle');

  screen.submit('/fork b');
  await screen.sees("Every lane now has B's files");
  screen.submit('/run echo "$CHIMERA_LANE has $(cat by)"; exit 4');
  await screen.sees('A has B', 'exit status 4');
});
