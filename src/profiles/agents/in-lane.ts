// An agent finds some of its settings by the project's path, which a lane does not have. This passes on what can be
// passed on, and names the rest. The project's ignored files are copied in by workspace/lane/agent-files.ts.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Env } from '../../process/environment.ts';
import type { Config } from '../config/config.ts';
import { isWithin, shortenHome } from '../config/paths.ts';
import { readTextFile } from '../config/text-file.ts';
import { runsClaudeCode } from './claude-clouds.ts';
import { claudeFolder, registeredFor, rulesIn } from './claude-settings.ts';
import type { ExternalProfile } from './profile.ts';
import { namesIn } from './project-commands.ts';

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

export function asInProject(
  profile: ExternalProfile,
  place: ProjectPlace,
  config: Config,
): { profile: ExternalProfile; notices: string[] } {
  const env = { ...config.env, ...profile.setEnv };
  const isClaude = profile.builtIn && runsClaudeCode(profile);
  const staying = isClaude ? leftByClaude(place, env, config) : leftByOthers(profile, place, env, config.home);
  const list = staying.map((path) => shortenHome(path, config.home)).join(', ');
  const named = isClaude ? namesProject(place) : [];
  return {
    profile: isClaude ? withMcpServers(profile, place, env, config.home) : profile,
    notices: [
      ...(list ? [`In a lane, ${profile.label} does not get what it finds by the project's path: ${list}.`] : []),
      ...named.map(
        (file) =>
          `${file} has the project's absolute path in it. In a lane, that rule or hook still means your own folder.`,
      ),
    ],
  };
}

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

/** Instructions above the project that are not above the lanes too, and its memory of the project. */
function leftByClaude({ root, mainRoot }: ProjectPlace, env: Env, { home, storageRoot }: Config): string[] {
  const above: string[] = [];
  for (let folder = dirname(root); !isWithin(folder, storageRoot); folder = dirname(folder)) above.push(folder);
  const own = claudeFolder(env, home);
  const instructions = above.flatMap((folder) => CLAUDE_INSTRUCTIONS.map((name) => join(folder, name)));
  return [
    ...instructions.filter((path) => dirname(path) !== own && existsSync(path)),
    ...filled(join(own, 'projects', slugOf(mainRoot), 'memory')),
  ];
}

function leftByOthers(
  { command: [program] }: ExternalProfile,
  { root }: ProjectPlace,
  env: Env,
  home: string,
): string[] {
  if (program === 'qwen') return filled(join(env.QWEN_HOME || join(home, '.qwen'), 'projects', slugOf(root), 'memory'));
  if (program !== 'gemini') return [];
  // Gemini CLI names a project's folder as it likes, and writes the project's path into it.
  const all = join(env.GEMINI_CLI_HOME || home, '.gemini', 'tmp');
  const own = namesIn(all).filter((name) => textOf(join(all, name, '.project_root')).trim() === root);
  return own.flatMap((name) => filled(join(all, name, 'memory')));
}

function namesProject({ root }: ProjectPlace): string[] {
  const files = ['.claude/settings.json', '.claude/settings.local.json'];
  return files.filter((file) => rulesIn(join(root, file)).includes(`${root}/`));
}

function slugOf(path: string): string {
  return path.replace(/[^a-zA-Z0-9]/g, '-');
}

function filled(folder: string): string[] {
  return namesIn(folder).length > 0 ? [folder] : [];
}

function textOf(path: string): string {
  try {
    return readTextFile(path);
  } catch {
    return '';
  }
}
