import type { RaceState } from '../../cohort/state/race-state.ts';

/** How the lanes are confined, said once for all that are confined alike. */
export function postureLines({ lanes }: RaceState): string[] {
  return [...new Set(lanes.map(({ posture }) => posture))].filter(Boolean).map((posture) => {
    const ids = lanes.filter((lane) => lane.posture === posture).map(({ id }) => id);
    return `${ids.join(', ')}: ${posture}`;
  });
}
