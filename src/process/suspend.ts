// Children have sessions of their own, so Ctrl+Z alone would leave them spending with nobody to hold them to a budget.
import { knownIds, membersOf, type Tree } from './tree/members.ts';
import { listProcesses, TABLE_SOURCE } from './tree/process-table.ts';
import { signal } from './tree/signal.ts';

type Pause = () => Promise<() => void>;

const trees = new Set<Tree>();
const pauses = new Set<Pause>();
let suspendedMs = 0;

/** A clock that stands still while Chimera and its children are suspended. */
export function awakeMs(): number {
  return performance.now() - suspendedMs;
}

/** Has a tree stop and go on with Chimera. Returns the way to take that back. */
export function suspendWithChimera(tree: Tree): () => void {
  trees.add(tree);
  return () => void trees.delete(tree);
}

/** Has `pause` called before Chimera is suspended, and what it gives afterwards. Returns the way to take that back. */
export function alsoSuspend(pause: Pause): () => void {
  pauses.add(pause);
  return () => void pauses.delete(pause);
}

/**
 * Stops every child's tree, and then `target`: Chimera's id, or 0 for its process group. Once the shell brings Chimera
 * back, `onReturn` runs and the trees go on. In that order, since taking a terminal from the background stops it again.
 */
export function suspend(target: number, onReturn?: () => void): Promise<void> {
  return withChildrenStopped(() => {
    const listeners = process.listeners('SIGTSTP');
    // The signal only stops a process that does not listen for it.
    process.removeAllListeners('SIGTSTP');
    process.kill(target, 'SIGTSTP');
    for (const listener of listeners) process.on('SIGTSTP', listener);
    onReturn?.();
  });
}

/** Every child's tree, and the clock of deadlines, stand still while `block` does not return. */
export async function withChildrenStopped(block: () => void): Promise<void> {
  const stopped = new Set<number>();
  const resumes = await Promise.all([...pauses].map((pause) => pause()));
  const since = performance.now();
  try {
    await stopTrees(stopped);
    block();
  } finally {
    suspendedMs += performance.now() - since;
    // Children first, so that no shell sees its command stopped.
    for (const pid of [...stopped].reverse()) signal(pid, 'SIGCONT');
    for (const resume of resumes) resume();
  }
}

/** A member may start another between the listing and its signal, so this looks until nothing is new. */
async function stopTrees(stopped: Set<number>): Promise<void> {
  const table = await listProcesses(TABLE_SOURCE);
  const members = [...trees].flatMap((tree) => membersOf(table, tree.mark, knownIds(tree)));
  const running = members.filter(({ pid }) => !stopped.has(pid));
  for (const { pid } of running) {
    signal(pid, 'SIGSTOP');
    stopped.add(pid);
  }
  if (running.length > 0) await stopTrees(stopped);
}
