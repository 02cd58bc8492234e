import { UsageError } from '../../events/errors.ts';
import { unfinishedOperation } from '../git/operation.ts';
import type { Repository } from '../git/repository.ts';
import { git, orNull } from '../git/run.ts';

/** Refuses, before any money is spent, a repository whose files are not what the user means them to be. */
export async function assertRaceable(repository: Repository): Promise<void> {
  const [operation, isWithoutLfs] = await Promise.all([unfinishedOperation(repository), lacksLfs(repository)]);
  if (operation) throw new UsageError(operation.message, [operation.hint]);
  if (isWithoutLfs) {
    throw new UsageError(`${repository.root} keeps files in Git LFS, and git-lfs is not installed`, [
      'install git-lfs, then run "git lfs install" and "git lfs pull"',
    ]);
  }
}

async function lacksLfs({ root: cwd }: Repository): Promise<boolean> {
  const files = await git(['ls-files', '-z', '--', ':(attr:filter=lfs)'], { cwd });
  return files.length > 0 && (await orNull(git(['lfs', 'version'], { cwd }))) === null;
}
