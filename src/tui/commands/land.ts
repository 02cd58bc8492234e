import { split } from 'shlex';
import { editCommitMessage } from '../composer/external-editor.ts';
import type { RaceViewState } from '../race/view-state.ts';
import { type LandRequest, landLane } from '../review/landing.ts';
import { openReview } from '../review/open-review.ts';
import { laneIds, misuse, type SlashCommand } from './command.ts';

/** How many words may follow each flag. */
const WORDS: Record<string, [least: number, most: number]> = {
  lane: [0, 1],
  '--only': [1, Infinity],
  '--except': [1, Infinity],
  '--branch': [1, 1],
  '-m': [1, 1],
  '--edit': [0, 0],
  '--draft': [0, 0],
};

function parse(command: SlashCommand, argument: string): Record<string, string[] | undefined> {
  const given: Record<string, string[]> = { lane: [] };
  let current = 'lane';
  for (const word of split(argument)) {
    if (/^-(m$|-)/.test(word)) [current, given[word]] = [word, given[word] ?? []];
    else given[current]?.push(word);
  }
  for (const [flag, { length }] of Object.entries(given)) {
    const [least, most] = WORDS[flag] ?? [1, 0];
    if (length < least || length > most || (flag === '--draft' && command !== pr)) throw misuse(command);
  }
  return given;
}

async function run(command: SlashCommand, view: RaceViewState, argument: string): Promise<void> {
  const given = parse(command, argument);
  const [lane, branch, typed] = [given.lane?.[0], given['--branch']?.[0], given['-m']?.[0]];
  if (given['--edit'] && command !== pr && branch === undefined) throw misuse(command);
  const request: LandRequest = {
    ...{ lane, branch, only: given['--only'], except: given['--except'] },
    message: given['--edit'] ? await editCommitMessage(view.race.state, lane, typed, view.app) : typed,
    pullRequest: command === pr ? { draft: '--draft' in given } : undefined,
  };
  await landLane(view, request, '/undo', () => {
    openReview(view, { page: 'verdict', pane: lane === undefined ? undefined : view.pane(lane) });
    return command === pr || request.only || request.except
      ? 'go back and repeat the command'
      : `land with ${view.app.keys.keysOf('land')[0] ?? '/land'}`;
  });
}

const land: SlashCommand = {
  name: 'land',
  takes: '[LANE] [--only|--except PATH…] [--branch NAME [-m TEXT] [--edit]]',
  does: 'merge a lane, by default the winner, into your files',
  complete: laneIds,
  run: (view, argument) => run(land, view, argument),
};

const pr: SlashCommand = {
  name: 'pr',
  takes: '[LANE] [--draft] [as for /land]',
  does: 'commit a lane, push it, and open or update its pull request',
  complete: laneIds,
  run: (view, argument) => run(pr, view, argument),
};

const resolve: SlashCommand = {
  name: 'resolve',
  takes: '[LANE]',
  does: 'bring a lane up to your files, and have it resolve any conflict',
  complete: laneIds,
  run: (view, name) => view.race.send({ type: 'resolve', lane: view.pane(name).lane.id }),
};

export const LANDING_COMMANDS: readonly SlashCommand[] = [land, pr, resolve];
