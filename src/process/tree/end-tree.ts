import { setTimeout as sleep } from 'node:timers/promises';
import { awakeMs } from '../suspend.ts';
import { idsInUse, knownIds, membersOf, type Tree } from './members.ts';
import { listProcesses, type ProcessEntry, TABLE_SOURCE, type TableSource } from './process-table.ts';
import { signal } from './signal.ts';

/** For what a child has left running once it has gone itself. Somebody is waiting for the child's result. */
export const STRAGGLER_GRACE_MS = 1000;
/** SIGKILL does not end a process that is stuck in the kernel or has become another user's. */
const GIVE_UP_MS = 3000;
/** How long to wait for a process that is changing program to show whose it is. */
const DOUBT_MS = 250;
const FIRST_PAUSE_MS = 5;
const LONGEST_PAUSE_MS = 100;

/** Sends SIGTERM to a whole tree, and SIGKILL to what is left after `graceMs`. Resolves when all of it has gone. */
export async function endTree(tree: Tree, graceMs: number, source: TableSource = TABLE_SOURCE): Promise<void> {
  const startedAt = awakeMs();
  const asked = new Set<number>();
  let killAt = graceMs;
  let known = knownIds(tree);

  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    // Look before signalling: a child whose parent has died can no longer be traced to it.
    const table = await listProcesses(source);
    const members = membersOf(table, tree.mark, known);
    const waited = awakeMs() - startedAt;
    const inDoubt = waited < DOUBT_MS && table.some(({ isChangingProgram }) => isChangingProgram);
    if ((members.length === 0 && !inDoubt) || waited > killAt + GIVE_UP_MS) return;

    known = idsInUse(members, known);
    // The whole group keeps the full grace, because the leader is often only a wrapper that dies at once.
    if (!members.some(({ group }) => group === tree.leader)) killAt = Math.min(killAt, waited + STRAGGLER_GRACE_MS);
    if (asked.size > 0 && waited >= killAt) signalAll(members, tree, 'SIGKILL');
    else askToEnd(members, tree, asked);
    await sleep(pause);
  }
}

/** Each process is asked once. A command that a member starts in order to clean up is left to finish. */
function askToEnd(members: ProcessEntry[], tree: Tree, asked: Set<number>): void {
  if (asked.size === 0) {
    signalAll(members, tree, 'SIGTERM');
    for (const { pid } of members) asked.add(pid);
    return;
  }
  const alive = new Set(members.map(({ pid }) => pid));
  for (const { pid, parent } of members) {
    if (asked.has(pid) || alive.has(parent)) continue;
    signal(pid, 'SIGTERM');
    asked.add(pid);
  }
}

/** The leader's group gets it in one call, so that a shell cannot see its command die and start the next. */
function signalAll(members: ProcessEntry[], { leader }: Tree, name: NodeJS.Signals): void {
  if (members.some(({ group }) => group === leader)) signal(-leader, name);
  for (const { pid, group } of members) if (group !== leader) signal(pid, name);
}
