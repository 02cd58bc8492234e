import type { LaneEvent } from '../../events/lane-event.ts';
import type { Masker } from '../../process/masker.ts';

const WAIT_MS = 2000;

type Chunk = Extract<LaneEvent, { type: 'assistant_chunk' | 'thinking_chunk' }>;

const isChunk = (event: LaneEvent): event is Chunk =>
  event.type === 'assistant_chunk' || event.type === 'thinking_chunk';

/**
 * Half a secret cannot be masked. When a piece of a lane's streamed text ends in the start of one, that end waits a
 * moment for the next piece.
 */
export class SplitSecretBuffer {
  readonly #masker: Masker;
  readonly #passOn: (event: LaneEvent) => void;
  #held: Chunk | null = null;
  #timer: NodeJS.Timeout | undefined;

  constructor(masker: Masker, passOn: (event: LaneEvent) => void) {
    this.#masker = masker;
    this.#passOn = passOn;
  }

  add(event: LaneEvent): void {
    if (event.type !== this.#held?.type && event.type !== 'progress') this.#release();
    if (!isChunk(event)) return void this.#passOn(event);
    const text = (this.#take()?.data ?? '') + event.data;
    const end = this.#masker.startOfOpenSecret(text);
    if (end > 0)
      this.#passOn(text === event.data && end === text.length ? event : { ...event, data: text.slice(0, end) });
    if (end === text.length) return;
    this.#held = { ...event, data: text.slice(end) };
    this.#timer = setTimeout(() => this.#release(), WAIT_MS);
  }

  #release(): void {
    const held = this.#take();
    if (held) this.#passOn(held);
  }

  #take(): Chunk | null {
    const held = this.#held;
    clearTimeout(this.#timer);
    this.#held = null;
    return held;
  }
}
