// An agent finds some of its settings by the project's path, which a lane does not have. This passes on what can be
// passed on, and names the rest. The project's ignored files are copied in by workspace/lane/agent-files.ts.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import type { Env } from '../../process/environment.ts';
import { namesIn } from '../check/project-files.ts';
import type { Config } from '../config/config.ts';
import { isWithin, shortenHome } from '../config/paths.ts';
import { runsClaudeCode } from './claude-clouds.ts';
import { claudeFolder, registeredFor, rulesIn } from './claude-settings.ts';
import type { ExternalProfile } from './profile.ts';
import { readJson, textOf } from './stored-settings.ts';

/** The user's folder. */
export interface ProjectPlace {
  root: string;
  /** Where the user started Chimera. */
  workdir: string;
  /** The repository's first checkout. Its linked worktrees share its settings in Claude Code. */
  mainRoot: string;
  /** Whether the lanes have folders of their own. */
  isIsolated: boolean;
}

/** Claude Code also reads these in every folder above the project. The other agents stop at the repository's top. */
const CLAUDE_INSTRUCTIONS = ['CLAUDE.md', 'CLAUDE.local.md', '.claude/CLAUDE.md'];

interface InLane {
  profile: ExternalProfile;
  /** What it would read in the project, and does not in a lane. */
  left: string[];
  notices?: string[];
}

type Adapt = (profile: ExternalProfile, place: ProjectPlace, env: Env, config: Config) => InLane;

export function asInProject(
  profile: ExternalProfile,
  place: ProjectPlace,
  config: Config,
): { profile: ExternalProfile; notices: string[] } {
  const adapt = runsClaudeCode(profile) ? claude : OTHERS.get(basename(profile.command[0] ?? ''));
  if (!profile.builtIn || !adapt) return { profile, notices: [] };
  const { left, notices = [], ...adapted } = adapt(profile, place, { ...config.env, ...profile.setEnv }, config);
  const list = left.map((path) => shortenHome(path, config.home)).join(', ');
  const staying = list
    ? [`In a lane, ${profile.label} does not get what it finds by the project's path: ${list}.`]
    : [];
  return { ...adapted, notices: [...staying, ...notices] };
}

const claude: Adapt = (profile, place, env, { home, storageRoot }) => {
  const { root, mainRoot } = place;
  const own = claudeFolder(env, home);
  // The folders above the lanes too, such as the home folder, are read as before.
  const above: string[] = [];
  for (let folder = dirname(root); !isWithin(folder, storageRoot); folder = dirname(folder)) above.push(folder);
  const instructions = above.flatMap((folder) => CLAUDE_INSTRUCTIONS.map((name) => join(folder, name)));
  const withPath = ['.claude/settings.json', '.claude/settings.local.json'].filter((file) =>
    rulesIn(join(root, file)).includes(`${root}/`),
  );
  return {
    profile: withMcpServers(profile, place, env, home),
    left: [
      ...instructions.filter((path) => dirname(path) !== own && existsSync(path)),
      ...unlessEmpty(join(own, 'projects', slugOf(mainRoot), 'memory')),
    ],
    notices: withPath.map(
      (file) =>
        `${file} has the project's absolute path in it. In a lane, that rule or hook still means your own folder.`,
    ),
  };
};

function withMcpServers(
  profile: ExternalProfile,
  { root, workdir, mainRoot }: ProjectPlace,
  env: Env,
  home: string,
): ExternalProfile {
  const { mcpServers, disabledMcpServers, disabledMcpjsonServers } = registeredFor(
    [mainRoot, root, workdir],
    env,
    home,
  );
  const off = [...disabledMcpServers, ...disabledMcpjsonServers];
  const settings = off.length > 0 && { deniedMcpServers: off.map((serverName) => ({ serverName })) };
  const servers = Object.keys(mcpServers).length > 0 && { mcpServers };
  if (!servers && !settings) return profile;
  if (profile.protocol === 'acp') {
    const options = { ...servers, ...(settings && { settings }) };
    return { ...profile, acp: { ...profile.acp, sessionMeta: { claudeCode: { options } } } };
  }
  const files = [
    servers && { name: 'mcp.json', content: JSON.stringify(servers), namedBy: '--mcp-config' },
    settings && { name: 'settings.json', content: JSON.stringify(settings), namedBy: '--settings' },
  ];
  return { ...profile, files: files.filter((file) => file !== false) };
}

/** It reads a project's settings only in a folder that the user has trusted, and `--skip-trust` comes too late for that. */
const gemini: Adapt = (profile, { root, workdir }, env, { home }) => {
  const own = join(env.GEMINI_CLI_HOME || home, '.gemini');
  const rules = readJson(
    env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(own, 'trustedFolders.json'),
    z.record(z.string(), z.string()),
  );
  const [nearest] = Object.entries(rules ?? {})
    .filter(([path, level]) => isWithin(level === 'TRUST_PARENT' ? dirname(path) : path, workdir))
    .sort(([a], [b]) => b.length - a.length);
  const isTrusted = nearest?.[1].startsWith('TRUST_') && !env.GEMINI_CLI_TRUST_WORKSPACE;
  // It names its folder for a project as it likes, and writes the project's path into it.
  const folders = namesIn(join(own, 'tmp')).map((name) => join(own, 'tmp', name));
  const ofProject = folders.filter((folder) => [root, workdir].includes(textOf(join(folder, '.project_root')).trim()));
  return {
    profile: isTrusted ? { ...profile, setEnv: { ...profile.setEnv, GEMINI_CLI_TRUST_WORKSPACE: 'true' } } : profile,
    left: ofProject.flatMap((folder) => unlessEmpty(join(folder, 'memory'))),
  };
};

/** It starts a project's MCP servers only if the user has approved them for that path. */
const qwen: Adapt = (profile, { root, workdir }, env, { home }) => {
  const own = env.QWEN_HOME || join(home, '.qwen');
  const namedBy = 'QWEN_CODE_MCP_APPROVALS_PATH';
  const approved = readJson(env[namedBy] || join(own, 'mcpApprovals.json'), z.record(z.string(), z.unknown()))?.[
    workdir
  ];
  const file = { name: 'approvals.json', content: `{{workdir_json}: ${JSON.stringify(approved)}}`, namedBy };
  return {
    profile: approved ? { ...profile, files: [file] } : profile,
    left: unlessEmpty(join(own, 'projects', slugOf(root), 'memory')),
  };
};

const OTHERS = new Map(Object.entries({ gemini, qwen }));

function slugOf(path: string): string {
  return path.replace(/[^a-zA-Z0-9]/g, '-');
}

function unlessEmpty(folder: string): string[] {
  return namesIn(folder).length > 0 ? [folder] : [];
}
