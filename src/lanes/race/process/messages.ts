// What a race's process and the Chimera that started it tell each other.
import type { RaceState } from '../../../cohort/state/race-state.ts';
import type { StopReason } from '../owners.ts';
import type { SerializedError } from '../serialized-error.ts';

/** A tethered process ends with the Chimera that started it, however that ends. A detached one goes on. */
export type Lifetime = 'tethered' | 'detached';

/**
 * At `open` the process becomes the owner of the stored race. After `release`, it ends once the race is idle and has
 * no viewer. After `suspend` it stands still, with its agents, until a byte comes on its stdin.
 */
export type StarterMessage = 'open' | 'release' | 'detach' | 'suspend' | StopReason;

/** May come before `open`: the race has no task yet and is only in the starter's memory, but its lanes can be made. */
export interface StandByMessage {
  standBy: RaceState;
}

/** Sent once, when the process takes commands or has given up. */
export interface ReadyMessage {
  failure: SerializedError | null;
}
