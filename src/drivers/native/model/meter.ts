import { addUsage, type TurnUse, type Usage } from '../../../events/usage.ts';

/** Counts every request of a turn, whichever model answered it and whatever it was for. */
export class Meter {
  #usage: Usage | null = null;
  #costUsd: number | null = null;
  #partial = false;
  #unpriced = false;
  #answeringMs = 0;

  /** Null `usage` is a request whose cost is unknown: the reply was cut short, or the provider reported no usage. */
  record(usage: Usage | null, costUsd: number | null, durationMs: number): void {
    if (!usage) {
      this.#partial = true;
      return;
    }
    this.#usage = addUsage(this.#usage, usage);
    this.#answeringMs += durationMs;
    if (costUsd === null) this.#unpriced = true;
    else this.#costUsd = (this.#costUsd ?? 0) + costUsd;
  }

  get use(): Omit<TurnUse, 'turnCount'> {
    const partial = this.#partial || (this.#unpriced && this.#costUsd !== null);
    return { usage: this.#usage, costUsd: this.#costUsd, ...(partial && { partial }) };
  }

  /** Output tokens over the time spent waiting for them. */
  get tokensPerSecond(): number | null {
    return this.#usage && Math.round((this.#usage.output_tokens / this.#answeringMs) * 10_000) / 10;
  }
}
