// For each lane a mark says what of it has been landed: the base, with each landed file as the lane had it then. A
// later landing starts from the mark, and so brings only what is new.

import * as z from 'zod';
import { objectIdSchema } from '../base.ts';
import type { Project } from '../project.ts';
import type { Store } from '../store.ts';
import { parseSource } from './source.ts';

export const markMoveSchema = z.object({ source: z.string(), from: objectIdSchema, to: objectIdSchema });

/** How one landing moved the mark of `source`. */
export type MarkMove = z.infer<typeof markMoveSchema>;

/** A source is "<cohort>/<lane>". Its mark is one of the cohort's pins, and goes with them. */
function pinOf(source: string): [owner: string, name: string] {
  return [parseSource(source).race, `landed ${source}`];
}

export function markOf(store: Store, source: string): string | null {
  return store.pinned(...pinOf(source));
}

/** Moves the mark to one end of a landing, in that landing's files only: others may have been landed since. */
export async function moveMark(store: Store, landed: MarkMove, end: 'from' | 'to'): Promise<void> {
  const mark = markOf(store, landed.source);
  const paths = await store.changedPaths(landed.from, landed.to);
  const moved = await store.compose(
    mark ?? landed.from,
    paths.map((path) => ({ path, from: landed[end] })),
  );
  await store.pin(...pinOf(landed.source), moved);
}

/** Nothing of `source` counts as landed any more, so its next landing takes no earlier one back. */
export async function forgetLandings({ store }: Project, source: string, baseTree: string): Promise<void> {
  await store.pin(...pinOf(source), baseTree);
}

/** After a fork the lane `to` holds the work of `from`, so the same part of it counts as landed. */
export async function carryLandings({ store }: Project, from: string, to: string, baseTree: string): Promise<void> {
  await store.pin(...pinOf(to), markOf(store, from) ?? baseTree);
}
