import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { commitMessage } from '../../cohort/state/commit-message.ts';
import { laneToLand } from '../../cohort/state/lane-to-land.ts';
import type { RaceState } from '../../cohort/state/race-state.ts';
import { RefusedError } from '../../events/errors.ts';
import { type Env, userEnvironment } from '../../process/environment.ts';
import type { Terminal } from '../terminal/terminal.ts';

type Lender = { terminal: Pick<Terminal, 'lend'> };

/** For a command that has no screen to give up. */
const NO_SCREEN: Lender = {
  terminal: {
    lend: async ([file = '', ...args], options) =>
      (await execa(file, args, { ...options, extendEnv: false, stdio: 'inherit', reject: false })).exitCode ?? null,
  },
};

/** As with git, the variable is a shell command and the path is its argument, never part of its text. */
export async function openInEditor(app: Lender, path: string, cwd: string, extra: Env = {}): Promise<void> {
  const env = { ...userEnvironment(), ...extra };
  const editor = env.VISUAL || env.EDITOR || 'vi';
  const status = await app.terminal.lend(['/bin/sh', '-c', `${editor} "$@"`, editor, path], { cwd, env });
  if (status === 127) throw new RefusedError(`cannot start the editor \`${editor}\``, ['set $EDITOR']);
  if (status !== 0)
    throw new RefusedError(`\`${editor}\` ended with ${status === null ? 'a signal' : `status ${status}`}`);
}

export async function editInEditor(app: Lender, text: string): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'chimera-'));
  const path = join(folder, 'message.md');
  try {
    await writeFile(path, text);
    await openInEditor(app, path, process.cwd());
    return new TextDecoder()
      .decode(await readFile(path))
      .replaceAll('\r\n', '\n')
      .replace(/\n$/, '');
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export function editCommitMessage(race: RaceState, lane?: string, typed?: string, app = NO_SCREEN): Promise<string> {
  return editInEditor(app, `${typed ?? commitMessage(race, laneToLand(race, lane))}\n`);
}
