import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { packageRoot } from '#root';
import { type Env, SYSTEM_PATH } from '../environment.ts';
import { markEnvironment, newMark, RUN_MARK } from './mark.ts';
import { TABLE_SOURCE } from './process-table.ts';

export const WATCHDOG_SCRIPT = join(packageRoot, 'src', 'process', 'tree', 'watchdog.sh');

const FOLDER_PREFIX = resolve(tmpdir(), `chimera-${randomBytes(6).toString('base64url')}-`);

const leaders = new Set<number>();
let pipe: Socket | null = null;

/**
 * `env` with a mark, so that whatever starts with it ends when Chimera does. Exit handlers do not run on SIGKILL, but
 * the watchdog's pipe closes however its owner ends.
 */
export function watched(env: Env, mark = newMark()): Env {
  if (!pipe) report();
  return markEnvironment(env, mark);
}

/** A prefix for `mkdtemp`. The watchdog removes the folders made with it, once it has ended their users. */
export function watchedFolderPrefix(): string {
  if (!pipe) report();
  return FOLDER_PREFIX;
}

/** Lets the watchdog also find those in a child's tree that have dropped the mark. Returns the way to take that back. */
export function watchLeader(pid: number): () => void {
  leaders.add(pid);
  report();
  return () => {
    leaders.delete(pid);
    report();
  };
}

function report(): void {
  pipe ??= startWatchdog();
  pipe.write(`${[...leaders].join(' ')}\n`);
}

function startWatchdog(): Socket {
  // In a session of its own, it outlives a signal to Chimera's process group or terminal.
  const watchdog = spawn('/bin/sh', [WATCHDOG_SCRIPT, TABLE_SOURCE, FOLDER_PREFIX], {
    cwd: '/',
    env: { PATH: SYSTEM_PATH, LC_ALL: 'C' },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const stdin = watchdog.stdin as Socket;
  const forget = (): void => {
    if (pipe === stdin) pipe = null;
  };
  watchdog.on('error', forget).on('exit', forget).unref();
  stdin.on('error', forget).unref().write(`${RUN_MARK}\n`);
  return stdin;
}
