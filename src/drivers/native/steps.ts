import type { Reply } from './model/reply.ts';

type Step = Pick<Reply, 'usage' | 'model'>;

/** Counts an agent's replies against its limit. */
export class Steps {
  readonly limit: number;
  readonly taken: Step[] = [];

  constructor(limit: number) {
    this.limit = limit;
  }

  get exhausted(): boolean {
    return this.taken.length >= this.limit;
  }

  count({ usage, model }: Step): void {
    this.taken.push({ usage, model });
  }
}
