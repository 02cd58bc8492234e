import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describeError } from '../../events/errors.ts';
import { commandCall, expandCommand, projectCommands } from '../../profiles/agents/project-commands.ts';
import type { LanePlan } from '../../profiles/specs/plan.ts';
import type { Project } from '../../workspace/project.ts';

export interface CommandTask {
  /** What the worker is sent. */
  prompt: string;
  /** Why the worker does not expand the command itself, to follow the lane's name. */
  caveat?: string;
}

/** A task that calls a command of the project goes as typed to an agent that knows it, and as its text to the others. */
export function taskFor(
  plan: LanePlan | null,
  task: string,
  { root, subdir }: Pick<Project, 'root' | 'subdir'>,
): CommandTask {
  const call = commandCall(task);
  if (!call) return { prompt: task };
  const known = (plan?.kind === 'external' && plan.profile.commandFolders) || [];
  const commands = projectCommands(root, subdir).filter(({ name }) => name === call.name);
  const [command] = commands;
  if (commands.some(({ folder }) => known.includes(folder))) return { prompt: task.trimStart() };
  const cannot = `cannot expand /${call.name}`;
  if (!command) {
    // It may be one of the agent's own commands, or a path.
    if (known.length > 0) return { prompt: task.trimStart() };
    if (existsSync(`/${call.name}`)) return { prompt: task };
    return { prompt: task, caveat: `${cannot}, which the project does not define, and gets the task as you typed it` };
  }
  const workdir = join(root, subdir);
  const file = relative(workdir, command.file);
  try {
    return {
      prompt: expandCommand(command, call.args, workdir),
      caveat: `${cannot} itself, and gets the text of ${file}`,
    };
  } catch (error) {
    const prompt = `${task.trim()}\n\nThat is the command in ${file}. Read it, and do what it says.`;
    return { prompt, caveat: `${cannot} (${describeError(error)}), and is told to read ${file}` };
  }
}
