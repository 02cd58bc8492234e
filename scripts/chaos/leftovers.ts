import { setTimeout } from 'node:timers/promises';
import { listProcesses, TABLE_SOURCE } from '../../src/process/tree/process-table.ts';

const PATIENCE_MS = 30_000;

export async function childrenOf(parent: number | undefined): Promise<number[]> {
  return (await listProcesses(TABLE_SOURCE)).filter((entry) => entry.parent === parent).map(({ pid }) => pid);
}

/** Waits for the end of these processes and of all that have this HOME. Ends those that stay, and gives their ids. */
export async function survivors(home: string, known: number[]): Promise<number[]> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const alive = (await listProcesses(TABLE_SOURCE))
      .filter(({ pid, marks }) => known.includes(pid) || marks.includes(`HOME=${home}`))
      .map(({ pid }) => pid);
    if (alive.length === 0) return [];
    if (Date.now() > deadline) return alive.filter((pid) => process.kill(pid, 'SIGKILL'));
    await setTimeout(100);
  }
}
