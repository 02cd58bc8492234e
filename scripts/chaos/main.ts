// npm run chaos -- [--kills N] [--seed S] [--phase NAME]… [--full-disk] [--viewers]
// Strikes the real `chimera` command at seeded points of a race, a check with and without the sandbox, a fork, a
// landing, an undo and a redo, and of the resume or recovery that follows a kill. It verifies that nothing is lost.
// Progress goes to stderr and the tally to stdout.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { bundleFolder } from '../../bin/load.js';
import { count, wholeNumber } from '../../src/cli/option-values.ts';
import { PHASES, runCampaign, type Tally } from './campaign.ts';
import { FULL_DISKS, KILLS, SMALL_DISK_BYTES } from './faults.ts';
import type { Phase } from './scene.ts';
import { strikeViewers } from './viewer-campaign.ts';

const { kills, seed, phase, fullDisk, viewers } = new Command('npm run chaos --')
  .option('--kills <n>', 'how many faults to deal', count, 200)
  .option('--seed <n>', 'chooses the points', wholeNumber, 1)
  .addOption(new Option('--phase <name...>', 'aim only at these').choices(PHASES))
  .option('--full-disk', 'fill a small disk instead of killing; needs bubblewrap')
  .option('--viewers', "strike a race's viewers and its own process instead")
  .parse()
  .opts<{ kills: number; seed: number; phase?: Phase[]; fullDisk?: boolean; viewers?: boolean }>();

function isOnSmallDisk(folder: string): boolean {
  const { blocks, bsize } = statfsSync(folder);
  return blocks * bsize <= SMALL_DISK_BYTES;
}

/** Runs this script again, with a tmpfs on `folder` that only it can see. */
function runOnSmallDisk(folder: string): number {
  const mounts = ['--dev-bind', '/', '/', '--size', `${SMALL_DISK_BYTES}`, '--tmpfs', folder];
  const script = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const { status, error } = spawnSync('bwrap', [...mounts, '--setenv', 'TMPDIR', folder, ...script], {
    stdio: 'inherit',
  });
  if (error) console.error(`--full-disk needs bubblewrap: ${error.message}`);
  return status ?? 1;
}

function summary({ struck, failures }: Tally): string {
  const countBy = (names: string[], key: 'struckIn' | 'fault'): string[] =>
    names.map((name) => `${name}: ${struck.filter((trial) => trial[key] === name).length}`);
  return [
    ...countBy(PHASES, 'struckIn'),
    ...countBy([...new Set(struck.map(({ fault }) => fault))], 'fault'),
    `files half changed until the next command: ${struck.filter(({ halfChanged }) => halfChanged).length}`,
    `survived: ${struck.length}`,
    `failed: ${failures}`,
  ].join('\n');
}

async function run(box: string): Promise<number> {
  await bundleFolder();
  if (fullDisk && !isOnSmallDisk(box)) return runOnSmallDisk(box);
  for (const name of Object.keys(process.env)) if (name !== 'PATH') delete process.env[name];
  Object.assign(process.env, { HOME: box, TMPDIR: box, GIT_CONFIG_NOSYSTEM: '1' });
  if (viewers) {
    const { lines, failures } = await strikeViewers({ kills, seed, log: console.error });
    console.log(lines.join('\n'));
    return failures === 0 ? 0 : 1;
  }
  const faults = fullDisk ? FULL_DISKS : KILLS;
  const tally = await runCampaign({ kills, seed, faults, phases: phase ?? PHASES, log: console.error });
  console.log(summary(tally));
  return tally.failures === 0 ? 0 : 1;
}

const box = realpathSync(mkdtempSync(join(tmpdir(), 'chaos-')));
try {
  process.exitCode = await run(box);
} finally {
  rmSync(box, { recursive: true, force: true });
}
