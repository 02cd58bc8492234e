// Worktrees of one repository share its stash, branches and config, so agents would pop each other's work, or the
// user's. Each lane is the one worktree of a bare repository of its own, written here file by file: that takes no
// process and no lock.
import { existsSync, linkSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ifPresent, removeFolder, writeFilesIn } from '../disk/files.ts';
import { splitFields } from '../git/paths.ts';
import { GitError, git, line, orNull } from '../git/run.ts';
import { USUALLY_IGNORED } from '../snapshot/folder-names.ts';
import { RAW_BYTES } from '../store/home.ts';
import type { Store } from '../store.ts';
import type { Origin } from './origin.ts';
import { privateConfig } from './private-config.ts';
import { touchedSince } from './walk.ts';

export interface Worktree {
  folder: string;
  gitDir: string;
  /** The files that are in the folder now. */
  tree: string;
  /** An index of those files, if there is one. It saves the lane's git from reading them all again. */
  index: string | null;
}

const OWN = 'worktrees/lane';
const START = 'The files as they were when the race started';

/** Gives a folder a repository whose HEAD holds its files, so that `git diff` shows the agent's work and no more. */
export async function attachRepository(store: Store, worktree: Worktree, origin: Origin | null): Promise<void> {
  // A filter may need what only the user's repository has, as git-crypt needs its key. The lane then has no history.
  if (origin && (await orNull(withHistory(worktree, origin))) !== null) return;
  await withoutHistory(store, worktree);
}

/**
 * Whether a branch or a tag that is not checked out was written after `time`. It reads files and starts no git, which
 * would obey a config that the worker may have written.
 */
export async function hasRefAside(gitDir: string, time: number): Promise<boolean> {
  const head = ifPresent(() => readFileSync(join(gitDir, OWN, 'HEAD'), 'utf8').trim());
  const touched = await touchedSince(join(gitDir, 'refs'), time, (path) => path === 'remotes');
  return [...touched].some(([path, stats]) => stats.isFile() && stats.ctimeMs > time && head !== `ref: refs/${path}`);
}

async function withHistory(worktree: Worktree, origin: Origin): Promise<void> {
  const { repository, branch, head } = origin;
  await writeRepository(worktree, {
    ...origin.files,
    config: privateConfig(worktree.gitDir, repository),
    [`${OWN}/HEAD`]: branch ? `ref: refs/heads/${branch}\n` : `${head}\n`,
    [`${OWN}/info/sparse-checkout`]: origin.sparsePatterns,
  });
  if (repository.objectFormat === 'sha1' && adoptIndex(worktree) && worktree.tree === origin.headTree) return;
  // Left uncommitted, the user's work in progress would be wiped by an agent's `git reset --hard`, and the lane's
  // result would then delete it.
  const place = { cwd: worktree.folder };
  await git(['reset', '--quiet'], place);
  await makeSubmoduleFolders(worktree.folder);
  await git(['add', '--all'], place);
  await git(['commit', '--quiet', '--message', START], place).catch((error) => {
    const nothingToCommit = error instanceof GitError && error.exitCode === 1;
    if (!nothingToCommit) throw error;
  });
}

/** One commit, and no object but its own. */
async function withoutHistory(store: Store, worktree: Worktree): Promise<void> {
  const { gitDir, tree } = worktree;
  await writeRepository(worktree, {
    config: privateConfig(gitDir, null),
    'info/attributes': RAW_BYTES,
    'info/exclude': `${USUALLY_IGNORED.join('\n')}\n`,
    [`${OWN}/HEAD`]: 'ref: refs/heads/main\n',
  });
  await store.git(['pack-objects', '-q', '--revs', '--window=0', join(gitDir, 'objects/pack/pack')], {
    input: `${tree}\n`,
    // Git drafts a pack among its own objects and then renames it, which fails across file systems.
    env: {
      GIT_OBJECT_DIRECTORY: join(gitDir, 'objects'),
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(store.home.path('store.git', 'objects')),
    },
  });
  const place = { cwd: worktree.folder };
  writeFilesIn(gitDir, { 'refs/heads/main': `${await line(git(['commit-tree', '-m', START, tree], place))}\n` });
  if (!adoptIndex(worktree)) await git(['reset', '--quiet'], place);
}

async function writeRepository({ folder, gitDir }: Worktree, files: Origin['files']): Promise<void> {
  await Promise.all([removeFolder(gitDir), removeFolder(join(folder, '.git'))]);
  for (const name of ['refs/heads', 'objects/pack']) mkdirSync(join(gitDir, name), { recursive: true });
  writeFilesIn(gitDir, {
    HEAD: 'ref: refs/heads/main\n',
    [`${OWN}/commondir`]: '../..\n',
    [`${OWN}/gitdir`]: `${join(folder, '.git')}\n`,
    ...files,
  });
  writeFilesIn(folder, { '.git': `gitdir: ${join(gitDir, OWN)}\n` });
}

/** Git replaces an index and never writes into it, so the two names stay independent. */
function adoptIndex({ gitDir, index }: Worktree): boolean {
  if (index) linkSync(index, join(gitDir, OWN, 'index'));
  return index !== null;
}

/** A submodule that is not checked out is an empty folder. No snapshot holds one, and git would take it as removed. */
async function makeSubmoduleFolders(folder: string): Promise<void> {
  if (!existsSync(join(folder, '.gitmodules'))) return;
  for (const entry of splitFields(await git(['ls-files', '-z', '--stage'], { cwd: folder }))) {
    const path = join(folder, entry.slice(entry.indexOf('\t') + 1));
    if (entry.startsWith('160000') && !existsSync(path)) mkdirSync(path, { recursive: true });
  }
}
