import { isBusy } from '../../events/lane-state.ts';
import type { RaceLane, RaceState } from './race-state.ts';

const PASSES = { hidden_tests: 'passes the hidden tests', tests: 'passes the tests that fail on the base' };

/** A chance to end a race early. */
export interface EarlyStop {
  /** Why, as in "A passes the hidden tests". */
  reason: string;
  /** The lanes that would be cancelled. */
  others: RaceLane[];
}

/** Null unless a lane is proven and others still work. */
export function earlyStop({ lanes }: RaceState): EarlyStop | null {
  const proven = lanes.find(({ provenBy }) => provenBy !== null);
  const others = lanes.filter(({ state }) => isBusy(state));
  return proven?.provenBy && others.length > 0 ? { reason: `${proven.id} ${PASSES[proven.provenBy]}`, others } : null;
}
