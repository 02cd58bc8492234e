// The same lanes, shown by Chimera and by tmux.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { stringify } from 'smol-toml';
import { laneIdAt } from '../../src/profiles/specs/lane-spec.ts';
import { folderWith } from '../../test/kit/files.ts';
import { repoWith } from '../../test/kit/repo.ts';
import { CHIMERA, newUser } from '../../test/kit/user.ts';
import { Watched } from './watched.ts';

const TALKER = join(import.meta.dirname, 'talker.js');

export interface Load {
  lanes: number;
  mode: 'text' | 'stream-json' | 'burst' | 'silent' | 'write';
  /** Chunks a second, megabytes, seconds of silence, or lines of code. */
  amount: number;
}

export interface Running {
  screen: Watched;
  /** The processes whose cost counts, with all below them. */
  roots: number[];
  env: Record<string, string>;
}

export type Contender = <T>(load: Load, measure: (running: Running) => Promise<T>) => Promise<T>;

export const chimera: Contender = async ({ lanes, mode, amount }, measure) => {
  const talker = {
    command: [process.execPath, TALKER, mode, String(amount)],
    protocol: mode === 'stream-json' ? mode : 'text',
    stdin: true,
  };
  const [user, repo] = [newUser({ config: stringify({ external_agents: { talker } }) }), repoWith()];
  const args = ['code', '--tui', '--models', Array(lanes).fill('ext:talker').join(','), 'talk'];
  const screen = new Watched([process.execPath, CHIMERA, ...args], repo, user.env);
  try {
    return await measure({ screen, roots: [screen.pty.pid], env: user.env });
  } finally {
    await screen.close();
    for (const folder of [user.home, user.bin, repo]) rmSync(folder, { recursive: true });
  }
};

/** Tiled panes, server and client counted. It has nothing that reads stream-json, so it gets the plain text. */
export const tmux: Contender = async ({ lanes, mode, amount }, measure) => {
  const home = folderWith({ 'tmux.conf': 'set -g remain-on-exit on\n' });
  const env = { PATH: process.env.PATH ?? '', HOME: home, LANG: 'C.UTF-8' };
  const base = ['-u', '-S', join(home, 'socket'), '-f', join(home, 'tmux.conf')];
  // Not synchronously: tmux can wait for its screen to be read.
  const run = async (...args: string[]): Promise<string> =>
    (await execa('tmux', [...base, ...args], { env, extendEnv: false, stdin: 'ignore', timeout: 30_000 })).stdout;
  // The first pane only echoes what is typed, as the composer does.
  await run('new-session', '-d', '-x', '200', '-y', '50', 'cat');
  const screen = new Watched(['tmux', ...base, 'attach'], home, env);
  try {
    for (let i = 0; i < lanes; i++) {
      const talker = [process.execPath, TALKER, mode === 'stream-json' ? 'text' : mode, String(amount)];
      await run('split-window', '-d', '-e', `CHIMERA_LANE=${laneIdAt(i)}`, ...talker, ';', 'select-layout', 'tiled');
    }
    return await measure({ screen, roots: [screen.pty.pid, Number(await run('display', '-p', '#{pid}'))], env });
  } finally {
    await run('kill-server');
    await screen.exited;
    rmSync(home, { recursive: true });
  }
};
