import { ChimeraError, describeError, UsageError } from '../../events/errors.ts';
import { openGit } from '../git/open.ts';
import { type Repository, resolveRevision } from '../git/repository.ts';

/** The host and `owner/name` of an address such as https://host/owner/name.git or git@host:owner/name. */
const HOSTED = /^(?:(?:https?|ssh|git):\/\/)?(?:[^@/]+@)?([\w.-]+)(?::\d+\/|[:/])([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/;

/** Where a branch is pushed, and what a pull request from it is opened against. */
export interface Target {
  remote: string;
  /** As a pull request names it. From a fork that is `owner:branch`. */
  head: string;
  /** Null for the repository's default branch. */
  base: string | null;
  /** The web address of the repository that gets the pull request. Null for a remote that is a folder. */
  page: string | null;
}

/** `from` is the branch that the race started on. Its remote is the one that `git push` would take. */
export async function targetOf(repository: Repository, branch: string, from: string | null): Promise<Target> {
  const names = (await (await openGit(repository.root)).getRemotes()).map(({ name }) => name);
  const chosen = [`branch.${from}.pushremote`, 'remote.pushdefault', `branch.${from}.remote`];
  const remote = [...chosen.map((key) => repository.settings.get(key)), 'origin', names.length === 1 && names[0]].find(
    (name) => name && names.includes(name),
  );
  if (!remote) {
    throw new UsageError(`there is no remote to push to${names.length > 0 ? ` among ${names.join(', ')}` : ''}`, [
      names.length > 0 ? 'choose one: git config remote.pushDefault NAME' : 'add one: git remote add origin URL',
    ]);
  }
  // As for gh, a remote called upstream is the repository that the others are forks of.
  const receiver = names.includes('upstream') ? 'upstream' : remote;
  const [own, other] = [remote, receiver].map((name) => repository.settings.get(`remote.${name}.url`)?.match(HOSTED));
  const isKnown = from !== null && (await resolveRevision(repository, `refs/remotes/${receiver}/${from}`)) !== null;
  return {
    remote,
    head: own && other && own[2] !== other[2] ? `${own[2]?.split('/')[0]}:${branch}` : branch,
    base: isKnown ? from : null,
    page: other ? `https://${other[1]}/${other[2]}` : null,
  };
}

/** The subjects of the commits that `revision` has and no branch of a remote is known to have, newest first. */
export async function unpushedSubjects({ root }: Repository, revision: string): Promise<string[]> {
  const { all } = await (await openGit(root)).log([revision, '--not', '--remotes', '--']);
  return all.map(({ message }) => message);
}

/** Pushes that one branch, never by force. The user's pre-push hook runs, since git-lfs sends its files from there. */
export async function push({ root }: Repository, remote: string, branch: string): Promise<void> {
  const ref = `refs/heads/${branch}`;
  try {
    const git = await openGit(root, { asUser: true });
    await git.push(remote, `${ref}:${ref}`, ['--no-follow-tags', '--recurse-submodules=no']);
  } catch (error) {
    throw new ChimeraError(`the commit is on the branch ${branch}, but the push to ${remote} failed`, [
      ...describeError(error).trim().split('\n').slice(-8),
      'put that right and ask for the pull request again',
    ]);
  }
}
