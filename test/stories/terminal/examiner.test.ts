import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentsConfig, standIn, writes } from '../../kit/agents.ts';
import { clamps, FINDS_IT, probe, RIGHT, TASK, WRONG, writesProbes } from '../../kit/examined.ts';
import { folderWith, read, writeFiles } from '../../kit/files.ts';
import { startRace } from './start.ts';

const SETTING = { files: { 'clamp.sh': 'echo "$1"\n' }, args: ['--check', 'true', TASK], columns: 80, rows: 24 };

test('one key starts the examiner, its probe is read before a landing, and one key keeps it as a test', async () => {
  const gate = folderWith();
  const examines = [{ say: 'Trying minus seven' }, { waitFor: join(gate, 'open') }, ...FINDS_IT];
  const right = standIn({ steps: RIGHT, when: { 'own test suite': writes({ 'negative.test.sh': 'true\n' }) } });
  const wrong = { steps: WRONG, when: { 'You are the examiner': examines } };
  const { screen, repo } = await startRace({ wrong, right }, SETTING);
  await screen.sees('Tie', '/examine has an agent probe', 'idle');

  screen.press('ctrl+r');
  await screen.sees('e has an agent probe');
  screen.press('e');
  await screen.sees('examiner ext:wrong', 'Trying minus seven', 'tells them apart', 'Tie');
  writeFiles(gate, { open: '' });
  await screen.sees('Winner: B', 'idle');

  screen.submit('/land');
  await screen.sees(
    'Nothing has landed yet',
    'Probe: negative',
    /✗ base +✗ A +▏ ✓ B/,
    /-7 +▏ 0/,
    'this probe is right',
  );
  screen.press('T');
  await expect.poll(() => right.heard('task')[1]?.data).toContain('-7 gives 0');
  await screen.sees('Winner: B', 'Write negative.test.sh', 'idle');
  screen.submit('/land');
  await screen.sees('Landed B, 2 files');
  expect(read(repo, 'negative.test.sh')).toBe('true\n');
});

test('a number chooses a behaviour that the task leaves open', async () => {
  const config = agentsConfig({ seat: writesProbes({ letter: probe('x') }) });
  const lanes = { zero: clamps('x) echo 0;;'), error: clamps('x) echo not a number;;') };
  const { screen } = await startRace(lanes, { ...SETTING, config });
  await screen.sees('Tie', 'idle');

  screen.submit('/examine ext:seat');
  await screen.sees('Which behaviour do you want?', 'idle');
  screen.submit('/summary');
  await screen.sees(/1 +A +▏ +2 +B/, /0 +▏ not a number/);
  screen.press('2');

  await screen.sees('Winner: B');
});

test('/try groups the lanes by what they print, and a key keeps the command as a probe', async () => {
  const { screen } = await startRace({ wrong: WRONG, right: RIGHT }, SETTING);
  await screen.sees('Tie', 'idle');

  screen.submit('/try sh clamp.sh -7 | grep -x 0');
  await screen.sees('base, A: exit status 1', 'B: exit status 0', 'K keep as a probe');
  screen.press('K');

  await screen.sees('Winner: B', 'Kept as a probe');
});
