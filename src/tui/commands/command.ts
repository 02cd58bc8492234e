import { UsageError } from '../../events/errors.ts';
import type { RaceViewState } from '../race/view-state.ts';

export interface SlashCommand {
  name: string;
  /** Its arguments, as the help shows them. A command without this takes none; one without `[` needs them. */
  takes?: string;
  does: string;
  /** What its first argument may be. */
  complete?(view: RaceViewState): readonly string[];
  run(view: RaceViewState, argument: string): unknown;
}

export function laneIds({ race }: RaceViewState): string[] {
  return race.state.lanes.map(({ id }) => id);
}

export function firstWord(argument: string): [word: string, rest: string] {
  const [word = ''] = argument.split(/\s/, 1);
  return [word, argument.slice(word.length).trimStart()];
}

export function misuse({ name, takes }: SlashCommand): UsageError {
  return new UsageError(takes ? `usage: /${name} ${takes}` : `/${name} takes nothing after it`);
}
