import { sizeOf, type TranscriptItem } from './item.ts';

/** The newest items, up to a limit of weight. An item keeps its index when older ones go. */
export class ItemList {
  first = 0;
  #items: TranscriptItem[] = [];
  #weight = 0;
  readonly #limit: number;

  constructor(limit: number) {
    this.#limit = limit;
  }

  get end(): number {
    return this.first + this.#items.length;
  }

  get last(): TranscriptItem | undefined {
    return this.#items.at(-1);
  }

  at(index: number): TranscriptItem | undefined {
    return this.#items[index - this.first];
  }

  push(item: TranscriptItem): void {
    this.#items.push(item);
    this.#weight += sizeOf(item);
    if (this.#weight > this.#limit) this.#dropOldest();
  }

  replace(index: number, item: TranscriptItem): void {
    const old = this.at(index);
    if (!old) return;
    this.#items[index - this.first] = item;
    this.#weight += sizeOf(item) - sizeOf(old);
  }

  clear(): void {
    this.first = this.end;
    this.#items = [];
    this.#weight = 0;
  }

  /** A quarter goes at once, so that the rest are seldom moved. */
  #dropOldest(): void {
    let dropped = 0;
    for (const item of this.#items) {
      if (this.#weight <= this.#limit * 0.75 || dropped === this.#items.length - 1) break;
      this.#weight -= sizeOf(item);
      dropped++;
    }
    this.#items.splice(0, dropped);
    this.first += dropped;
  }
}
