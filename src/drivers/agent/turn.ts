import { type LoopEvent, type LoopEventBody, stamp } from '../../events/loop-event.ts';
import { EventQueue } from '../event-queue.ts';

/** Why a turn ended. `error` is null when nothing went wrong, as when the user cancelled. */
export interface Ending {
  reason: string;
  error: string | null;
}

export const COMPLETED: Ending = { reason: 'completed', error: null };
export const CANCELLED: Ending = { reason: 'cancelled', error: null };

/** An error, with its hints indented below it. */
export function failure(message: string, ...hints: (string | undefined)[]): Ending {
  return { reason: 'error', error: [message, ...hints.filter(Boolean)].join('\n  ') };
}

/** One running turn of an external agent: where its events go, and the way to stop it. */
export class AgentTurn {
  readonly events: EventQueue<LoopEvent>;
  /** Resolves when the turn is told to stop. */
  readonly stopped: Promise<Ending>;
  readonly #number: number;
  #stoppedBy: Ending | null = null;
  #announceStop: (ending: Ending) => void = () => {};

  constructor(number: number, onConsumerGone?: () => Promise<void>) {
    this.#number = number;
    this.events = new EventQueue(onConsumerGone);
    this.stopped = new Promise((resolve) => {
      this.#announceStop = resolve;
    });
  }

  get stoppedBy(): Ending | null {
    return this.#stoppedBy;
  }

  readonly emit = (body: LoopEventBody): void => this.events.push(stamp(body, this.#number));

  note(text: string): void {
    this.emit({ type: 'system', data: text });
  }

  /** If it is called twice, the first ending is kept. */
  stop(ending: Ending): void {
    this.#stoppedBy ??= ending;
    this.#announceStop(this.#stoppedBy);
  }
}
