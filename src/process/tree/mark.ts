// Agents run their commands in new sessions, and a daemon loses its parent, so neither the process group nor the
// family tree finds them all. Each child therefore gets a number as its mark, which its descendants inherit.
import { randomInt } from 'node:crypto';
import { resolve } from 'node:path';
import { type Env, SYSTEM_PATH } from '../environment.ts';
import { findProgram } from '../find-program.ts';
import { readProc } from './process-table.ts';

const COUNT_DIGITS = 6;

/** Limits that Linux does not enforce, as prlimit and /proc name them. The second is for a Chimera inside another. */
const UNUSED_LIMITS = { '--locks': 'file locks', '--rss': 'resident set' };

/** How every mark of this run of Chimera begins. A whole mark fits in 63 bits. */
export const RUN_MARK = `${randomInt(1e12, 9e12)}`;

let marksMade = 0;

/** All marks have one length, so none is the start of another. */
export function newMark(): string {
  return RUN_MARK + `${++marksMade % 10 ** COUNT_DIGITS}`.padStart(COUNT_DIGITS, '0');
}

/** If an agent started this Chimera, that agent's mark is handed down too. */
export function markEnvironment(env: Env, mark: string): Env {
  return { ...env, CHIMERA_MARK: `${process.env.CHIMERA_MARK ?? ''}${mark}.` };
}

/**
 * `command`, run with the mark as a resource limit. Servers such as Redis and nginx write their title over their
 * environment, and `env -i` clears it, but a limit stays, and /proc shows it.
 */
export function markLimit(command: readonly string[], mark: string, { cwd, env }: { cwd: string; env: Env }): string[] {
  const [program = ''] = command;
  const limits = readProc('self', 'limits') ?? '';
  const [flag] = Object.entries(UNUSED_LIMITS).find(([, name]) => RegExp(`${name} +unlimited`).test(limits)) ?? [];
  const prlimit = flag && findProgram('prlimit', { PATH: SYSTEM_PATH });
  // A program that cannot start is left unwrapped, so that the error is the system's and says why.
  const canStart = prlimit && findProgram(program.includes('/') ? resolve(cwd, program) : program, env);
  return canStart ? [prlimit, `${flag}=${mark}:`, '--', ...command] : [...command];
}
