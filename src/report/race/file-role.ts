import { testSideFrom } from '../../verdict/sides/test-side.ts';
import type { FileChange } from '../../workspace/store.ts';

/** In the order in which a review shows them. */
export const FILE_ROLES = ['source', 'test', 'scratch'] as const;

/** What agents leave behind: a script that reproduces the bug, a log, a copy of a file. */
const SCRATCH_NAME = /^(debug|tmp|temp|scratch|repro|reproduce|verify)([-_./]|\d)|\.(log|bak|orig|rej|tmp)$/i;

/** Only a new file counts as scratch. Such a script lies at the top, whereas `src/debug.ts` is likely meant to stay. */
export function fileRole({ path, status }: FileChange, subdir: string): (typeof FILE_ROLES)[number] {
  const fromStart = path.startsWith(`${subdir}/`) ? path.slice(subdir.length + 1) : path;
  if (status === 'added' && SCRATCH_NAME.test(fromStart)) return 'scratch';
  return testSideFrom(subdir, [])(path) ? 'test' : 'source';
}
