// Short runs of `npm run chaos`, which says what must hold after each fault.
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { packageRoot } from '#root';
import { needs } from '../kit/needs.ts';

const SEED = process.env.CHIMERA_TEST_SEED ?? '1';
const TIMEOUT_MS = 300_000;

async function chaos(phases: string[], ...flags: string[]): Promise<string[]> {
  const args = ['--seed', SEED, '--kills', `${phases.length}`, ...flags, '--phase', ...phases];
  const run = await execa(process.execPath, ['--import', 'tsx', 'scripts/chaos/main.ts', ...args], {
    cwd: packageRoot,
    reject: false,
  });
  expect(run.exitCode, run.stderr).toBe(0);
  return run.stdout.split('\n');
}

test('kill -9 in a race, a check, a landing or an undo loses nothing', { timeout: TIMEOUT_MS }, async () => {
  const tally = await chaos(['race', 'check', 'land swap', 'undo swap']);

  expect(tally).toEqual(expect.arrayContaining(['land swap: 1', 'undo swap: 1', 'survived: 4']));
});

test('kill -9 in a redo or a sandboxed check loses nothing', { timeout: TIMEOUT_MS }, async (context) => {
  needs(context, 'bwrap');

  const tally = await chaos(['redo swap', 'sandboxed check']);

  expect(tally).toEqual(expect.arrayContaining(['redo swap: 1', 'sandboxed check: 1']));
});

test('a disk that fills in mid-landing loses nothing', { timeout: TIMEOUT_MS }, async (context) => {
  needs(context, 'bwrap');

  const tally = await chaos(['land transaction', 'land swap'], '--full-disk');

  // A blow with a delay may fall in the phase after the one that it was aimed at.
  expect(tally).toEqual(expect.arrayContaining([expect.stringMatching(/^land swap: [12]$/), 'disk stays full: 2']));
});

test("the death of viewers and of a race's process loses nothing", { timeout: TIMEOUT_MS }, async () => {
  expect(await chaos(['race'], '--viewers')).toContain('survived: 4');
});
