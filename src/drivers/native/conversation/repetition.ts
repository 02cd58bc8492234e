import { createHash } from 'node:crypto';
import type { LoopMessage } from './message.ts';

/** The longest cycle of steps that is looked for. */
const MAX_PERIOD = 4;
/** Test runners print how long they took, which would make every run look new. */
const DURATION = /\b\d{1,9}(\.\d{1,9})? ?m?s\b|duration_ms:? [\d.]+/g;

/** Watches for a model that makes the same calls over and over and gets the same results. */
export class Repetition {
  readonly #steps: string[] = [];

  /** Adds a step, and says how many times in a row the cycle that it ends has now been gone through. */
  add(reply: LoopMessage, results: readonly LoopMessage[]): number {
    const calls = reply.tool_calls?.map((call) => [call.name, call.arguments]) ?? reply.content;
    const outputs = results.map(({ content }) => content.replace(DURATION, ''));
    this.#steps.push(
      createHash('sha256')
        .update(JSON.stringify([calls, outputs]))
        .digest('base64'),
    );
    return Math.max(...Array.from({ length: MAX_PERIOD }, (_, index) => this.#rounds(index + 1)));
  }

  #rounds(period: number): number {
    const steps = this.#steps;
    let length = period;
    while (length < steps.length && steps.at(-length - 1) === steps.at(period - length - 1)) length++;
    return Math.floor(length / period);
  }
}
