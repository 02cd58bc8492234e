import { execa } from 'execa';
import { CHIMERA } from './user.ts';

/** Builds and compiles the program once, so that the test files do not all race to. */
export async function setup(): Promise<void> {
  await execa(process.execPath, [CHIMERA, '--help'], { env: {}, extendEnv: false });
}
