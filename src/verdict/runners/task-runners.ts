// Turbo and Nx, which stand between the check and its test runners.
import { type Runner, withEnv } from './runner.ts';

const TASK_START = /^(\S+: )cache (?:bypass|miss)/gm;

export const taskRunners: Runner = {
  instrument: (launch) =>
    withEnv(launch, {
      // A task that is replayed from a cache starts no runner, so its tests would seem to be gone.
      TURBO_FORCE: 'true',
      NX_SKIP_NX_CACHE: 'true',
      // Turbo would otherwise withhold the run's PORT and the variables that make Python's runners report.
      TURBO_ENV_MODE: 'loose',
      // A daemon would outlive the copy that it watches.
      NX_DAEMON: 'false',
    }),
};

/** Turbo mixes the lines of its tasks, each behind the task's name. This gives each task's output in one piece. */
export function withoutTaskPrefixes(output: string): string {
  const tasks = new Map([...output.matchAll(TASK_START)].map(([, prefix = '']): [string, string[]] => [prefix, []]));
  if (tasks.size === 0) return output;
  const others: string[] = [];
  for (const line of output.split('\n')) {
    const prefix = line.slice(0, line.indexOf(' ') + 1);
    const task = tasks.get(prefix);
    if (task) task.push(line.slice(prefix.length));
    else others.push(line);
  }
  return [...[...tasks.values()].flat(), ...others].join('\n');
}
