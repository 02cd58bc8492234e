import { describeError, UsageError } from '../../events/errors.ts';
import { isCode, isTestSide } from '../../verdict/sides/test-side.ts';
import { openGit } from '../../workspace/git/open.ts';
import { splitFields } from '../../workspace/git/paths.ts';
import { git } from '../../workspace/git/run.ts';

const MAX_SLUG_CHARS = 32;

/** A commit that changes both source and tests. */
export interface CandidateCommit {
  name: string;
  commit: string;
  parent: string;
  message: string;
  /** What it adds or changes of tests and their helpers. */
  tests: string[];
}

const isSource = (path: string): boolean => isCode(path) && !isTestSide(path);

function nameOf(commit: string, message: string): string {
  const subject = message.split('\n', 1)[0] ?? '';
  const words = subject.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const slug = [...words.join('-')].slice(0, MAX_SLUG_CHARS).join('');
  return `${commit.slice(0, 7)}-${slug}`.replace(/-$/, '');
}

/** The candidates among the last `depth` commits of `range`, newest first. Merges and root commits are skipped. */
export async function* candidates(cwd: string, range: string, depth: number): AsyncGenerator<CandidateCommit> {
  const shape = [
    '--min-parents=1',
    '--max-parents=1',
    `--max-count=${depth}`,
    '--no-show-signature',
    '--encoding=UTF-8',
  ];
  const log = await (await openGit(cwd))
    .raw('log', '-z', '--format=%H %P %B', ...shape, '--end-of-options', range, '--')
    .catch((error) => {
      throw new UsageError(`cannot read the commits "${range}"`, [describeError(error)]);
    });
  for (const entry of log.split('\0').filter(Boolean)) {
    const [commit = '', parent = '', ...words] = entry.split(' ');
    const message = words.join(' ').trim();
    const changed = async (...filter: string[]): Promise<string[]> =>
      splitFields(
        await git(['diff-tree', '-r', '-z', '--name-only', '--no-renames', ...filter, parent, commit], { cwd }),
      );
    const tests = (await changed('--diff-filter=d')).filter(isTestSide);
    if (message === '' || tests.length === 0 || !(await changed()).some(isSource)) continue;
    yield { name: nameOf(commit, message), commit, parent, message, tests };
  }
}
