interface Entry<Value> {
  value: Promise<Value>;
  weight: number;
  madeAt: number;
}

export interface RecentLimits<Value> {
  maxWeight: number;
  /** By default each value weighs 1. */
  weigh?(value: Value): number;
  maxAgeMs?: number;
}

/** Remembers the answers that were last asked for, up to a total weight. A failure is not remembered. */
export class Recent<Value> {
  readonly #limits: RecentLimits<Value>;
  /** The one that was asked for last comes last. */
  readonly #entries = new Map<string, Entry<Value>>();

  constructor(limits: RecentLimits<Value>) {
    this.#limits = limits;
  }

  get(key: string, work: () => Promise<Value>): Promise<Value> {
    const known = this.#entries.get(key);
    const isFresh = known && Date.now() - known.madeAt < (this.#limits.maxAgeMs ?? Infinity);
    const entry = isFresh ? known : this.#start(key, work);
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    return entry.value;
  }

  #start(key: string, work: () => Promise<Value>): Entry<Value> {
    const entry = { value: work(), weight: 0, madeAt: Date.now() };
    entry.value.then(
      (value) => {
        entry.weight = this.#limits.weigh?.(value) ?? 1;
        this.#dropOldest();
      },
      () => this.#entries.delete(key),
    );
    return entry;
  }

  /** The newest stays, whatever it weighs. */
  #dropOldest(): void {
    let total = 0;
    for (const [key, { weight }] of [...this.#entries].reverse()) {
      if (total > 0 && total + weight > this.#limits.maxWeight) this.#entries.delete(key);
      total += weight;
    }
  }
}
