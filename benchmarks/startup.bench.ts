// How soon Chimera answers, beside `node -e 0` and ccmanager, a terminal manager of coding agents that is also on Ink.
//
// The contenders take turns, 15 times after one warm-up, and each figure is a median. A first frame is timed on a
// 200×50 pty, from the start of the process until its prompt or menu is written, in a small repository. The release
// package is the launcher with a bundle built beforehand, as it is published. ccmanager is installed with npm into a
// temporary folder and runs with a temporary HOME; without a registry its row is left out.
import { execFileSync } from 'node:child_process';
import { cpSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { packageRoot } from '#root';
import { build } from '../bin/build.js';
import { folderWith } from '../test/kit/files.ts';
import { repoWith } from '../test/kit/repo.ts';
import { CHIMERA, newUser } from '../test/kit/user.ts';
import { type Measurement, median, timed } from './measurement.ts';
import { Watched } from './terminal/watched.ts';

const RUNS = 15;
const CONFIG = '[external_agents.quiet]\ncommand = ["true", "{task}"]\nprotocol = "text"\n';
const RACE = ['code', '--tui', '--models', 'ext:quiet,ext:quiet'];

async function releaseIn(folder: string): Promise<string> {
  for (const name of ['bin', 'package.json']) cpSync(join(packageRoot, name), join(folder, name), { recursive: true });
  symlinkSync(join(packageRoot, 'node_modules'), join(folder, 'node_modules'));
  await build(join(folder, 'dist', 'release'));
  return join(folder, 'bin', 'chimera.js');
}

async function ccmanagerIn(folder: string): Promise<string | null> {
  // Its program is in an optional package, which npm would leave out in silence.
  const packages = ['ccmanager', `@kodaikabasawa/ccmanager-${process.platform}-${process.arch}`];
  const { failed } = await execa('npm', ['install', '--prefix', folder, '--ignore-scripts', ...packages], {
    reject: false,
  });
  return failed ? null : realpathSync(join(folder, 'node_modules', '.bin', 'ccmanager'));
}

async function medians<Name extends string>(runs: Record<Name, () => Promise<number>>): Promise<Record<Name, number>> {
  const all = Object.entries<() => Promise<number>>(runs).map(([name, run]) => ({ name, run, times: [] as number[] }));
  for (let i = 0; i <= RUNS; i++) for (const { run, times } of all) times.push(await run());
  return Object.fromEntries(all.map(({ name, times }) => [name, median(times.slice(1))])) as Record<Name, number>;
}

export async function measure(): Promise<Measurement[]> {
  const [user, repo, own, theirs] = [newUser({ config: CONFIG }), repoWith(), folderWith(), folderWith()];
  const toExit =
    (...args: string[]) =>
    () =>
      timed(() => execFileSync(process.execPath, args, { env: user.env }));
  const toShow =
    (text: string, ...args: string[]) =>
    async (): Promise<number> => {
      const start = performance.now();
      const screen = new Watched([process.execPath, ...args], repo, user.env);
      await screen.writes(text);
      const ms = performance.now() - start;
      await screen.close();
      return ms;
    };
  try {
    const [release, ccmanager] = [await releaseIn(own), await ccmanagerIn(theirs)];
    const ms = await medians({
      node: toExit('-e', '0'),
      release: toExit(release, '--version'),
      source: toExit(CHIMERA, '--version'),
      releaseFrame: toShow('Type a task', release, ...RACE),
      frame: toShow('Type a task', CHIMERA, ...RACE),
      framed: toShow('╰', CHIMERA, ...RACE),
      ccmanager: ccmanager ? toShow('New Worktree', ccmanager) : async () => Number.NaN,
    });
    const row = (name: string, ours: number, limit?: number): Measurement => ({
      name,
      observed: `${ours.toFixed(0)} ms; \`node -e 0\` ${ms.node.toFixed(0)} ms; ${(ours / ms.node).toFixed(1)}×`,
      ...(limit && { target: `≤ ${limit}×`, met: ours <= limit * ms.node }),
    });
    const ahead = {
      observed: `${ms.frame.toFixed(0)} ms; ccmanager ${ms.ccmanager.toFixed(0)} ms`,
      met: ms.frame < ms.ccmanager,
    };
    return [
      row('`chimera --version`, release package', ms.release, 2),
      row('`chimera --version`, from source', ms.source, 4),
      row('First frame, release package', ms.releaseFrame, 8),
      row('First frame, from source', ms.frame, 8),
      row("The panes' borders, which wait for Ink, from source", ms.framed),
      {
        name: 'First frame beside ccmanager',
        target: 'ahead',
        ...(ccmanager ? ahead : { observed: 'not measured: npm could not install it' }),
      },
    ];
  } finally {
    for (const folder of [user.home, user.bin, repo, own, theirs]) rmSync(folder, { recursive: true });
  }
}
