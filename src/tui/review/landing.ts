import type { LandOptions } from '../../lanes/landing.ts';
import { counted } from '../../verdict/ranking/phrases.ts';
import type { Undone } from '../../workspace/undo.ts';
import type { RaceViewState } from '../race/view-state.ts';

const MAX_NAMED = 8;

function named(files: readonly string[]): string {
  return `${counted(files.length, 'file')}: ${files.slice(0, MAX_NAMED).join(', ')}${files.length > MAX_NAMED ? ', …' : ''}`;
}

/** With two lanes, a wrong test can make the wrong one win, so nothing lands before the user has seen that test. */
export function hasUnseenDispute({ race, seenDisputes }: RaceViewState): boolean {
  const [deciding] = race.results.verdict?.disputes ?? [];
  return deciding !== undefined && deciding.answer === null && !seenDisputes.has(deciding.id);
}

export async function landLane(
  { app, race }: RaceViewState,
  laneId: string | undefined,
  options: LandOptions,
  undoBy: string,
): Promise<void> {
  const { lane, files, branch } = await race.results.land(laneId, options);
  if (branch) app.say(`Committed ${lane} to the new branch ${branch}. Your files are as they were.`, 'good');
  else if (files.length === 0) app.say(`Your files already have all of ${lane}'s changes.`);
  else app.say(`Landed ${lane}, ${named(files)}. ${undoBy} takes it back.`, 'good');
}

export async function undoLast({ app, race }: RaceViewState): Promise<void> {
  sayUndone(app, await race.undo(), 'Took back', '/redo restores it.');
}

export async function redoLast({ app, race }: RaceViewState): Promise<void> {
  sayUndone(app, await race.redo(), 'Restored', '/undo takes it back.');
}

function sayUndone(
  app: RaceViewState['app'],
  { description, files, spent, notes }: Undone,
  did: string,
  wayBack: string,
): void {
  const outcome =
    spent || files.length > 0
      ? `${did} ${spent ? '' : 'part of '}${description}; ${named(files)}. ${wayBack}`
      : 'Nothing was changed.';
  app.say([outcome, ...notes].join(' '), notes.length > 0 ? 'warn' : 'good');
}
