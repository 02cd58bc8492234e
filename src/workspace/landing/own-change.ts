// A lane starts from the user's files, with their uncommitted work in them. A commit gets only what the lane changed.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { joinFields } from '../git/paths.ts';
import type { Repository } from '../git/repository.ts';
import { git, line } from '../git/run.ts';
import { CONFLICT, mergeFile } from '../rewrite/merge.ts';
import type { StoreGit } from '../store/store-git.ts';
import { type FileState, indexEntries, parseEdits, parseTree } from '../store/tree-output.ts';
import type { Store } from '../store.ts';

const PLAIN_INDEX = ['-c', 'core.sparseCheckout=false', '-c', 'core.splitIndex=false'];

/** The user's git, with their filters and line-ending rules. What it writes stays in a temporary folder. */
export interface DraftGit extends Pick<StoreGit, 'home' | 'git'> {
  /** Puts one of the store's trees in its working folder. */
  checkOut(tree: string): Promise<unknown>;
}

export function withDraftGit<Value>(
  store: Store,
  { gitDir, commonDir }: Repository,
  use: (draft: DraftGit) => Promise<Value>,
): Promise<Value> {
  return store.home.withTemporaryFolder(async (temporary) => {
    const [folder, objects] = [join(temporary, 'files'), join(temporary, 'objects')];
    await Promise.all([mkdir(folder), mkdir(join(objects, 'info'), { recursive: true })]);
    await writeFile(join(objects, 'info', 'alternates'), `${join(commonDir, 'objects')}\n`);
    const index = join(temporary, 'index');
    const env = { GIT_DIR: gitDir, GIT_WORK_TREE: folder, GIT_INDEX_FILE: index, GIT_OBJECT_DIRECTORY: objects };
    return use({
      home: store.home,
      git: (args, options) => git([...PLAIN_INDEX, ...args], { ...options, cwd: folder, env }),
      checkOut: (tree) => store.git(['read-tree', '--reset', '-u', tree], { folder, index: `${index}-raw` }),
    });
  });
}

export interface OwnChange {
  /** The parent's tree with the change made to it. */
  tree: string;
  /** Files in which the change builds on something that the parent lacks. They are whole, with that in them. */
  withUncommitted: string[];
}

/** Makes the change between two trees of the store to the commit `parent`. */
export async function changeAlone(
  store: Store,
  draft: DraftGit,
  { parent, from, to }: { parent: string | null; from: string; to: string },
): Promise<OwnChange> {
  const [edits, changes] = await Promise.all([store.edits(from, to), store.changes(from, to)]);
  const writeTree = (): Promise<string> => line(draft.git(['write-tree', '--missing-ok']));
  const parentWith = async (tree: string, side: 'before' | 'after'): Promise<string> => {
    const paths = (isThere: boolean): { input: Buffer } => ({
      input: joinFields(edits.filter((edit) => Boolean(edit[side]) === isThere).map(({ path }) => path)),
    });
    await Promise.all([draft.checkOut(tree), draft.git(['read-tree', parent ?? '--empty'])]);
    await draft.git(['update-index', '--force-remove', '-z', '--stdin'], paths(false));
    await draft.git(['update-index', '--add', '--replace', '-z', '--stdin'], paths(true));
    return writeTree();
  };
  const committed = parent ?? (await writeTree());
  const [started, ended] = [await parentWith(from, 'before'), await parentWith(to, 'after')];
  const uncommitted = parseEdits(await draft.git(['diff-tree', '-r', '-z', '--no-renames', committed, started]));
  if (uncommitted.length === 0) return { tree: ended, withUncommitted: [] };

  const lanesFiles = parseTree(await draft.git(['ls-tree', '-r', '-z', ended]));
  const newPaths = new Map(changes.map(({ path, oldPath }) => [oldPath ?? path, path]));
  const [separated, withUncommitted] = [new Map<string, FileState | null>(), [] as string[]];
  for (const { path: oldPath, before: inParent, after: before } of uncommitted) {
    const path = newPaths.get(oldPath) ?? '';
    const after = lanesFiles.get(path);
    // A file that the lane deleted, or made from nothing, has none of the user's work in it.
    if (!before || !after) continue;
    const merged = await mergeFile(draft, { before, after }, inParent);
    if (merged === CONFLICT || merged === null) withUncommitted.push(path);
    else separated.set(path, merged);
  }
  await draft.git(['update-index', '-z', '--index-info'], { input: indexEntries(separated) });
  return { tree: await writeTree(), withUncommitted };
}
