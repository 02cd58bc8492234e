// Locks and temporary files are named after their process, so that what a killed process leaves behind is recognised
// at once, with no time-out. A process id means nothing in another container, so on Linux the process also keeps a
// file of that name locked with flock, which the kernel releases however the process ends.
import { randomBytes } from 'node:crypto';
import { closeSync, existsSync, mkdirSync, openSync, rmSync } from 'node:fs';
import { uptime } from 'node:os';
import { basename, join } from 'node:path';
import { SYSTEM_PATH } from '../../process/environment.ts';
import { startTimeOf } from '../../process/tree/process-table.ts';
import { hasCode, ifPresent, namesIn, removeFolder } from './files.ts';

const CLOCK_SLACK_S = 60;
const OWN_START = startTimeOf('self');
/** The exit status of `flock -n` when the file is locked. */
const LOCKED = 1;

/** A file that shows other processes that this one is running. */
export interface OwnerFile {
  path: string;
  remove(): void;
}

export function ownedName(): string {
  return `${process.pid}-${Math.floor(uptime())}-${randomBytes(4).toString('hex')}-${OWN_START ?? 0}`;
}

/** Node has no flock. The program's lock belongs to the open file that we hand it, so it lasts until we close that. */
async function flock(flags: string, descriptor: number): Promise<number | undefined> {
  if (process.platform !== 'linux') return undefined;
  const { execa } = await import('execa');
  const options = { cwd: '/', env: { PATH: SYSTEM_PATH }, extendEnv: false, detached: true, reject: false };
  return (await execa('flock', [flags, '0'], { ...options, stdio: [descriptor as 0, 'ignore', 'ignore'] })).exitCode;
}

export async function createOwnerFile(folder: string): Promise<OwnerFile> {
  mkdirSync(folder, { recursive: true });
  const path = join(folder, ownedName());
  let descriptor: number | null = openSync(path, 'w');
  const remove = (): void => {
    if (descriptor !== null) closeSync(descriptor);
    descriptor = null;
    rmSync(path, { force: true });
  };
  await flock('-x', descriptor);
  return { path, remove };
}

function isRunningHere(name: string): boolean {
  const [pid = 0, madeAt = 0, , startedAt] = name.split('-').map(Number);
  // An id alone may be another process's by now: a restarted container gives out the same ones again.
  if (startedAt && OWN_START) return startTimeOf(pid) === startedAt;
  // Made later than the machine has been up: it has restarted since, and the id is now another process's.
  if (!(pid > 0) || madeAt > uptime() + CLOCK_SLACK_S) return false;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return !hasCode(error, 'ESRCH', 'EPERM', 'ERR_INVALID_ARG_TYPE');
  }
}

/** Whether the process that made this owner file is running. It writes nothing. */
export async function isOwnerRunning(path: string): Promise<boolean> {
  if (isRunningHere(basename(path))) return true;
  const descriptor = ifPresent(() => openSync(path, 'r'));
  if (descriptor === null) return false;
  return (await flock('-sn', descriptor).finally(() => closeSync(descriptor))) === LOCKED;
}

/** Removes the owner files of ended processes from `folder`, and returns the names of the others. */
export async function sweepOwnerFiles(folder: string): Promise<string[]> {
  const running: string[] = [];
  for (const name of namesIn(folder)) {
    if (await isOwnerRunning(join(folder, name))) running.push(name);
    else await removeFolder(join(folder, name));
  }
  return running;
}

const ownersOf = (folder: string): string => `${folder}.owners`;
const ownerFiles = new Map<string, Promise<OwnerFile>>();
let pathsMade = 0;

/** An unused path in `folder`. `sweep` leaves what is put there until this process has ended. */
export async function ownedPath(folder: string): Promise<string> {
  const owner = ownerFiles.get(folder) ?? createOwnerFile(ownersOf(folder));
  ownerFiles.set(folder, owner);
  try {
    const { path, remove } = await owner;
    if (existsSync(path)) return join(folder, `${basename(path)}-${++pathsMade}`);
    // The storage was deleted, or another container swept the file before it was locked.
    remove();
  } catch (error) {
    ownerFiles.delete(folder);
    throw error;
  }
  if (ownerFiles.get(folder) === owner) ownerFiles.delete(folder);
  return ownedPath(folder);
}

/** Whether this process has a path in `folder`, and no other does. */
export function isOnlyOwner(folder: string): boolean {
  return ownerFiles.has(folder) && namesIn(ownersOf(folder)).length === 1;
}

/** Removes from `folder` what ended processes have left at their owned paths. */
export async function sweep(folder: string): Promise<void> {
  // Listed first: a path that is made during the sweep may have an owner that the sweep did not see.
  const names = namesIn(folder);
  const owners = await sweepOwnerFiles(ownersOf(folder));
  for (const name of names) {
    const isInUse = isRunningHere(name) || owners.some((owner) => name.startsWith(`${owner}-`));
    if (!isInUse) await removeFolder(join(folder, name));
  }
}
