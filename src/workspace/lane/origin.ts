import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ifPresent } from '../disk/files.ts';
import { type Repository, resolveRevision } from '../git/repository.ts';
import { git, line } from '../git/run.ts';
import type { Home } from '../store/home.ts';
import { lendHistory } from './history.ts';

/** What a lane's private repository takes from one of the user's. It is read once for all the lanes of a race. */
export interface Origin {
  repository: Repository;
  head: string;
  headTree: string;
  branch: string | null;
  /** Files for the private repository, by their path in it. */
  files: Record<string, string | Buffer | null>;
  sparsePatterns: Buffer | null;
}

const LIST_REFS = ['for-each-ref', '--format=%(objectname) %(refname)', 'refs/heads', 'refs/tags', 'refs/remotes'];

/** Null when there is no commit to start from: none was made yet, or it has been rewritten and collected since. */
export async function readOrigin(
  home: Home,
  repository: Repository | null,
  { head, branch }: { head: string | null; branch: string | null },
): Promise<Origin | null> {
  if (!repository || !head) return null;
  const read = (dir: string, name: string): Buffer | null => ifPresent(() => readFileSync(join(dir, name)));
  const [headTree, refs] = await Promise.all([
    resolveRevision(repository, `${head}^{tree}`),
    line(git(LIST_REFS, { cwd: repository.root })),
  ]);
  if (!headTree) return null;
  // The branch is where it stood at the snapshot, wherever the user has moved it since.
  const others = refs.split('\n').filter((ref) => ref && !ref.endsWith(` refs/heads/${branch}`));
  const packedRefs = branch ? [...others, `${head} refs/heads/${branch}`] : others;
  const files = {
    'packed-refs': packedRefs.map((ref) => `${ref}\n`).join(''),
    'objects/info/alternates': (await lendHistory(home, repository))
      .map((folder) => `${folder.includes('\n') ? JSON.stringify(folder) : folder}\n`)
      .join(''),
    shallow: read(repository.commonDir, 'shallow'),
    'info/exclude': read(repository.commonDir, 'info/exclude'),
    'info/attributes': read(repository.commonDir, 'info/attributes'),
  };
  const sparsePatterns = read(repository.gitDir, 'info/sparse-checkout');
  return { repository, head, headTree, branch, files, sparsePatterns };
}
