import { split } from 'shlex';
import type { LandOptions } from '../../lanes/landing.ts';
import { hasUnseenDispute, landLane } from '../review/landing.ts';
import { openReview } from '../review/open-review.ts';
import { laneIds, misuse, type SlashCommand } from './command.ts';

function parse(argument: string): LandOptions & { lane?: string } {
  const given: Record<string, string[]> = { lane: [] };
  let current = 'lane';
  for (const word of split(argument)) {
    if (word === '--only' || word === '--branch') [current, given[word]] = [word, given[word] ?? []];
    else if (word.startsWith('--')) throw misuse(land);
    else given[current]?.push(word);
  }
  const { lane = [], '--only': only, '--branch': branch } = given;
  if (lane.length > 1 || only?.length === 0 || (branch && branch.length !== 1)) throw misuse(land);
  return { lane: lane[0], only, branch: branch?.[0] };
}

export const land: SlashCommand = {
  name: 'land',
  takes: '[LANE] [--only PATH…] [--branch NAME]',
  does: 'merge a lane, by default the winner, into your files',
  complete: laneIds,
  run(view, argument) {
    const { lane, ...options } = parse(argument);
    if (options.branch !== undefined || !hasUnseenDispute(view)) return landLane(view, lane, options, '/undo');
    openReview(view, { page: 'verdict', lane: lane === undefined ? undefined : view.pane(lane).lane });
    const how = options.only
      ? 'go back and repeat the command'
      : `land with ${view.app.keys.keysOf('land')[0] ?? '/land'}`;
    return view.app.say(`Nothing has landed yet. Read the disputed test, then ${how}.`, 'warn');
  },
};
