import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { removeFolder } from '../../workspace/disk/files.ts';
import { joinFields, splitFields } from '../../workspace/git/paths.ts';
import { type GitOptions, git } from '../../workspace/git/run.ts';
import type { Task } from '../suite/task.ts';
import { createStartRepository } from './start-repository.ts';

/** A task's files on disk. */
export interface TaskCheckout {
  /** The top of a repository whose one commit is the task's start. */
  root: string;
  workdir: string;
  hiddenTests: string | undefined;
}

/** Writes the files that a test patch adds or changes into `folder`. They never touch the repository's objects. */
async function writePatchedFiles(patch: string, root: string, folder: string): Promise<void> {
  const objects = `${folder}.objects`;
  await mkdir(objects, { recursive: true });
  await mkdir(folder, { recursive: true });
  const env = {
    GIT_INDEX_FILE: `${folder}.index`,
    GIT_OBJECT_DIRECTORY: objects,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(root, '.git', 'objects')),
  };
  const gitInScratch = (args: string[], input?: GitOptions['input']): Promise<Buffer> =>
    git(args, { cwd: root, env, input });
  await gitInScratch(['read-tree', 'HEAD']);
  await gitInScratch(['apply', '--cached', '--whitespace=nowarn'], patch.endsWith('\n') ? patch : `${patch}\n`);
  const paths = splitFields(
    await gitInScratch(['diff-index', '--cached', '--name-only', '-z', '--diff-filter=d', 'HEAD']),
  );
  await gitInScratch(['checkout-index', `--prefix=${folder}/`, '-z', '--stdin'], joinFields(paths));
}

/** Checks a pinned task out in `dir`, in place of whatever was there. `source` is a folder of its repository. */
export async function checkOutTask(
  task: Task,
  source: string,
  dir: string,
  withheld: readonly string[],
): Promise<TaskCheckout> {
  const root = join(dir, 'project');
  await removeFolder(dir);
  await createStartRepository(task, source, root, withheld);
  await git(['checkout-index', '--all', '--index'], { cwd: root, env: { GIT_LFS_SKIP_SMUDGE: '1' } });
  const workdir = join(root, task.subdir);
  if (task.testPatch === null) return { root, workdir, hiddenTests: task.hiddenTests ?? undefined };
  await writePatchedFiles(task.testPatch, root, join(dir, 'hidden'));
  return { root, workdir, hiddenTests: join(dir, 'hidden') };
}
