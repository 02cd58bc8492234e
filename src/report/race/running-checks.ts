import type { RaceState } from '../../cohort/state/race-state.ts';
import { showSeconds } from '../../events/figure.ts';

/** Each check that is running and for how long, as in "checking A 12s, checking B 1m05s". */
export function runningChecksLine({ runningChecks }: Pick<RaceState, 'runningChecks'>, now: number): string {
  const lines = runningChecks.map(({ doing, since }) => {
    const seconds = Math.max(0, Math.floor((now - since) / 1000));
    return `${doing} ${seconds < 60 ? `${seconds}s` : showSeconds(seconds)}`;
  });
  return lines.join(', ');
}
