export interface PooledAgent {
  close(): Promise<void>;
  /** Resolves when its process has ended, for whatever reason. */
  readonly closed: Promise<unknown>;
}

export interface WaitOptions {
  /** The wait is cancelled when this resolves. */
  until: Promise<unknown>;
  /** Runs once, if every live agent is in a turn. */
  onFull(): void;
}

/** Limits how many agents are live, and for how long an idle one stays. Each costs hundreds of megabytes. */
export class Pool {
  readonly #size: number;
  readonly #idleMs: number;
  readonly #live = new Set<PooledAgent>();
  /** The one that has been idle for longest comes first. */
  readonly #idle = new Map<PooledAgent, NodeJS.Timeout>();
  #waiting: (() => void)[] = [];

  constructor(size: number, idleMs: number) {
    this.#size = size;
    this.#idleMs = idleMs;
  }

  /** Calls `start` once there is room. Returns null if the wait was given up. */
  async admit<New extends PooledAgent>(start: () => New, { until, onFull }: WaitOptions): Promise<New | null> {
    const gaveUp = until.then(() => true);
    let hasWaited = false;
    while (this.#live.size >= this.#size) {
      const [oldest] = this.#idle.keys();
      if (!oldest && !hasWaited) onFull();
      hasWaited = true;
      const change = oldest ? this.#evict(oldest) : new Promise<void>((wake) => this.#waiting.push(wake));
      if (await Promise.race([gaveUp, change])) return null;
    }
    const agent = start();
    this.#live.add(agent);
    void agent.closed.then(() => this.#remove(agent));
    return agent;
  }

  markBusy(agent: PooledAgent): void {
    clearTimeout(this.#idle.get(agent));
    this.#idle.delete(agent);
  }

  markIdle(agent: PooledAgent): void {
    if (!this.#live.has(agent)) return;
    this.#idle.set(agent, setTimeout(() => this.#evict(agent), this.#idleMs).unref());
    this.#wakeAll();
  }

  async #evict(agent: PooledAgent): Promise<void> {
    this.markBusy(agent);
    await agent.close();
    this.#remove(agent);
  }

  #remove(agent: PooledAgent): void {
    this.markBusy(agent);
    this.#live.delete(agent);
    this.#wakeAll();
  }

  #wakeAll(): void {
    for (const wake of this.#waiting.splice(0)) wake();
  }
}
