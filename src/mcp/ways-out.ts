import type { Refusal } from '../events/refusal.ts';

/** The ways out of a refusal, as tools to call. What only the user may decide is a command to give them. */
export function waysOut(refusal: Refusal): string[] | null {
  switch (refusal.code) {
    case 'race_busy':
      return ['wait with race_status, or call stop_race'];
    case 'budget_spent':
      return [`the user can raise it with /budget in \`chimera attach ${refusal.race}\``];
    case 'no_winner':
      return [`compare the lanes with race_diff, and give land one of them as lane: ${refusal.lanes.join(', ')}`];
    case 'result_changed':
      return ['look at it again with race_status and race_diff'];
    case 'dispute_unseen':
      return ['race_status shows it as deciding_test; judge whether it is right, then land again'];
    case 'lane_unfit':
      return ['have it mended with send_message; only the user can land it as it is, with `chimera land`'];
    case 'landing_conflict':
      return [
        `nothing was changed; \`chimera code --resume ${refusal.race} --resolve ${refusal.lane}\` has it resolved`,
      ];
    default:
      return null;
  }
}
