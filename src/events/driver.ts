import type { Image } from './attachment.ts';
import type { LoopEvent } from './loop-event.ts';
import type { Message } from './message.ts';
import { oneLine } from './plain-text.ts';
import type { Progress } from './usage.ts';

export const AGENT_READY = 'external agent ready';
export const NOT_DELIVERED = 'steering is not supported — message not delivered';

/** The note on a message that an external agent will get as its next turn. */
export function queuedNote(text: string): string {
  return `queued for when this turn ends: ${oneLine(text, 80)}`;
}

/** Whether a note is NOT_DELIVERED, or the own loop's for a turn that ended first. */
export function saysNotDelivered(note: string): boolean {
  return note.includes('— message not delivered');
}

/** The model and version that the worker reported, and what it needs to resume after a restart. */
export interface Session {
  model: string | null;
  agentVersion: string | null;
  /** The agent's own name for the conversation. */
  id?: string;
  /** The agent's running total, for agents that report the cost of the whole conversation on every turn. */
  costUsd?: number;
}

export interface SavedConversation {
  history: Message[];
  session: Session | null;
}

/**
 * Tells a worker's writes in the user's own folder from the user's. A worker that calls `begin` must report them all.
 */
export interface WriteLog {
  begin(): Promise<void>;
  /** Calls `write`, which is to give the file at this real path that content. */
  file(path: string, content: Uint8Array, write: () => Promise<void>): Promise<void>;
  /** Calls `run`. Whatever changes until it has ended counts as the worker's. */
  command<T>(run: () => Promise<T>): Promise<T>;
}

/** What a turn has besides its task. */
export interface TurnExtras {
  /** A worker that cannot see them emits the `cannotSee` note. */
  images?: readonly Image[];
  /** For a worker that can hold itself to a cost: what the budgets have left, and the turn's reason once it is spent. */
  costLimit?: { usd: number; reason: string };
}

/**
 * A worker: anything that can take a turn in a folder. Only `send` and `cancel` are required.
 * The lane reads `progress`, `session` and `history` after each event; each is a new object when it has changed.
 */
export interface Driver {
  /** Runs one turn. It ends in exactly one `result`, whatever happens. */
  send(task: string, writes?: WriteLog, extras?: TurnExtras): AsyncIterable<LoopEvent>;
  /** Stops the running turn, which then ends with the reason `cancelled`. */
  cancel(): void;
  /** Passes a message into the running turn. A worker that cannot take it emits the NOT_DELIVERED note. */
  steer?(text: string, images?: readonly Image[]): void;
  /** Like `steer`, but the message waits until the model has finished what it is doing. */
  queueFollowUp?(text: string, images?: readonly Image[]): void;
  /** Forgets the conversation. */
  clear?(): void;
  /** Restores a saved conversation, before the first `send`. */
  restore?(saved: SavedConversation): void;
  /** Ends every process that the worker still has. */
  close?(): Promise<void>;
  readonly progress?: Progress | null;
  readonly session?: Session | null;
  readonly history?: readonly Message[];
  readonly tools?: readonly string[];
}
