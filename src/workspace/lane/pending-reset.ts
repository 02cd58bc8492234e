// A reset is written down before it changes a file. After a kill it is finished, and a file that the user has edited
// meanwhile stays theirs.
import * as z from 'zod';
import type { Project } from '../project.ts';
import { type FileState, LINK_MODE } from '../store/tree-output.ts';
import type { Store } from '../store.ts';
import { linksOut } from './redirects.ts';

const fileSchema = z.object({ blob: z.string(), mode: z.number() }).nullable();

export const pendingResetSchema = z.object({
  edits: z.array(z.object({ path: z.string(), before: fileSchema, after: fileSchema })),
});

export type PendingReset = z.infer<typeof pendingResetSchema>;

export async function planReset(project: Project, from: string, to: string): Promise<PendingReset> {
  const edits = await project.store.edits(from, to);
  // A redirected link is removed and made again even if it does not change.
  const links = (await linksOut(project, to)).links
    .filter((link) => !edits.some(({ path }) => path === link.path))
    .map(({ path, blob }) => ({ path, before: null, after: { blob, mode: LINK_MODE } }));
  return { edits: [...edits, ...links] };
}

/** The tree `current` with each edit made whose file is still as it was. Git removes a file before it writes it. */
export async function afterReset(store: Store, current: string, { edits }: PendingReset): Promise<string> {
  const files = await store.files(current);
  const resetPaths = new Map(edits.map((edit) => [edit.path, edit]));
  const isUnedited = (path: string): boolean =>
    !files.has(path) || files.get(path)?.blob === resetPaths.get(path)?.before?.blob;
  const due = edits.filter(({ path }) => isUnedited(path));
  // The user's files go in last, so that they win where one has a file and the other a folder.
  const usersFiles = [...files].filter(([path]) => !isUnedited(path));
  return store.build(
    current,
    new Map<string, FileState | null>([...due.map(({ path, after }) => [path, after] as const), ...usersFiles]),
  );
}
