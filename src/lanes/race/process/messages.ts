// What a race's process and the Chimera that started it tell each other.

import type { StopReason } from '../owners.ts';
import type { SerializedError } from '../serialized-error.ts';

/** A tethered process ends with the Chimera that started it, however that ends. A detached one goes on. */
export type Lifetime = 'tethered' | 'detached';

/**
 * After `release`, the process ends once the race is idle and has no viewer. After `suspend` it stands still, with
 * its agents, until a byte comes on its stdin.
 */
export type StarterMessage = 'release' | 'detach' | 'suspend' | StopReason;

/** Sent once, when the process takes commands or has given up. */
export interface ReadyMessage {
  failure: SerializedError | null;
}
