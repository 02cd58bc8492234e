import type { TurnExtras } from '../../events/driver.ts';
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
  readonly extras: TurnExtras;
  /** What the agent has asked the user through its question tool. */
  question: string | null = null;
  /** `watchSilence` counts this up. */
  silentTicks = 0;
  readonly #number: number;
  readonly #openCalls = new Set<string | undefined>();
  #stoppedBy: Ending | null = null;
  #announceStop: (ending: Ending) => void = () => {};

  constructor(number: number, extras: TurnExtras = {}, onConsumerGone?: () => Promise<void>) {
    this.extras = extras;
    this.#number = number;
    this.events = new EventQueue(onConsumerGone);
    this.stopped = new Promise((resolve) => {
      this.#announceStop = resolve;
    });
  }

  get stoppedBy(): Ending | null {
    return this.#stoppedBy;
  }

  get isInCall(): boolean {
    return this.#openCalls.size > 0;
  }

  readonly emit = (body: LoopEventBody): void => {
    if (body.type === 'tool_use') this.#openCalls.add(body.data.id);
    if (body.type === 'tool_result') this.#openCalls.delete(body.data[0]?.id);
    this.events.push(stamp(body, this.#number));
  };

  /** The agent has printed something, whether or not that gives an event. */
  heard(): void {
    this.silentTicks = 0;
  }

  /** Ends the turn at a question, so that the agent does not go on by guessing. The answer is its next turn. */
  stopToAsk(question: string): void {
    this.question = question;
    this.stop(COMPLETED);
  }

  note(text: string): void {
    this.emit({ type: 'system', data: text });
  }

  /** If it is called twice, the first ending is kept. */
  stop(ending: Ending): void {
    this.#stoppedBy ??= ending;
    this.#announceStop(this.#stoppedBy);
  }
}
