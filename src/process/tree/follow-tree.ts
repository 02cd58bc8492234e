// macOS shows no environment for Apple's own programs, such as sh, zsh and sleep, so the mark does not give them away.
// Without /proc, a tree's members are therefore noted every second, while their parents still lead to them.
import { idsInUse, knownIds, membersOf, type Tree } from './members.ts';
import { listProcesses, TABLE_SOURCE, type TableSource } from './process-table.ts';
import { watchLeader } from './watchdog.ts';

const LOOK_EVERY_MS = 1000;

/** Each tree that is followed, and the way to take each of its ids back from the watchdog. */
const followed = new Map<Tree, Map<number, () => void>>();
let isLooking = false;

/** Keeps `tree.seen` up to date. Returns the way to stop. */
export function followTree(tree: Tree, source: TableSource = TABLE_SOURCE): () => void {
  if (source === 'proc') return () => {};
  const watched = new Map<number, () => void>();
  followed.set(tree, watched);
  if (!isLooking) lookSoon();
  return () => {
    followed.delete(tree);
    watchOnly(new Set(), watched);
  };
}

async function look(): Promise<void> {
  const table = await listProcesses('ps').catch(() => null);
  // A tree that began during the listing is not in it, and loses nothing by that: its leader is always known.
  for (const [tree, watched] of followed) {
    const known = knownIds(tree);
    if (table) tree.seen = idsInUse(membersOf(table, tree.mark, known), known);
    watchOnly(tree.seen ?? new Set(), watched);
  }
  lookSoon();
}

function lookSoon(): void {
  isLooking = followed.size > 0;
  if (isLooking) setTimeout(look, LOOK_EVERY_MS).unref();
}

function watchOnly(ids: ReadonlySet<number>, watched: Map<number, () => void>): void {
  for (const [id, unwatch] of watched) {
    if (ids.has(id)) continue;
    unwatch();
    watched.delete(id);
  }
  for (const id of ids) if (!watched.has(id)) watched.set(id, watchLeader(id));
}
