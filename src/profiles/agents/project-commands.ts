// The slash commands and skills that a project keeps for its agents.

import { realpathSync } from 'node:fs';
import { dirname, extname, join, relative } from 'node:path';
import { parse } from 'smol-toml';
import * as z from 'zod';
import { namesIn } from '../check/project-files.ts';
import { readTextFile } from '../config/text-file.ts';

/** Of two with one name, the first is the one that Chimera expands. */
const FOLDERS = [
  ...['.claude/skills', '.claude/commands', '.agents/skills', '.codex/skills', '.gemini/commands', '.gemini/skills'],
  ...['.opencode/commands', '.opencode/command', '.opencode/skills', '.qwen/commands', '.qwen/skills'],
];
const MAX_DEPTH = 3;
const CALL = /^\s*\/([\p{L}\p{N}_][\p{L}\p{N}_:.-]*)(?:\s+(.*))?$/su;
const FRONT_MATTER = /^---[ \t]*\n(.*?\n)?---[ \t]*(\n|$)/s;
/** Output to put in, as Claude Code and Gemini CLI write it. Only the agent may run a command. */
const RUNS_SHELL = /(^|\s)!`[^`]+`|^```!|!\{[^}]+\}/m;
const PLACEHOLDER = /\$ARGUMENTS(?:\[(\d+)\])?|\{\{args\}\}|\$(\d)(?!\.?\d)/g;

export interface ProjectCommand {
  name: string;
  /** One of the agents' folders, such as `.claude/commands`. */
  folder: string;
  /** Absolute. */
  file: string;
}

/** The name and the arguments of a task that begins with `/name`. */
export function commandCall(task: string): { name: string; args: string } | null {
  const [, name, args = ''] = CALL.exec(task) ?? [];
  return name ? { name, args: args.trim() } : null;
}

/** Those of the folder that the user started in, then those of the project's top. */
export function projectCommands(root: string, subdir: string): ProjectCommand[] {
  return [...new Set([join(root, subdir), root])].flatMap((top) =>
    FOLDERS.flatMap((folder) => {
      const found = folder.endsWith('/skills') ? skillsIn(join(top, folder)) : commandsIn(join(top, folder), []);
      return found.map((command) => ({ ...command, folder }));
    }),
  );
}

type Found = Omit<ProjectCommand, 'folder'>;

function skillsIn(folder: string): Found[] {
  const skills = namesIn(folder).filter((name) => namesIn(join(folder, name)).includes('SKILL.md'));
  return skills.map((name) => ({ name, file: join(folder, name, 'SKILL.md') }));
}

/** `git/commit.md` is `/git:commit`. */
function commandsIn(folder: string, above: string[]): Found[] {
  return namesIn(folder).flatMap((entry) => {
    const [path, name] = [join(folder, entry), /^(.+)\.(md|toml)$/.exec(entry)?.[1]];
    if (name) return { name: [...above, name].join(':'), file: path };
    return above.length < MAX_DEPTH ? commandsIn(path, [...above, entry]) : [];
  });
}

/** The task that a call stands for, for a worker in `workdir`. Throws a reason if Chimera cannot make it. */
export function expandCommand({ file, folder }: ProjectCommand, args: string, workdir: string): string {
  // In a cloned repository the file may be a link to the user's keys, and its text goes to a provider.
  if (extname(realpathSync(file)) !== extname(file)) throw new Error('it is a link to another kind of file');
  const text = readTextFile(file).replaceAll('\r\n', '\n');
  const template = file.endsWith('.toml') ? promptOf(text) : text.replace(FRONT_MATTER, '');
  if (RUNS_SHELL.test(template)) throw new Error('it runs shell commands');
  const words = [...args.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(
    ([word, double, single]) => double ?? single ?? word,
  );
  // Claude Code counts its arguments from $0, and the others from $1.
  const first = folder.startsWith('.claude/') ? 0 : 1;
  const filled = template.replace(PLACEHOLDER, (whole, index?: string, digit?: string) => {
    if (digit !== undefined) return words[Number(digit) - first] ?? whole;
    return index === undefined ? args : (words[Number(index)] ?? whole);
  });
  const skill = folder.endsWith('/skills') && `This skill's files are in ${relative(workdir, dirname(file))}.`;
  return [filled.trim(), skill, filled === template && args].filter(Boolean).join('\n\n');
}

function promptOf(toml: string): string {
  const prompt = z.string().safeParse(parse(toml).prompt).data;
  if (prompt === undefined) throw new Error('it has no prompt');
  return prompt;
}
