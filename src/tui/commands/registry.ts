import { UsageError } from '../../events/errors.ts';
import { projectCommands } from '../../profiles/agents/project-commands.ts';
import { closest } from '../../profiles/config/suggest.ts';
import { showHelp } from '../dialogs/help.ts';
import { askToQuit } from '../dialogs/quit-question.ts';
import type { RaceViewState } from '../race/view-state.ts';
import { budget } from './budget.ts';
import { COHORT_COMMANDS } from './cohorts.ts';
import { firstWord, misuse, type SlashCommand } from './command.ts';
import { EXAMINING_COMMANDS } from './examining.ts';
import { FACT_COMMANDS } from './facts.ts';
import { LANDING_COMMANDS } from './land.ts';
import { LANE_COMMANDS } from './lanes.ts';
import { RESULT_COMMANDS } from './results.ts';
import { SCREEN_COMMANDS } from './screen.ts';
import { TRYING_COMMANDS } from './trying.ts';

export const COMMANDS: readonly SlashCommand[] = [
  { name: 'help', does: 'keys and commands', run: ({ app }) => showHelp(app, COMMANDS) },
  ...LANDING_COMMANDS,
  ...RESULT_COMMANDS,
  ...EXAMINING_COMMANDS,
  ...TRYING_COMMANDS,
  ...LANE_COMMANDS,
  budget,
  ...COHORT_COMMANDS,
  ...FACT_COMMANDS,
  ...SCREEN_COMMANDS,
  { name: 'quit', does: 'save and quit', run: ({ app }) => askToQuit(app) },
  { name: 'exit', does: 'the same as /quit', run: ({ app }) => askToQuit(app) },
];

/** A task may begin with a path, such as /etc/hosts. */
export function isCommand(text: string): boolean {
  return /^\/[\w-]*(\s|$)/.test(text);
}

export function findCommand(name: string): SlashCommand | undefined {
  return COMMANDS.find((command) => command.name === name.toLowerCase());
}

/** The names of the project's own slash commands and skills, which are tasks. */
export function commandsOfProject({ race: { state } }: RaceViewState): string[] {
  return [...new Set(projectCommands(state.source, state.subdir).map(({ name }) => name))];
}

function unknown(name: string): UsageError {
  if (name === 'resync') return new UsageError('/resync is not supported: Chimera has no plugins');
  const likely = closest(
    name,
    COMMANDS.map((command) => command.name),
  );
  return new UsageError(`there is no command /${name}${likely ? `; did you mean /${likely}?` : ''}`, [
    '/help lists them; to send this as a task, put a space before it',
  ]);
}

export async function runSlashCommand(view: RaceViewState, text: string): Promise<void> {
  const [name, argument] = firstWord(text.slice(1).trimEnd());
  const command = findCommand(name);
  if (!command && commandsOfProject(view).includes(name)) return view.send(text);
  if (!command) throw unknown(name);
  const needsArgument = command.takes !== undefined && !command.takes.startsWith('[');
  if (argument ? command.takes === undefined : needsArgument) throw misuse(command);
  await command.run(view, argument);
}
