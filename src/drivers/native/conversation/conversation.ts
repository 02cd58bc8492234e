import type { Message } from '../../../events/message.ts';
import { promptTokens } from '../model/catalog.ts';
import type { Reply } from '../model/reply.ts';
import type { Entry } from './entry.ts';
import { isEmpty, repair } from './repair.ts';
import { tokensIn } from './size.ts';
import { type EarlyEnding, endsInMidTurn, unfinishedTurnNotice } from './unfinished-turn.ts';

/** What the model has been told and has said. `entries` is a new array after every change. */
export class Conversation {
  #entries: readonly Entry[];
  /** The provider's count for the latest request, and how many entries that request held. */
  #counted: { tokens: number; entries: number } | null = null;

  constructor(history: readonly Message[] = []) {
    this.#entries = repair(history);
  }

  get entries(): readonly Entry[] {
    return this.#entries;
  }

  /** The size of the next prompt: the provider's last count, and an estimate for what has come since. */
  get tokens(): number {
    const { tokens = 0, entries = 0 } = this.#counted ?? {};
    // Some servers leave the part that they had cached out of their count.
    return Math.max(tokens + tokensIn(this.#entries.slice(entries)), tokensIn(this.#entries));
  }

  add(...entries: Entry[]): void {
    if (entries.length > 0) this.#entries = [...this.#entries, ...entries];
  }

  addReply({ entry, usage }: Reply): void {
    if (usage) this.#counted = { tokens: promptTokens(usage), entries: this.#entries.length };
    if (!isEmpty(entry)) this.add(entry);
  }

  startTurn(task: Entry): void {
    if (endsInMidTurn(this.#entries)) this.endTurnEarly('interrupted');
    this.add(task);
  }

  /** Answers the calls that the turn left open, and tells the model that the turn did not finish. */
  endTurnEarly(ending: EarlyEnding): void {
    this.#entries = [...repair(this.#entries), unfinishedTurnNotice(ending)];
  }

  /** A copy for the next turn, which a turn that is still winding down cannot write to. */
  continued(): Conversation {
    const next = new Conversation(this.#entries);
    next.#counted = this.#counted;
    return next;
  }

  replace(entries: Entry[]): void {
    this.#entries = entries;
    this.#counted = null;
  }
}
