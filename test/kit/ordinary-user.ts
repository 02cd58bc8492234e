import { execa, type ResultPromise } from 'execa';
import type { Story } from './story.ts';
import { CHIMERA, findProgram } from './user.ts';

/** Runs `chimera` in the story's project without root's right to read and write any file. */
export function runUnprivileged({ user, repo }: Story, ...args: string[]): ResultPromise<{ reject: false }> {
  const options = { cwd: repo, env: user.env, extendEnv: false, reject: false, input: '' } as const;
  if (process.getuid?.() !== 0) return execa(process.execPath, [CHIMERA, ...args], options);
  const dropped = '-dac_override,-dac_read_search,-fowner';
  const flags = [`--bounding-set=${dropped}`, `--inh-caps=${dropped}`];
  return execa(findProgram('setpriv') ?? 'setpriv', [...flags, process.execPath, CHIMERA, ...args], options);
}
