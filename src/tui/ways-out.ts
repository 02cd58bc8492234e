import type { Refusal } from '../events/refusal.ts';

/** The ways out of a refusal, as slash commands. */
export function waysOut(refusal: Refusal): string[] | null {
  switch (refusal.code) {
    case 'race_busy':
      return ['wait for it, or /cancel it'];
    case 'budget_spent':
      return [
        `raise it with /budget ${refusal.lane ? `${refusal.lane} ` : ''}SPEC, or lift it with off, and send again`,
      ];
    case 'no_winner':
      return [`name a lane: /land ${refusal.lanes.join('|')}${refusal.checked ? '' : ', or test them with /check'}`];
    case 'worked_in_place':
      return ['/undo takes its last turn back'];
    case 'branch_exists':
      return ['give --branch another name'];
    default:
      return null;
  }
}
