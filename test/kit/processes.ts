import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { listProcesses, TABLE_SOURCE } from '../../src/process/tree/process-table.ts';

/** Unlike `process.kill(pid, 0)`, it does not take a zombie for a live process. */
export async function isAlive(pid: number | undefined): Promise<boolean> {
  return (await listProcesses(TABLE_SOURCE)).some((entry) => entry.pid === pid);
}

/** Each process's id and command line. A small Linux has no `ps`. */
async function commandLines(): Promise<string[]> {
  if (TABLE_SOURCE === 'ps')
    return (await execa('ps', ['axww', '-o', 'pid=', '-o', 'command='], { lines: true })).stdout;
  const lineOf = async (pid: string): Promise<string> =>
    `${pid} ${await readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '')}`.replaceAll('\0', ' ');
  return Promise.all(
    readdirSync('/proc')
      .filter((name) => /^\d+$/.test(name))
      .map(lineOf),
  );
}

/** The ids of the processes that run this user's races. */
export async function raceProcesses({ home }: { home: string }): Promise<number[]> {
  return (await commandLines()).flatMap((line) => (line.includes(`race.js ${home}/`) ? Number.parseInt(line, 10) : []));
}

/** The id that a process writes to `name` once it is ready. */
export async function pidIn(dir: string, name: string): Promise<number> {
  const file = join(dir, name);
  await expect.poll(() => existsSync(file) && readFileSync(file, 'utf8').endsWith('\n')).toBe(true);
  return Number(readFileSync(file, 'utf8'));
}

/**
 * A shell command that starts the hardest process to end: it is in a session of its own and ignores SIGTERM. It keeps
 * stdout open and writes its id to `name`. The command returns once it is ready, which makes it an orphan too, unless
 * `parent` is `stays`. With `env` as `cleared` it carries no mark.
 */
export function stubborn(name: string, { parent = 'leaves', env = 'inherited' } = {}): string {
  const script = `trap "" TERM; echo $$ > ${name}; exec sleep 600`;
  const options = `{ detached: true, stdio: "inherit"${env === 'cleared' ? ', env: {}' : ''} }`;
  const start = `child_process.spawn("/bin/sh", ["-c", process.argv[1]], ${options})${parent === 'stays' ? '' : '.unref()'}`;
  return `'${process.execPath}' -e '${start}' '${script}'; until [ -s ${name} ]; do sleep 0.02; done`;
}
