// A path does not say which project is there: one can be moved away, and another put in its place.
import { existsSync } from 'node:fs';
import * as z from 'zod';
import { RefusedError } from '../events/errors.ts';
import { type Base, objectIdSchema } from './base.ts';
import { folderId } from './disk/folder-id.ts';
import { resolveRevision } from './git/repository.ts';
import type { Project } from './project.ts';
import type { Store } from './store.ts';

export const identitySchema = z.object({
  /** The `folderId` of the project's folder, and of its git folder. */
  folderId: z.string().optional(),
  repositoryId: z.string().optional(),
  head: objectIdSchema.nullable(),
});

export type Identity = z.infer<typeof identitySchema>;

export async function identityOf({ root, repository }: Project): Promise<Identity> {
  const head = repository && (await resolveRevision(repository, 'HEAD'));
  return { folderId: folderId(root), repositoryId: folderId(repository?.commonDir), head };
}

/**
 * Whether `project` is the one that `earlier` describes: it has the same git folder, or that commit, or most of those
 * files. `store` is the one that holds the earlier tree.
 */
export async function isSameProject(project: Project, earlier: Base, store: Store = project.store): Promise<boolean> {
  const { repository } = project;
  const { repositoryId, head, tree } = earlier;
  if (repository && repositoryId && repositoryId === folderId(repository.commonDir)) return true;
  if (repository && head && (await resolveRevision(repository, `${head}^{commit}`))) return true;
  const then = await store.files(tree);
  const now = await project.store.files(await project.capture((await project.list()).files));
  const isOtherRepository = repository && repositoryId && head;
  // Unrelated projects often share names such as README.md, so in another repository only equal contents count.
  const shared = [...then].filter(([path, { blob }]) =>
    isOtherRepository ? now.get(path)?.blob === blob : now.has(path),
  );
  return then.size === 0 || 2 * shared.length > Math.max(then.size, isOtherRepository ? now.size : 0);
}

export async function assertSameProject(project: Project, base: Base): Promise<void> {
  const involvesGit = project.isGit || base.head !== null;
  if (!involvesGit || !existsSync(project.root) || (await isSameProject(project, base))) return;
  throw new RefusedError(`${project.root} now holds another repository than the race ran in; nothing was changed`, [
    'move that project back to this path, or get the change as a patch with "chimera diff"',
  ]);
}
