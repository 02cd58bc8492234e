import type { Refusal } from '../events/refusal.ts';

/** The ways out of a refusal, as flags and commands. */
export function waysOut(refusal: Refusal): string[] | null {
  switch (refusal.code) {
    case 'budget_spent':
      return [
        `give a higher one: chimera code --resume ${refusal.race} ${refusal.lane ? '--lane-budget' : '--budget'} BUDGET TASK`,
      ];
    case 'no_winner':
      return [
        `name a lane: chimera land ${refusal.race} ${refusal.lanes.join('|')}`,
        ...(refusal.checked ? [] : [`or check them: chimera verdict ${refusal.race} --recheck`]),
      ];
    case 'worked_in_place':
      return ['`chimera undo` takes its last turn back'];
    case 'landing_conflict':
      return [
        `have the lane resolve it: chimera code --resume ${refusal.race} --resolve ${refusal.lane}`,
        'or land the other files with --only or --except PATH…',
        'or commit the lane to a new branch with --branch NAME',
      ];
    case 'holds_uncommitted':
      return ['leave those files out with --except PATH…', 'or push your work in them too with --include-uncommitted'];
    case 'branch_exists':
      return ['give --branch another name'];
    case 'branch_cannot_hold':
      return ['land without --branch, or choose the other files with --only'];
    case 'project_not_found':
      return ['run this in the project that it belongs to, or name that with --workdir'];
    default:
      return null;
  }
}
