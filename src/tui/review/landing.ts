import { resultsOf } from '../../cohort/state/race-state.ts';
import { refusalOf } from '../../events/errors.ts';
import type { CommandOf, ReplyTo } from '../../lanes/race/command.ts';
import { commitLines } from '../../report/race/landing-text.ts';
import { counted } from '../../verdict/ranking/phrases.ts';
import type { Undone } from '../../workspace/undo.ts';
import { tookEffect } from '../../workspace/undo.ts';
import { ask } from '../dialogs/ask.ts';
import type { RaceViewState } from '../race/view-state.ts';

const MAX_NAMED = 8;

function named(files: readonly string[]): string {
  return `${counted(files.length, 'file')}: ${files.slice(0, MAX_NAMED).join(', ')}${files.length > MAX_NAMED ? ', …' : ''}`;
}

export type LandRequest = Omit<CommandOf<'land'>, 'type' | 'result' | 'seenDisputes'>;

/** `showDispute` puts the deciding test on screen, and says how to land from there. True if it landed. */
export async function landLane(
  view: RaceViewState,
  request: LandRequest,
  undoBy: string,
  showDispute: () => string,
): Promise<boolean> {
  const { app, race, shown, seenDisputes } = view;
  const meant = request.lane === undefined ? shown.verdict?.pick : view.pane(request.lane).lane.id;
  const seen = { result: meant ? resultsOf(shown)[meant] : undefined, seenDisputes: [...seenDisputes] };
  const attempt = async (given: LandRequest): Promise<boolean> => {
    try {
      if (given.pullRequest) app.say('Committing and pushing…');
      sayLanded(app, await race.send({ type: 'land', ...given, ...seen }), undoBy);
      return true;
    } catch (error) {
      const refusal = refusalOf(error);
      if (refusal?.code === 'dispute_unseen') {
        app.say(`Nothing has landed yet. Read the disputed test, then ${showDispute()}.`, 'warn');
        return false;
      }
      const consent = await askToGoOn(view, error);
      return consent !== null && attempt({ ...given, ...consent });
    }
  };
  return attempt({ ifFit: true, ...request });
}

/** For a refusal that the user can lift: what to add to the request, if they do. Any other is thrown again. */
async function askToGoOn({ app, race }: RaceViewState, error: unknown): Promise<LandRequest | null> {
  const refusal = refusalOf(error);
  const back: [string, string] = ['Go back', 'Nothing is changed.'];
  const question = (tail: string): string => {
    app.messages.dismiss();
    return `${(error as Error).message.replace(/^./, (letter) => letter.toUpperCase())}. ${tail}`;
  };
  switch (refusal?.code) {
    case 'lane_unfit': {
      const land: [string, string] = [`Land ${refusal.lane} all the same`, 'Its work is taken as it is.'];
      return (await ask(app, question('Land it?'), { back, land })) === 'land' ? { ifFit: false } : null;
    }
    case 'holds_uncommitted': {
      const push: [string, string] = [
        'Push my work in those files too',
        'Whoever can see the remote can then read it.',
      ];
      return (await ask(app, question('Go on?'), { back, push })) === 'push' ? { includeUncommitted: true } : null;
    }
    case 'landing_conflict': {
      const { lane } = refusal;
      const choice = await ask(app, question('What now?'), {
        back: [
          'Go back',
          'Land the other files with /land --except PATH…, or commit the lane with /land --branch NAME.',
        ],
        resolve: [
          `Have ${lane} resolve it`,
          `${lane} gets your present files and the conflict as a turn. Your files stay as they are.`,
        ],
      });
      if (choice === 'resolve') await race.send({ type: 'resolve', lane });
      return null;
    }
    default:
      throw error;
  }
}

function sayLanded(app: RaceViewState['app'], landed: ReplyTo<'land'>, undoBy: string): void {
  const { lane, files, branch, withUncommitted, install } = landed;
  if (branch)
    app.say(
      [...commitLines(landed), 'Your files are as they were.'].join('\n'),
      withUncommitted.length > 0 ? 'warn' : 'good',
    );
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
  const outcome = tookEffect({ spent, files })
    ? `${did} ${spent ? '' : 'part of '}${description}; ${named(files)}. ${wayBack}`
    : 'Nothing was changed.';
  app.say([outcome, ...notes].join(' '), notes.length > 0 ? 'warn' : 'good');
}
