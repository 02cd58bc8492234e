import * as z from 'zod';
import { RefusedError } from '../../events/errors.ts';
import { objectIdSchema } from '../base.ts';
import { namePaths } from '../name-paths.ts';
import { type Edit, type FileState, LINK_MODE } from '../store/tree-output.ts';

const KIND_BITS = 0o170000;

const stateSchema = z.object({ blob: objectIdSchema, mode: z.number() }).nullable();
const folderSchema = z.object({ path: z.string(), mode: z.number() });

export const planSchema = z.object({
  edits: z.array(z.object({ path: z.string(), before: stateSchema, after: stateSchema })),
  newFolders: z.array(folderSchema),
  /** Each is removed only if it ends up empty. */
  oldFolders: z.array(folderSchema),
});

/** A change to the user's files, exact enough to be made, checked and reversed. */
export type Plan = z.infer<typeof planSchema>;
export type Folder = z.infer<typeof folderSchema>;

export function reversed({ edits, newFolders, oldFolders }: Plan): Plan {
  return {
    edits: edits.map(({ path, before, after }) => ({ path, before: after, after: before })),
    newFolders: oldFolders,
    oldFolders: newFolders,
  };
}

export function withoutPaths(plan: Plan, paths: readonly string[]): Plan {
  const unwanted = new Set(paths);
  return { ...plan, edits: plan.edits.filter(({ path }) => !unwanted.has(path)) };
}

/** Both plans as one. Where they name the same path, the second counts. */
export function joined(first: Plan, second: Plan): Plan {
  const join = <T extends { path: string }>(one: T[], other: T[]): T[] => [
    ...new Map([...one, ...other].map((each) => [each.path, each])).values(),
  ];
  return {
    edits: join(first.edits, second.edits),
    newFolders: join(first.newFolders, second.newFolders),
    oldFolders: join(first.oldFolders, second.oldFolders),
  };
}

export function pathsOf(plan: Plan): string[] {
  return plan.edits.map((edit) => edit.path).sort();
}

export function isLink(state: FileState): boolean {
  return (state.mode & KIND_BITS) === LINK_MODE;
}

/** A mode without what a snapshot cannot restore: the permissions of a link. */
export function comparableMode(mode: number): number {
  return (mode & KIND_BITS) === LINK_MODE ? LINK_MODE : mode;
}

/** A tree says only whether a file can be run. The rest of its permissions come from the umask, as in a checkout. */
export function withUsersPermissions({ path, before, after }: Edit): Edit {
  const onDisk = (state: FileState | null): FileState | null =>
    !state || isLink(state) ? state : { ...state, mode: (state.mode | 0o022) & ~process.umask() };
  return { path, before: onDisk(before), after: onDisk(after) };
}

export function hasSameContent(one: FileState | null, other: FileState | null): boolean {
  return one && other ? one.blob === other.blob && isLink(one) === isLink(other) : one === other;
}

export function isSameState(one: FileState | null, other: FileState | null): boolean {
  return one?.blob === other?.blob && one?.mode === other?.mode;
}

/** The user's own work stands in the way of a landing or an undo. Nothing was changed. */
export class ConflictError extends RefusedError {
  readonly files: readonly string[];

  constructor(files: Iterable<string>, hints: readonly string[] = [], code?: 'undo_conflict') {
    const sorted = [...new Set(files)].sort();
    super(
      `your own changes conflict in ${namePaths(sorted)}; nothing was changed`,
      hints,
      code ? { code, files: sorted } : null,
    );
    this.files = sorted;
  }
}
