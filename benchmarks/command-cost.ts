import type { User } from '../test/kit/user.ts';

export interface Cost {
  ms: number;
  /** The peak RSS of Chimera's own process. */
  mb: number;
}

const PRINT_PEAK = "data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))";

/** Runs the real command once. */
export async function costOfCommand(user: User, cwd: string, args: string[]): Promise<Cost> {
  const env = { NODE_OPTIONS: `--import="${PRINT_PEAK}"` };
  const { stderr, exitCode, durationMs } = await user.run(cwd, args, { env });
  if (exitCode !== 0) throw new Error(`chimera ${args.join(' ')} failed:\n${stderr}`);
  return { ms: durationMs, mb: Number(/peak (\d+)$/.exec(stderr)?.[1]) / 1024 };
}
