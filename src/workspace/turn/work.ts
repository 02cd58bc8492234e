// The worker's part of an in-place turn, put together step by step. What changes between two steps is the user's.
import * as z from 'zod';
import { CONFLICT, mergeFile } from '../rewrite/merge.ts';
import { type Folder, isSameState, type Plan, planSchema } from '../rewrite/plan.ts';
import type { Edit, FileState } from '../store/tree-output.ts';
import type { Store } from '../store.ts';
import { fullSnapshotSchema } from './full-snapshot.ts';

export const workSchema = z.object({
  /** From the files as they would be without the worker, to the files as it left them. */
  plan: planSchema,
  /** Paths that it changed too, and that an undo cannot take back. */
  leftAlone: z.array(z.string()),
  /** Edits whose lines the user changed before the worker wrote the file again. Each gets an undo record of its own. */
  superseded: planSchema.shape.edits,
  /** While a command or an external agent runs, all that has changed since this snapshot counts as its work. */
  since: fullSnapshotSchema.nullable(),
});

export type Work = z.infer<typeof workSchema>;

export const NO_WORK: Work = {
  plan: { edits: [], newFolders: [], oldFolders: [] },
  leftAlone: [],
  superseded: [],
  since: null,
};

/** Adds what the worker did next. */
export async function withStep(store: Store, work: Work, step: Plan): Promise<Work> {
  const edits = new Map(work.plan.edits.map((edit) => [edit.path, edit]));
  const superseded = [...work.superseded];
  for (const next of step.edits) {
    const earlier = edits.get(next.path);
    const before = earlier ? await withoutEdit(store, earlier, next.before) : next.before;
    if (earlier && before === CONFLICT) superseded.push(earlier);
    edits.set(next.path, before === CONFLICT ? next : { ...next, before });
  }
  const [made, removed] = [work.plan.newFolders, work.plan.oldFolders];
  const plan = {
    edits: [...edits.values()].filter(({ before, after }) => !isSameState(before, after)),
    newFolders: [...except(made, step.oldFolders), ...except(step.newFolders, removed)],
    oldFolders: [...except(removed, step.newFolders), ...except(step.oldFolders, made)],
  };
  return { ...work, plan, superseded };
}

/**
 * Restates the worker's edits for the files as they are now, with the user's part on both sides. Where the user has
 * changed the same lines that cannot be done, and the file is named as shared.
 */
export async function againstCurrent(
  store: Store,
  plan: Plan,
  current: (path: string) => FileState | null,
): Promise<{ plan: Plan; shared: string[] }> {
  const edits: Edit[] = [];
  const shared: string[] = [];
  for (const edit of plan.edits) {
    const after = current(edit.path);
    const before = await withoutEdit(store, edit, after);
    if (before === CONFLICT) shared.push(edit.path);
    edits.push(before === CONFLICT ? edit : { path: edit.path, before, after });
  }
  return { plan: { ...plan, edits: edits.filter(({ before, after }) => !isSameState(before, after)) }, shared };
}

function withoutEdit(store: Store, { before, after }: Edit, file: FileState | null): ReturnType<typeof mergeFile> {
  return mergeFile(store, { before: after, after: before }, file);
}

function except(folders: Folder[], others: Folder[]): Folder[] {
  const paths = new Set(others.map(({ path }) => path));
  return folders.filter(({ path }) => !paths.has(path));
}
