import { split } from 'shlex';
import { type LandRequest, landLane } from '../review/landing.ts';
import { openReview } from '../review/open-review.ts';
import { laneIds, misuse, type SlashCommand } from './command.ts';

function parse(argument: string): LandRequest {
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
    const request = parse(argument);
    return landLane(view, request, '/undo', () => {
      openReview(view, { page: 'verdict', pane: request.lane === undefined ? undefined : view.pane(request.lane) });
      return request.only
        ? 'go back and repeat the command'
        : `land with ${view.app.keys.keysOf('land')[0] ?? '/land'}`;
    });
  },
};
