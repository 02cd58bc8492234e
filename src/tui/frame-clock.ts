/** A little under the pace at which agents' pipes are read, so that a frame follows each batch at once. */
const FRAME_MS = 38;
/** While text streams, the figures around it are brought up to date this often. */
const FIGURES_MS = 330;

/** Decides when to paint. A timer runs only while a frame is waiting to be painted. */
export class FrameClock {
  readonly #paint: (textOnly: boolean) => void;
  #timer: NodeJS.Timeout | undefined;
  #immediate: NodeJS.Immediate | undefined;
  #paintedAt = -Infinity;
  #wholeAt = -Infinity;

  constructor(paint: (textOnly: boolean) => void) {
    this.#paint = paint;
  }

  /** For the user's own actions, which never wait for a frame. */
  now(): void {
    this.#wholeAt = -Infinity;
    this.#run();
  }

  /** Paints with the next frame. `text` says that nothing but lane text has changed. */
  soon(changed: 'text' | 'anything' = 'anything'): void {
    if (changed !== 'text') this.#wholeAt = -Infinity;
    if (this.#timer || this.#immediate) return;
    const wait = this.#paintedAt + FRAME_MS - performance.now();
    // An immediate lets the other lanes' pipes be read first.
    if (wait <= 0) this.#immediate = setImmediate(this.#run);
    else this.#timer = setTimeout(this.#run, wait);
  }

  readonly #run = (): void => {
    clearTimeout(this.#timer);
    clearImmediate(this.#immediate);
    this.#timer = this.#immediate = undefined;
    this.#paintedAt = performance.now();
    const textOnly = this.#paintedAt - this.#wholeAt < FIGURES_MS;
    if (!textOnly) this.#wholeAt = this.#paintedAt;
    this.#paint(textOnly);
  };
}
