import type { Evidence, LaneEvidence } from '../evidence.ts';

/**
 * The lanes that an examiner is shown and that probes run on: each finished, changed something and left the check
 * able to fail. One that fails the check is among them, since the test that it fails may be outdated.
 */
export function candidatesOf({ lanes }: Evidence): LaneEvidence[] {
  const barred = ['unfinished', 'no_change', 'check_disabled', 'exits_early', 'timed_out'];
  return lanes.filter(({ disqualification }) => !barred.includes(disqualification?.kind ?? ''));
}

/** Whether all that keeps the lane out is tests of the base that it broke. */
export function onlyBreaksBaseTests({ disqualification, broke }: LaneEvidence): boolean {
  return disqualification?.kind === 'failed' && broke !== undefined && broke.count >= disqualification.about.count;
}
