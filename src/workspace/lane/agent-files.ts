import { basename } from 'node:path';
import type { FolderView } from '../disk/folder-view.ts';

/** The instructions and settings that the built-in agents read in a project, at any depth. */
const FILES = new Set([
  ...['AGENTS.md', 'AGENTS.override.md', 'CLAUDE.md', 'CLAUDE.local.md', 'GEMINI.md', 'QWEN.md', 'QWEN.local.md'],
  ...['.mcp.json', '.geminiignore', '.qwenignore', 'opencode.json', 'opencode.jsonc'],
]);
const FOLDERS = new Set(['.agents', '.claude', '.codex', '.gemini', '.opencode', '.qwen']);
/** In those folders, what the agents keep of their own runs. A worktree is a whole checkout. */
const RUN_STATE = /^(worktrees|tmp|sessions|projects|scheduled_tasks\..*)$/;

/** What an agent would read among these ignored paths, each of which lies in a folder that has tracked files. */
export function agentFilesAmong(ignored: readonly string[], view: FolderView): string[] {
  return ignored
    .flatMap((path) => (FOLDERS.has(basename(path)) && view.kindOf(path) === 'folder' ? view.pathsIn(path) : path))
    .filter((path) => {
      const parts = path.split('/');
      const at = parts.findIndex((part) => FOLDERS.has(part));
      return at < 0 ? FILES.has(basename(path)) : !RUN_STATE.test(parts[at + 1] ?? '');
    });
}
