import { type Input, InputDecoder } from './input.ts';

/** How long to wait for the rest of a sequence before ESC counts as the Escape key. */
const ESCAPE_MS = 40;

/** The input side of the terminal. */
export class Keyboard {
  readonly #stdin: NodeJS.ReadStream;
  readonly #onInput: (inputs: Input[]) => void;
  readonly #decoder = new InputDecoder();
  #escapeTimer: NodeJS.Timeout | undefined;

  constructor(stdin: NodeJS.ReadStream, onInput: (inputs: Input[]) => void) {
    this.#stdin = stdin;
    this.#onInput = onInput;
  }

  open(): void {
    this.#stdin.setRawMode(true).setEncoding('utf8').on('data', this.#read).resume();
  }

  close(): void {
    clearTimeout(this.#escapeTimer);
    this.#escapeTimer = undefined;
    this.#stdin.off('data', this.#read).pause().setRawMode(false);
  }

  readonly #read = (chunk: string): void => {
    clearTimeout(this.#escapeTimer);
    this.#onInput(this.#decoder.decode(chunk));
    if (this.#decoder.undecided) this.#escapeTimer = setTimeout(this.#flushIfQuiet, ESCAPE_MS);
  };

  /** On a busy machine the timer can fire while the rest is waiting to be read, so stdin gets its turn first. */
  readonly #flushIfQuiet = (): void => {
    const timer = this.#escapeTimer;
    setImmediate(() => {
      if (timer === this.#escapeTimer) this.#onInput(this.#decoder.flush());
    });
  };
}
