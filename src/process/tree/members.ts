import type { ProcessEntry } from './process-table.ts';

export interface Tree {
  /** Our own child, which began the tree's first session and process group. */
  leader: number;
  mark: string;
  /** Members that an earlier look found. */
  seen?: ReadonlySet<number>;
}

export function knownIds({ leader, seen = new Set() }: Tree): Set<number> {
  return new Set([leader, ...seen]);
}

/**
 * The processes of one tree: those that carry its mark or are among the `known` ids, their descendants, and the rest
 * of any session that one of them began. A working folder is never a reason: the user's own shell sits there too.
 */
export function membersOf(table: readonly ProcessEntry[], mark: string, known: ReadonlySet<number>): ProcessEntry[] {
  const ids = new Set(known);
  const members = new Set<ProcessEntry>();
  const belongs = ({ pid, parent, session, marks }: ProcessEntry): boolean =>
    ids.has(pid) || ids.has(parent) || ids.has(session) || marks.includes(mark);

  for (let before = -1; before < members.size; ) {
    before = members.size;
    for (const entry of table) {
      if (members.has(entry) || !belongs(entry)) continue;
      members.add(entry);
      ids.add(entry.pid);
    }
  }
  return [...members];
}

/**
 * What to remember for the next look, when a parent may have died and left no trail. An id that nothing uses any more
 * is forgotten, because the system may give it to a stranger.
 */
export function idsInUse(members: readonly ProcessEntry[], known: ReadonlySet<number>): Set<number> {
  return new Set(members.flatMap(({ pid, session }) => (known.has(session) ? [pid, session] : [pid])));
}
