import { resultsOf } from '../../cohort/state/race-state.ts';
import { refusalOf } from '../../events/errors.ts';
import type { CommandOf, ReplyTo } from '../../lanes/race/command.ts';
import { counted } from '../../verdict/ranking/phrases.ts';
import type { Undone } from '../../workspace/undo.ts';
import type { RaceViewState } from '../race/view-state.ts';

const MAX_NAMED = 8;

function named(files: readonly string[]): string {
  return `${counted(files.length, 'file')}: ${files.slice(0, MAX_NAMED).join(', ')}${files.length > MAX_NAMED ? ', …' : ''}`;
}

export type LandRequest = Pick<CommandOf<'land'>, 'lane' | 'only' | 'branch'>;

/** `showDispute` puts the deciding test on screen, and says how to land from there. */
export async function landLane(
  view: RaceViewState,
  request: LandRequest,
  undoBy: string,
  showDispute: () => string,
): Promise<void> {
  const { app, race, shown, seenDisputes } = view;
  const meant = request.lane === undefined ? shown.verdict?.pick : view.pane(request.lane).lane.id;
  const seen = { result: meant ? resultsOf(shown)[meant] : undefined, seenDisputes: [...seenDisputes] };
  try {
    sayLanded(app, await race.send({ type: 'land', ...request, ...seen }), undoBy);
  } catch (error) {
    if (refusalOf(error)?.code !== 'dispute_unseen') throw error;
    app.say(`Nothing has landed yet. Read the disputed test, then ${showDispute()}.`, 'warn');
  }
}

function sayLanded(app: RaceViewState['app'], { lane, files, branch, install }: ReplyTo<'land'>, undoBy: string): void {
  if (branch) app.say(`Committed ${lane} to the new branch ${branch}. Your files are as they were.`, 'good');
  else if (files.length === 0) app.say(`Your files already have all of ${lane}'s changes.`);
  else app.say(`Landed ${lane}, ${named(files)}. ${undoBy} takes it back.`, 'good');
  if (install.length > 0) app.say(`Its dependencies may have changed. Run: ${install.join(' && ')}`, 'warn');
}

export async function undoLast({ app, race }: RaceViewState): Promise<void> {
  sayUndone(app, await race.send({ type: 'undo' }), 'Took back', '/redo restores it.');
}

export async function redoLast({ app, race }: RaceViewState): Promise<void> {
  sayUndone(app, await race.send({ type: 'redo' }), 'Restored', '/undo takes it back.');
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
