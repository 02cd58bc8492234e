import { clip } from '../conversation/as-text.ts';

const MAX_CHARS = 30_000;
/** One result may fill about a seventh of the window. */
const CHARS_A_TOKEN_OF_WINDOW = 0.5;
const MAX_KEPT = 8;

/** Clips long tool output, and keeps the latest ones whole for `read_file` to page through. */
export class Outputs {
  readonly maxChars: number;
  readonly #kept = new Map<string, string>();

  constructor(window: number) {
    this.maxChars = Math.min(MAX_CHARS, window * CHARS_A_TOKEN_OF_WINDOW);
  }

  fit(output: string, callId: string): string {
    if (output.length <= this.maxChars) return output;
    const name = `output:${callId}`;
    this.#kept.set(name, output);
    for (const old of [...this.#kept.keys()].slice(0, -MAX_KEPT)) this.#kept.delete(old);
    const lines = output.trimEnd().split('\n').length;
    return `${clip(output, this.maxChars)}\n[read_file with path "${name}" pages through all ${lines} lines]`;
  }

  get(path: string): string | undefined {
    if (/^output:[\w-]+$/.test(path) && !this.#kept.has(path))
      throw new Error('that output is no longer kept; run the call again');
    return this.#kept.get(path);
  }
}
