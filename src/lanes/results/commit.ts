// Landing a lane as a commit, and from there as a pull request.
import { ledgerOf, standingLandings } from '../../cohort/landings.ts';
import { commitMessage } from '../../cohort/state/commit-message.ts';
import type { LandingRecord } from '../../cohort/state/race-event.ts';
import { type RaceLane, type RaceState, withLanding } from '../../cohort/state/race-state.ts';
import { RefusedError, UsageError } from '../../events/errors.ts';
import { oneLine } from '../../events/plain-text.ts';
import { userEnvironment } from '../../process/environment.ts';
import { counted } from '../../verdict/ranking/phrases.ts';
import type { Base } from '../../workspace/base.ts';
import { commitToBranch, holdsUncommitted, repositoryOf, tipAfter } from '../../workspace/landing/branch.ts';
import { openPullRequest } from '../../workspace/landing/gh.ts';
import { push, targetOf, unpushedSubjects } from '../../workspace/landing/remote.ts';
import { writeLedger } from '../../workspace/rewrite/ledger.ts';
import type { CommandOf, ReplyTo } from '../race/command.ts';
import type { RaceProject } from '../race/context.ts';
import { pullRequestText } from './pull-request-text.ts';

const MAX_NAME_CHARS = 40;
const MAX_TITLE_CHARS = 256;

/** A lane's result, about to be landed. */
export interface Chosen extends RaceProject {
  race: RaceState;
  dir: string;
  lane: RaceLane;
  base: Base;
  tree: string;
}

type Request = CommandOf<'land'>;
type Reply = ReplyTo<'land'>;

export function commitLane(chosen: Chosen, request: Request & { branch: string }): Promise<Reply> {
  return commit(chosen, request, undefined, false);
}

/** Commits, pushes and opens a pull request. Each step that an earlier try has done is not done again. */
export async function proposeLane(chosen: Chosen, request: Request): Promise<Reply> {
  const { race, dir, project, config, lane, base } = chosen;
  const repository = repositoryOf(project);
  const landings = (): LandingRecord[] => standingLandings(dir, race.landings);
  const branch = request.branch ?? landings().findLast(({ pushed }) => pushed)?.branch ?? branchNameFor(race);
  const target = await targetOf(repository, branch, base.branch);
  const onBranch = async (): Promise<LandingRecord[]> => {
    const made = landings().filter((landing) => landing.branch === branch);
    const tips = await Promise.all(
      made.map(({ committed }) => committed && tipAfter(repository, branch, committed.commit)),
    );
    return made.filter((_, at) => tips[at]);
  };

  const earlier = await onBranch();
  const unsent = earlier.slice(earlier.findLastIndex(({ pushed }) => pushed) + 1);
  const held = unsent.flatMap(({ withUncommitted = [] }) => withUncommitted);
  if (held.length > 0 && !request.includeUncommitted) throw holdsUncommitted(held);
  const reply = await commit(chosen, { ...request, branch }, earlier.at(-1)?.committed, !request.includeUncommitted);
  const commits = await onBranch();
  const latest = commits.at(-1);
  if (!latest?.committed) throw new RefusedError('no file is chosen, so there is nothing to propose');

  const usersCommits = await unpushedSubjects(repository, `${commits[0]?.committed?.commit}^@`);
  await push(repository, target.remote, branch);
  await record(chosen, { ...latest, pushed: true });
  const changes = await project.store.changes(base.tree, latest.committed.tree);
  const pullRequest = await openPullRequest({ cwd: repository.root, env: userEnvironment(config.env) }, target, {
    title: oneLine(messageFor(chosen, request).split('\n', 1)[0] ?? '', MAX_TITLE_CHARS),
    body: pullRequestText(race, lane, {
      changes,
      message: request.message,
      isWhole: latest.committed.tree === chosen.tree,
    }),
    draft: request.pullRequest?.draft,
    earlier: commits.findLast((landing) => landing.pullRequest)?.pullRequest,
  });
  if (pullRequest.outcome !== 'pushed' && pullRequest.url) {
    await record(chosen, { ...latest, pushed: true, pullRequest: pullRequest.url });
  }
  if (usersCommits.length > 0) {
    const newest = oneLine(usersCommits[0] ?? '', 60);
    pullRequest.notes.push(
      `The branch starts from ${counted(usersCommits.length, 'commit')} of yours that had not been pushed, up to "${newest}".`,
    );
  }
  return { ...reply, branch, pullRequest };
}

async function commit(
  chosen: Chosen,
  request: Request & { branch: string },
  earlier: LandingRecord['committed'],
  ownChangeOnly: boolean,
): Promise<Reply> {
  const { race, project, lane, base, tree } = chosen;
  const { branch, only, except } = request;
  const message = messageFor(chosen, request);
  const made = await commitToBranch(project, { branch, only, except, base, tree, message, earlier, ownChangeOnly });
  const { committed, files, withUncommitted } = made;
  if (committed) {
    await project.store.pin(race.id, `committed ${committed.commit}`, committed.tree);
    const fileCount = files.length;
    await record(chosen, { lane: lane.id, token: null, branch, result: tree, fileCount, committed, withUncommitted });
  }
  return {
    token: null,
    files,
    branch: committed && branch,
    lane: lane.id,
    withUncommitted,
    pullRequest: null,
    install: [],
  };
}

function record({ race, dir }: Chosen, landing: LandingRecord): Promise<void> {
  return writeLedger(ledgerOf(dir, withLanding(standingLandings(dir, race.landings), landing)));
}

function messageFor({ race, lane }: Chosen, { message }: Request): string {
  const text = message?.replaceAll('\r\n', '\n').trim() ?? commitMessage(race, lane);
  if (text === '') throw new UsageError("the commit's message is empty; nothing was changed");
  return text;
}

function branchNameFor({ id, title }: RaceState): string {
  const words = (title ?? '').toLowerCase().replace(/[^a-z0-9]+/g, ' ');
  const whole = `${words} `.slice(0, MAX_NAME_CHARS + 1).replace(/ \S*$/, '');
  return `chimera/${[...whole.split(' ').filter(Boolean), id.slice(-4)].join('-')}`;
}
