import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Duplex } from 'node:stream';
import { CHIMERA, type User } from '../../test/kit/user.ts';

const LOCKSTEP = new URL('lockstep.js', import.meta.url).href;
const HANG_MS = 120_000;

export interface Step {
  /** A function of `node:fs`, or `spawn`. */
  call: string;
  path: string;
  /** The program and its arguments, for `spawn`. */
  argv: string[];
}

export interface Ending {
  exitCode: number | null;
  stderr: string;
  hung: boolean;
}

/** Runs the real `chimera` command, and holds it before each step until `onStep` has seen that step. */
export async function runInSteps(
  user: User,
  cwd: string,
  args: string[],
  onStep: (step: Step, chimera: ChildProcess) => unknown,
): Promise<Ending> {
  const chimera = spawn(process.execPath, ['--import', LOCKSTEP, CHIMERA, ...args], {
    cwd,
    env: user.env,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  const ending: Ending = { exitCode: null, stderr: '', hung: false };
  const channel = chimera.stdio[3] as Duplex;
  chimera.stdout?.resume();
  chimera.stderr?.setEncoding('utf8').on('data', (text: string) => {
    ending.stderr += text;
  });
  // A killed Chimera breaks the channel.
  createInterface({ input: channel.on('error', () => {}) })
    .on('error', () => {})
    .on('line', async (line) => {
      await onStep(JSON.parse(line), chimera);
      channel.write('.');
    });
  const timer = setTimeout(() => {
    ending.hung = chimera.kill('SIGKILL');
  }, HANG_MS);
  [ending.exitCode] = await once(chimera, 'close');
  clearTimeout(timer);
  return ending;
}
