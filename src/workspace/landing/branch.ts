// The one thing that Chimera writes into the user's repository, and only when asked: a commit on a branch of its own.
import { join } from 'node:path';
import { RefusedError, UsageError } from '../../events/errors.ts';
import type { Base } from '../base.ts';
import { openGit } from '../git/open.ts';
import { liesIn, liesInAny, splitFields } from '../git/paths.ts';
import { identityIn, isOn, type Repository, readHead, resolveRevision } from '../git/repository.ts';
import { git, line, orNull } from '../git/run.ts';
import { assertSameProject } from '../identity.ts';
import { namePaths } from '../name-paths.ts';
import type { Project } from '../project.ts';
import { changeAlone, type DraftGit, withDraftGit } from './own-change.ts';
import { chosenChange, type PathChoice, selector } from './selection.ts';

/** A commit that Chimera made, and the store's tree of all that its branch then had of the race. */
export interface Committed {
  commit: string;
  tree: string;
}

export interface CommitRequest extends PathChoice {
  branch: string;
  base: Base;
  tree: string;
  message: string;
  /** If the branch still has this commit, the new one goes on top. Otherwise the branch must be new. */
  earlier?: Committed;
  /** Refuses a commit that would hold work of the user's. */
  ownChangeOnly?: boolean;
}

export interface Commit {
  /** Null if there was nothing new to commit. */
  committed: Committed | null;
  files: string[];
  /** Those of `files` in which the lane's change could not be separated from the user's uncommitted work. */
  withUncommitted: string[];
}

const NOTHING_NEW: Commit = { committed: null, files: [], withUncommitted: [] };

export function repositoryOf({ repository, root }: Project): Repository {
  if (repository) return repository;
  throw new UsageError(`a branch needs a git repository, and ${root} is not in one`);
}

/** Commits the lane's change alone, on top of the commit that it started from. The user's files and index stay. */
export async function commitToBranch(project: Project, request: CommitRequest): Promise<Commit> {
  const [{ store }, repository, { branch, base, earlier }] = [project, repositoryOf(project), request];
  await assertSameProject(project, base);
  const tip = earlier ? await tipAfter(repository, branch, earlier.commit) : null;
  const from = tip && earlier ? earlier.tree : base.tree;
  const { edits, to } = await chosenChange(store, from, request.tree, await selector(project, request));
  const files = edits.map(({ path }) => path);
  if (files.length === 0) return NOTHING_NEW;
  await (tip ? assertNotCheckedOut(repository, branch) : assertFreeName(repository, branch));
  assertOwnFiles(base, files);
  const parent =
    tip ??
    (base.head && (await resolveRevision(repository, `${base.head}^{commit}`))) ??
    (await resolveRevision(repository, 'HEAD'));
  return withDraftGit(store, repository, async (draft) => {
    const { tree, withUncommitted } = await changeAlone(store, draft, { parent, from, to });
    if (request.ownChangeOnly && withUncommitted.length > 0) throw holdsUncommitted(withUncommitted);
    const commit = await writeCommit(repository, draft, { parent, tree, message: request.message });
    const update = ['update-ref', '-m', 'chimera land', `refs/heads/${branch}`, commit, tip ?? ''];
    await git([...identityFlags(repository), ...update], { cwd: repository.root });
    return { committed: { commit, tree: to }, files, withUncommitted };
  });
}

export function holdsUncommitted(files: string[]): RefusedError {
  return new RefusedError(
    `the lane's change cannot be separated from your uncommitted work in ${namePaths(files)}; nothing was pushed`,
    ['leave those files out, or say that your work in them may go too'],
    { code: 'holds_uncommitted', files },
  );
}

function identityFlags(repository: Repository): string[] {
  const { name, email } = identityIn(repository);
  return ['-c', `user.name=${name}`, '-c', `user.email=${email}`];
}

/** Only the commit's own objects reach the repository, and none of the drafts that hold the user's work. */
async function writeCommit(
  repository: Repository,
  draft: DraftGit,
  { parent, tree, message }: { parent: string | null; tree: string; message: string },
): Promise<string> {
  const flags = [...(isOn(repository, 'commit.gpgsign') ? ['-S'] : []), ...(parent ? ['-p', parent] : [])];
  const commit = await line(
    draft.git([...identityFlags(repository), 'commit-tree', ...flags, tree], { input: `${message}\n` }),
  );
  await draft.home.withTemporaryFolder(async (temporary) => {
    const [pack, input] = [join(temporary, 'pack'), parent ? `${commit}\n^${parent}\n` : `${commit}\n`];
    await draft.git(['pack-objects', '--revs', '--stdout', '-q'], { input, outputFile: pack });
    await git(['unpack-objects', '-q'], { cwd: repository.root, inputFile: pack });
  });
  return commit;
}

/** The newest commit of `branch`, if `commit` is on it. */
export async function tipAfter(repository: Repository, branch: string, commit: string): Promise<string | null> {
  const tip = await resolveRevision(repository, `refs/heads/${branch}`);
  return tip && (await orNull(git(['merge-base', '--is-ancestor', commit, tip], { cwd: repository.root }))) && tip;
}

/** Moving a branch under a checkout would make its files look like a staged change that takes the commit back. */
async function assertNotCheckedOut({ root: cwd }: Repository, branch: string): Promise<void> {
  const [folder] = splitFields(
    await git(['for-each-ref', '--format=%(worktreepath)%00', `refs/heads/${branch}`], { cwd }),
  );
  if (!folder) return;
  throw new RefusedError(`the branch ${branch} is checked out in ${folder}; nothing was changed`, [
    'switch to another branch there',
  ]);
}

async function assertFreeName(repository: Repository, branch: string): Promise<void> {
  const cwd = repository.root;
  const valid = await orNull(line(git(['check-ref-format', '--branch', branch], { cwd })));
  if (valid !== branch) throw new UsageError(`"${branch}" is not a valid name for a branch`);
  const { all, current, detached } = await (await openGit(cwd)).branch(['--list', '--no-color']);
  const names = all.filter((name) => !detached || name !== current);
  // A branch is a file, so "fix" and "fix/it" cannot both exist.
  const taken = [...names, (await readHead(repository)).branch].find(
    (other) => other && (liesIn(branch, other) || liesIn(other, branch)),
  );
  if (taken)
    throw new RefusedError(`the branch ${taken} already exists`, ['choose another name'], {
      code: 'branch_exists',
      branch: taken,
    });
}

function assertOwnFiles(base: Base, files: string[]): void {
  const nested = new Set(base.nested?.map((repository) => repository.path));
  const foreign = files.filter((path) => liesInAny(path, nested));
  if (foreign.length === 0) return;
  throw new RefusedError(
    `a branch cannot hold files of a submodule or nested repository: ${namePaths(foreign)}`,
    ['land into your files, or choose only the other files'],
    { code: 'branch_cannot_hold', files: foreign },
  );
}
