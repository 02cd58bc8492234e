import type { Message } from '../../../events/message.ts';
import { promptTokens } from '../../../events/usage.ts';
import type { Reply } from '../model/reply.ts';
import type { LoopMessage } from './message.ts';
import { isEmpty, repair } from './repair.ts';
import { tokensIn } from './size.ts';
import { type EarlyEnding, endsInMidTurn, unfinishedTurnNotice } from './unfinished-turn.ts';

/** What the model has been told and has said. `messages` is a new array after every change. */
export class Conversation {
  #messages: readonly LoopMessage[];
  /** The provider's count for the latest request, and how many messages that request held. */
  #counted: { tokens: number; messages: number } | null = null;

  constructor(history: readonly Message[] = []) {
    this.#messages = repair(history);
  }

  get messages(): readonly LoopMessage[] {
    return this.#messages;
  }

  /** The size of the next prompt: the provider's last count, and an estimate for what has come since. */
  get tokens(): number {
    const { tokens = 0, messages = 0 } = this.#counted ?? {};
    // Some servers leave the part that they had cached out of their count.
    return Math.max(tokens + tokensIn(this.#messages.slice(messages)), tokensIn(this.#messages));
  }

  add(...messages: LoopMessage[]): void {
    if (messages.length > 0) this.#messages = [...this.#messages, ...messages];
  }

  addReply({ message, usage }: Reply): void {
    if (usage) this.#counted = { tokens: promptTokens(usage), messages: this.#messages.length };
    if (!isEmpty(message)) this.add(message);
  }

  startTurn(task: LoopMessage): void {
    if (endsInMidTurn(this.#messages)) this.endTurnEarly('interrupted');
    this.add(task);
  }

  /** Answers the calls that the turn left open, and tells the model that the turn did not finish. */
  endTurnEarly(ending: EarlyEnding): void {
    this.#messages = [...repair(this.#messages), unfinishedTurnNotice(ending)];
  }

  /** A copy for the next turn, so that a cancelled turn which is still running cannot add to it. */
  continued(): Conversation {
    const next = new Conversation(this.#messages);
    next.#counted = this.#counted;
    return next;
  }

  replace(messages: LoopMessage[]): void {
    this.#messages = messages;
    this.#counted = null;
  }
}
