import type { Landed } from '../../lanes/race/command.ts';
import { listed } from '../../verdict/ranking/phrases.ts';

/** What a commit or a pull request has come to, a sentence a line. `where` names the project, if that is needed. */
export function commitLines({ lane, branch, files, withUncommitted, pullRequest }: Landed, where = ''): string[] {
  const yours = `Your uncommitted work in ${listed(withUncommitted)} is in the commit too: the lane's change could not be separated from it.`;
  const done = [
    files.length > 0
      ? `Committed lane ${lane} to the ${pullRequest ? '' : 'new '}branch ${branch}${where}.`
      : `The branch ${branch} already has lane ${lane}'s changes.`,
    ...(withUncommitted.length > 0 ? [yours] : []),
  ];
  if (!pullRequest) return done;
  const { outcome, url, notes } = pullRequest;
  const news = {
    opened: `Opened the pull request${url ? ` ${url}` : '.'}`,
    updated: `Updated the pull request ${url}`,
    pushed: `Pushed it. gh is not installed, so open the pull request ${url ? `here: ${url}` : 'yourself.'}`,
  };
  return [...done, news[outcome], ...notes];
}
