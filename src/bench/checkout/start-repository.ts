import { existsSync, realpathSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { isWithin } from '../../profiles/config/paths.ts';
import { removeFolder } from '../../workspace/disk/files.ts';
import { joinFields } from '../../workspace/git/paths.ts';
import { type GitOptions, git, line } from '../../workspace/git/run.ts';
import type { Task } from '../suite/task.ts';

export const BRANCH = 'main';

/** Fixed, so that a task starts from the same commit in every race and on every machine. */
const SIGNATURE = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'Chimera'],
    [`GIT_${role}_EMAIL`, 'chimera@localhost'],
    [`GIT_${role}_DATE`, '2000-01-01T00:00:00Z'],
  ]),
);

/** The paths of `withheld` that lie inside the working tree around `folder`, from its top. */
function pathsInside(folder: string, subdir: string, withheld: readonly string[]): string[] {
  const top = join(realpathSync(folder), '../'.repeat(subdir.split('/').length - 1));
  return withheld
    .filter((path) => existsSync(path))
    .map((path) => realpathSync(path))
    .filter((path) => isWithin(top, path))
    .map((path) => relative(top, path))
    .filter((path) => path !== '');
}

/**
 * Makes at `root` a repository with the files of the task's commit and nothing else: no history, no remote, and no
 * object of a withheld file. Whatever a lane does with git, the answer is not there to find.
 */
export async function createStartRepository(
  task: Task,
  source: string,
  root: string,
  withheld: readonly string[],
): Promise<void> {
  const layout = ['rev-parse', '--path-format=absolute', '--git-path', 'objects', '--show-object-format'];
  const found = await line(git([...layout, `${task.ref}^{tree}`], { cwd: source }));
  const [objects, format, files = ''] = found.split('\n');
  await removeFolder(root);
  await mkdir(root, { recursive: true });
  await git(['init', '--quiet', '--template=', `--initial-branch=${BRANCH}`, `--object-format=${format}`], {
    cwd: root,
  });

  const env = { ...SIGNATURE, GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objects), GIT_LITERAL_PATHSPECS: '1' };
  const gitWithSourceObjects = (args: string[], input?: GitOptions['input']): Promise<Buffer> =>
    git(args, { cwd: root, env, input });
  await gitWithSourceObjects(['read-tree', files]);
  const cut = pathsInside(source, task.subdir, withheld);
  const remove = ['rm', '-rqf', '--cached', '--ignore-unmatch', '--pathspec-from-file=-', '--pathspec-file-nul'];
  if (cut.length > 0) await gitWithSourceObjects(remove, joinFields(cut));
  const tree = await line(gitWithSourceObjects(['write-tree']));
  const commit = await line(gitWithSourceObjects(['commit-tree', '--no-gpg-sign', '-m', 'Start', tree]));
  await gitWithSourceObjects(['pack-objects', '-q', '--revs', '--window=0', '.git/objects/pack/pack'], `${commit}\n`);
  await git(['update-ref', 'HEAD', commit], { cwd: root });
}
