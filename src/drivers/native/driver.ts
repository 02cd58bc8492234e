import { isDeepStrictEqual } from 'node:util';
import type { Image } from '../../events/attachment.ts';
import type { Driver, SavedConversation, Session, TurnExtras, WriteLog } from '../../events/driver.ts';
import { describeError } from '../../events/errors.ts';
import { type LoopEvent, stamp } from '../../events/loop-event.ts';
import type { Message } from '../../events/message.ts';
import { oneLine } from '../../events/plain-text.ts';
import type { Progress } from '../../events/usage.ts';
import { Conversation } from './conversation/conversation.ts';
import { type LoopMessage, userMessage } from './conversation/message.ts';
import type { EarlyEnding } from './conversation/unfinished-turn.ts';
import type { NativeOptions } from './options.ts';
import { type Inbox, runAgent } from './run-agent.ts';
import { type LoopSettings, resolveSettings } from './settings.ts';
import { note, type Streamed } from './streamed.ts';
import { Turn } from './turn.ts';

/**
 * Chimera's own loop. It advances only as its events are read: `stream_start` comes before each request and
 * `tool_use` before each call, so a `cancel()` made on seeing one prevents it.
 */
export class NativeDriver implements Driver {
  readonly tools: readonly string[];
  progress: Progress | null = null;
  session: Session | null = null;
  readonly #settings: LoopSettings;
  readonly #inbox: Inbox = { steering: [], followUps: [] };
  #conversation = new Conversation();
  #turn: Turn | null = null;
  #turns = 0;

  constructor(options: NativeOptions) {
    this.#settings = resolveSettings(options);
    this.tools = this.#settings.tools;
  }

  get history(): readonly Message[] {
    return this.#conversation.messages;
  }

  send(task: string, writes?: WriteLog, extras: TurnExtras = {}): AsyncIterable<LoopEvent> {
    // The turn exists before its first event is read, so that a cancel in between is not lost.
    const turn = new Turn(this.#settings, writes);
    this.#turn?.cancel();
    this.#turn = turn;
    this.#conversation = this.#conversation.continued();
    this.progress = null;
    return this.#report(turn, this.#take(turn, this.#conversation, userMessage(task, extras.images)), ++this.#turns);
  }

  cancel(): void {
    this.#turn?.cancel();
  }

  steer(text: string, images?: readonly Image[]): void {
    if (text.trim()) this.#inbox.steering.push(userMessage(text, images));
  }

  queueFollowUp(text: string, images?: readonly Image[]): void {
    if (text.trim()) this.#inbox.followUps.push(userMessage(text, images));
  }

  clear(): void {
    this.#conversation = new Conversation();
  }

  restore({ history, session }: SavedConversation): void {
    this.#conversation = new Conversation(history);
    this.session = session;
  }

  async close(): Promise<void> {
    await this.#turn?.end();
  }

  async *#report(turn: Turn, work: Streamed, number: number): AsyncIterable<LoopEvent> {
    try {
      for await (const event of work) {
        turn.observe(event);
        if (!event.type.endsWith('_chunk')) this.#publish(turn);
        yield stamp(event, number);
      }
    } finally {
      // The consumer may have stopped reading in mid-turn.
      await turn.end();
    }
  }

  async *#take(turn: Turn, conversation: Conversation, task: LoopMessage): Streamed {
    const isBlank = !task.content.trim();
    let reason: 'completed' | EarlyEnding;
    let error: string | null = null;
    if (!isBlank) conversation.startTurn(task);
    try {
      await turn.writes.begin();
      if (isBlank) throw new Error('the task is empty');
      reason = yield* runAgent(turn, conversation, task, this.#inbox);
      turn.signal.throwIfAborted();
    } catch (thrown) {
      reason = turn.signal.aborted ? 'cancelled' : 'error';
      if (reason === 'error') error = describeError(thrown);
    }
    await turn.end();
    if (reason !== 'completed' && !isBlank) conversation.endTurnEarly(reason);
    if (error) yield { type: 'error', data: error };
    for (const unread of [...this.#inbox.steering.splice(0), ...this.#inbox.followUps.splice(0)]) {
      yield note(`the turn ended first — message not delivered: ${oneLine(unread.content, 80)}`);
    }
    yield { type: 'result', data: { ...turn.result(reason, error), messages: [...conversation.messages] } };
  }

  #publish({ progress, reportedModel: model }: Turn): void {
    if (!isDeepStrictEqual(progress, this.progress)) this.progress = progress;
    if (model && model !== this.session?.model) this.session = { model, agentVersion: null };
  }
}
