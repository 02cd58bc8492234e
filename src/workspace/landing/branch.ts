// The one thing that Chimera writes into the user's repository, and only when asked: a commit and a new branch.
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { RefusedError, UsageError } from '../../events/errors.ts';
import type { Base } from '../base.ts';
import { openGit } from '../git/open.ts';
import { joinFields, liesIn, liesInAny } from '../git/paths.ts';
import { identityIn, type Repository, readHead, resolveRevision } from '../git/repository.ts';
import { git, line, orNull } from '../git/run.ts';
import type { Project } from '../project.ts';
import { nameFiles } from '../rewrite/plan.ts';
import type { Edit } from '../store/tree-output.ts';

export interface BranchRequest {
  branch: string;
  base: Base;
  tree: string;
  message: string;
}

/** Commits the edited files, as the lane has them, on top of the commit that the race started from. */
export async function commitToBranch(project: Project, request: BranchRequest, edits: Edit[]): Promise<void> {
  const { repository } = project;
  if (!repository) throw new UsageError(`a branch needs a git repository, and ${project.root} is not in one`);
  const { branch, base, message } = request;
  await assertFreeName(repository, branch);
  assertOwnFiles(base, edits);
  const parent =
    (base.head && (await resolveRevision(repository, `${base.head}^{commit}`))) ??
    (await resolveRevision(repository, 'HEAD'));
  const tree = await writeTree(project, repository, parent, request.tree, edits);
  const { name, email } = identityIn(repository);
  const identity = ['-c', `user.name=${name}`, '-c', `user.email=${email}`];
  const cwd = repository.root;
  const commit = await line(
    git([...identity, 'commit-tree', ...(parent ? ['-p', parent] : []), tree], { cwd, input: `${message}\n` }),
  );
  await git([...identity, 'update-ref', '-m', 'chimera land', `refs/heads/${branch}`, commit, ''], { cwd });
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

function assertOwnFiles(base: Base, edits: Edit[]): void {
  const nested = new Set(base.nested?.map((repository) => repository.path));
  const foreign = edits.map((edit) => edit.path).filter((path) => liesInAny(path, nested));
  if (foreign.length === 0) return;
  throw new RefusedError(
    `a branch cannot hold files of a submodule or nested repository: ${nameFiles(foreign)}`,
    ['land into your files, or choose only the other files'],
    { code: 'branch_cannot_hold', files: foreign },
  );
}

/** The user's git reads the lane's files from a copy, so that their filters and line-ending rules apply as ever. */
function writeTree(
  { store }: Project,
  repository: Repository,
  parent: string | null,
  tree: string,
  edits: Edit[],
): Promise<string> {
  return store.home.withTemporaryFolder(async (temporary) => {
    const folder = join(temporary, 'files');
    await mkdir(folder);
    await store.git(['read-tree', '--reset', '-u', tree], { folder, index: join(temporary, 'raw-index') });
    const env = { GIT_DIR: repository.gitDir, GIT_WORK_TREE: folder, GIT_INDEX_FILE: join(temporary, 'index') };
    const run = (args: string[], input?: Buffer): Promise<Buffer> =>
      git(['-c', 'core.sparseCheckout=false', '-c', 'core.splitIndex=false', ...args], { cwd: folder, env, input });
    const pathsWhere = (test: (edit: Edit) => unknown): Buffer =>
      joinFields(edits.filter(test).map(({ path }) => path));
    await run(['read-tree', parent ?? '--empty']);
    await run(
      ['update-index', '--force-remove', '-z', '--stdin'],
      pathsWhere((edit) => !edit.after),
    );
    await run(
      ['update-index', '--add', '--replace', '-z', '--stdin'],
      pathsWhere((edit) => edit.after),
    );
    return line(run(['write-tree', '--missing-ok']));
  });
}
