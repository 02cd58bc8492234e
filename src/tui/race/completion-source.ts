import { COMMANDS, commandsOfProject, findCommand } from '../commands/registry.ts';
import type { CompletionSource } from '../composer/completion.ts';
import type { RaceViewState } from './view-state.ts';

const RELIST_AFTER_MS = 30_000;

/** The project's files are listed when an `@` first asks for them; `onListed` is called when they are in. */
export function completionSource(view: RaceViewState, onListed: () => void): CompletionSource {
  let files: string[] = [];
  let listedAt = -Infinity;
  const list = async (): Promise<void> => {
    listedAt = Date.now();
    files = await view.race.projectFiles();
    onListed();
  };
  return {
    commands: [
      ...COMMANDS.map(({ name, does }) => ({ text: `/${name}`, note: does })),
      ...commandsOfProject(view)
        .filter((name) => !findCommand(name) && /^[\w:.-]+$/.test(name))
        .map((name) => ({ text: `/${name}`, note: "the project's, as a task" })),
    ],
    argumentsOf: (name) => findCommand(name)?.complete?.(view) ?? [],
    files: () => {
      if (Date.now() - listedAt > RELIST_AFTER_MS) view.app.attempt(list);
      return files;
    },
  };
}
