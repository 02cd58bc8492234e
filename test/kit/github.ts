// A stand-in for GitHub that the real gh talks to, over a socket of its own, and a bare repository to push to.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { folderWith, writeFiles } from './files.ts';
import { git } from './repo.ts';

const PAGE = 'https://github.com/example/project';
const OWNER = { id: 'owner', login: 'example' };

export interface PullRequest {
  id: string;
  number: number;
  url: string;
  state: 'OPEN' | 'MERGED';
  title: string;
  body: string;
  draft?: boolean;
  headRefName: string;
  baseRefName: string;
}

export interface GitHub {
  /** Where pushes arrive. */
  remote: string;
  pulls: PullRequest[];
  /** Points gh at the stand-in. */
  env: Record<string, string>;
}

/** Gives `repo` an origin that has its `main`. */
export function addRemote(repo: string): string {
  const remote = folderWith();
  git(remote, 'init', '-q', '--bare');
  git(repo, 'remote', 'add', 'origin', `${PAGE}.git`);
  git(repo, 'remote', 'set-url', '--push', 'origin', remote);
  git(repo, 'push', '-q', 'origin', 'main');
  return remote;
}

export async function githubFor(repo: string): Promise<GitHub> {
  return { ...(await startGitHub()), remote: addRemote(repo) };
}

/** It ends with this process. */
export async function startGitHub(): Promise<Omit<GitHub, 'remote'>> {
  const [folder, pulls] = [folderWith(), [] as PullRequest[]];
  const socket = join(folder, 's');
  const server = createServer(async (request, response) => {
    const data = request.method === 'POST' ? answer(pulls, (await json(request)) as Query) : null;
    response.writeHead(data ? 200 : 404, { 'content-type': 'application/json' }).end(JSON.stringify({ data }));
  });
  await once(server.unref().listen(socket), 'listening');
  writeFiles(folder, { 'config.yml': `http_unix_socket: ${socket}\n` });
  return { pulls, env: { GH_CONFIG_DIR: folder, GH_TOKEN: 'dummy-token' } };
}

interface Query {
  query: string;
  variables?: { input?: PullRequest & { pullRequestId?: string }; pr_number?: number; headRefName?: string };
}

function answer(pulls: PullRequest[], { query, variables = {} }: Query): object | null {
  const { input, pr_number, headRefName } = variables;
  const shown = (pull: PullRequest): object => ({ ...pull, headRepositoryOwner: OWNER, isCrossRepository: false });
  if (input && query.includes('createPullRequest')) {
    const number = pulls.length + 1;
    const pullRequest = {
      ...input,
      id: `pull-${number}`,
      number,
      url: `${PAGE}/pull/${number}`,
      state: 'OPEN' as const,
    };
    pulls.push(pullRequest);
    return { createPullRequest: { pullRequest } };
  }
  if (input && query.includes('updatePullRequest')) {
    Object.assign(pulls.find(({ id }) => id === input.pullRequestId) ?? {}, { body: input.body });
    return { updatePullRequest: {} };
  }
  if (query.includes('PullRequestProjectItems'))
    return { repository: { pullRequest: { projectItems: { nodes: [] } } } };
  if (pr_number)
    return { repository: { pullRequest: pulls.filter(({ number }) => number === pr_number).map(shown)[0] } };
  const defaultBranchRef = { name: 'main' };
  const nodes = pulls.filter((pull) => pull.headRefName === headRefName && pull.state === 'OPEN').map(shown);
  if (headRefName) return { repository: { pullRequests: { nodes }, defaultBranchRef } };
  const repository = { id: 'repository', name: 'project', owner: OWNER, viewerPermission: 'WRITE', defaultBranchRef };
  return query.includes('repo_000') ? { viewer: OWNER, repo_000: repository } : { repository };
}
