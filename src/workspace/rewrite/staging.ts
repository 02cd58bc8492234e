// Every new file is first written in full beside its place. Only then is anything of the user's replaced, by renames,
// so a full disk or a forbidden folder stops a rewrite before it has changed anything.
import { constants, lstatSync, unlinkSync } from 'node:fs';
import { chmod, chown, copyFile, readlink, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { ifPresent } from '../disk/files.ts';
import { FolderView } from '../disk/folder-view.ts';
import { ancestorsOf, childOf, onDisk } from '../git/paths.ts';
import type { Project } from '../project.ts';
import type { Edit } from '../store/tree-output.ts';
import { isLink } from './plan.ts';

export interface Staged extends Edit {
  /** The path at which the new content waits. */
  draft: string;
}

/** Each draft goes in the nearest folder that exists, which is on the same file system as its place. */
export function placeDrafts(root: string, edits: readonly Edit[], token: string): Staged[] {
  const view = new FolderView(root);
  return edits.map((edit, number) => {
    const folder = ancestorsOf(edit.path).find((path) => view.kindOf(path) === 'folder') ?? '';
    return { ...edit, draft: childOf(folder, `.chimera-${token}-${number}`) };
  });
}

export function isDraft(path: string): boolean {
  return /(^|\/)\.chimera-[0-9a-z]{15,}-\d+$/.test(path);
}

export function writeDrafts({ root, store }: Project, staged: readonly Staged[]): Promise<void> {
  return store.home.withTemporaryFolder(async (temporary) => {
    // Git unpacks into Chimera's folder and never the user's: it would go on writing after Chimera was killed.
    const tree = await store.build(null, new Map(staged.map(({ after }, number) => [`${number}`, after])));
    await store.git(['read-tree', '--reset', '-u', tree], { folder: temporary, index: join(temporary, 'index') });
    for (const [number, { path, before, after, draft }] of staged.entries()) {
      const [from, to] = [join(temporary, `${number}`), onDisk(root, draft)];
      if (after && isLink(after)) await symlink(await readlink(from, 'buffer'), to);
      else if (after) {
        await chmod(from, 0o600);
        await copyFile(from, to, constants.COPYFILE_FICLONE);
        if (before && process.getuid?.() === 0) await takeOwnerOf(onDisk(root, path), to);
        await chmod(to, after.mode);
      }
    }
  });
}

/** Run as root, as in a container, a rewrite must not take a file away from its owner. */
async function takeOwnerOf(original: string | Buffer, draft: string | Buffer): Promise<void> {
  const { uid, gid } = lstatSync(original);
  await chown(draft, uid, gid);
}

export function removeDrafts(root: string, drafts: readonly string[]): void {
  for (const draft of drafts) ifPresent(() => unlinkSync(onDisk(root, draft)));
}
