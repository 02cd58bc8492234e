import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ifPresent } from '../disk/files.ts';
import type { Repository } from './repository.ts';
import { git, line } from './run.ts';

const FOLDERS = { 'rebase-merge': 'rebase', 'rebase-apply/applying': 'am', 'rebase-apply': 'rebase' };

/** Git is asked for these, because a reftable repository does not keep them as files. */
const REFS = { MERGE_HEAD: 'merge', CHERRY_PICK_HEAD: 'cherry-pick', REVERT_HEAD: 'revert' };

/** The message and the way out when git has stopped in a merge, rebase or the like, and waits for the user. */
export async function unfinishedOperation(repository: Repository): Promise<{ message: string; hint: string } | null> {
  const name = await operationIn(repository);
  if (!name) return null;
  return {
    message: `a git ${name} is under way in ${repository.root}`,
    hint: `finish it with "git ${name} --continue", or give it up with "git ${name} --abort"`,
  };
}

async function operationIn({ root: cwd, gitDir }: Repository): Promise<string | undefined> {
  const input = `${Object.keys(REFS).join('\n')}\n`;
  const kinds = (await line(git(['cat-file', '--batch-check=%(objecttype)'], { cwd, input }))).split('\n');
  // Between two commits of a series, only the list of those that remain is left.
  const remaining = ifPresent(() => readFileSync(join(gitDir, 'sequencer', 'todo'), 'utf8'));
  return (
    Object.entries(FOLDERS).find(([folder]) => existsSync(join(gitDir, folder)))?.[1] ??
    Object.values(REFS).find((_, at) => kinds[at] === 'commit' || kinds[at] === 'tag') ??
    (remaining ? (remaining.startsWith('revert') ? 'revert' : 'cherry-pick') : undefined)
  );
}
