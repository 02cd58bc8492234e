import type { Image } from '../../events/attachment.ts';
import {
  type Driver,
  NOT_DELIVERED,
  type SavedConversation,
  type Session,
  type TurnExtras,
  type WriteLog,
} from '../../events/driver.ts';
import { describeError } from '../../events/errors.ts';
import type { LoopEvent, TurnResult } from '../../events/loop-event.ts';
import type { Message } from '../../events/message.ts';
import type { Progress } from '../../events/usage.ts';
import { setDeadline } from '../../process/deadline.ts';
import { awakeMs } from '../../process/suspend.ts';
import type { ExternalProfile } from '../../profiles/agents/external-profile.ts';
import { watchSilence } from './silence.ts';
import { AgentTurn, CANCELLED, type Ending, failure } from './turn.ts';

/**
 * This history is only for people to read, so it is capped. The agent keeps its own, and the journal has everything.
 */
const MAX_HISTORY_MESSAGES = 200;
const MAX_MESSAGE_CHARS = 64 * 1024;

export const NEW_CONTEXT = 'the agent could not take up its earlier conversation, so its context is new';

/** A turn's result, without the fields that `AgentDriver` fills in. */
export type AgentResult = Omit<TurnResult, 'messages' | 'durationMs'>;

export function emptyResult(ending: Ending): AgentResult {
  return { ...ending, answer: '', usage: null, costUsd: null, turnCount: null };
}

/** A question from a tool is also said as text, which is how every view and a later worker come to see it. */
function withQuestion(result: AgentResult, { question, emit }: AgentTurn): AgentResult {
  if (question === null || result.reason !== 'completed') return result;
  emit({ type: 'assistant_chunk', data: question });
  emit({ type: 'assistant', data: { content: question, usage: null } });
  return { ...result, question, answer: result.answer || question };
}

/** What all agents that Chimera did not write have in common: one turn at a time, a time limit, exactly one result. */
export abstract class AgentDriver implements Driver {
  readonly profile: ExternalProfile;
  progress: Progress | null = null;
  session: Session | null = null;
  history: readonly Message[] = [];
  #turns = 0;
  #running: { turn: AgentTurn; finished: Promise<void> } | null = null;

  constructor(profile: ExternalProfile) {
    this.profile = profile;
  }

  /** Whether there was a conversation before the running turn, whose own task is already in the history. */
  get hasEarlierTurns(): boolean {
    return this.history.length > 1 || this.session?.id !== undefined;
  }

  /** Has the agent work until it is done, or `turn` is stopped. */
  protected abstract work(task: string, turn: AgentTurn): Promise<AgentResult>;

  send(task: string, _writes?: WriteLog, extras?: TurnExtras): AsyncIterable<LoopEvent> {
    if (this.#running) {
      const refused = new AgentTurn(this.#turns);
      this.#emitResult(refused, emptyResult(failure(`${this.profile.name} is still in its previous turn`)), 0);
      return refused.events;
    }
    // A consumer that leaves in mid-turn stops the turn, or the agent would go on with nobody watching.
    const turn: AgentTurn = new AgentTurn(++this.#turns, extras, () => {
      turn.stop(CANCELLED);
      return finished;
    });
    const finished = this.#take(task, turn);
    this.#running = { turn, finished };
    return turn.events;
  }

  cancel(): void {
    this.#running?.turn.stop(CANCELLED);
  }

  steer(_text: string, _images?: readonly Image[]): void {
    this.#running?.turn.note(NOT_DELIVERED);
  }

  queueFollowUp(_text: string): void {
    this.#running?.turn.note(NOT_DELIVERED);
  }

  clear(): void {
    this.restore({ history: [], session: null });
  }

  restore({ history, session }: SavedConversation): void {
    this.history = history;
    this.session = session;
  }

  async close(): Promise<void> {
    this.cancel();
    await this.#running?.finished;
  }

  async #take(task: string, turn: AgentTurn): Promise<void> {
    const { name, timeoutS } = this.profile;
    const startedAt = awakeMs();
    this.progress = null;
    this.#remember({ role: 'user', content: task });
    const clearDeadline = setDeadline(timeoutS, () => {
      const hint = `to allow more, set timeout under [external_agents.${name}] in config.toml`;
      turn.stop({ ...failure(`${name} timed out: no answer within ${timeoutS} s`, hint), reason: 'timeout' });
    });
    const endWatch = watchSilence(turn, this.profile);
    const worked = await this.work(task, turn).catch((error) => emptyResult(failure(describeError(error))));
    clearDeadline();
    endWatch();
    const outcome = withQuestion(worked, turn);

    if (outcome.answer) this.#remember({ role: 'assistant', content: outcome.answer });
    this.#running = null;
    this.#emitResult(turn, outcome, awakeMs() - startedAt);
  }

  #remember({ role, content }: Message): void {
    const message = { role, content: content.slice(0, MAX_MESSAGE_CHARS) };
    this.history = [...this.history, message].slice(-MAX_HISTORY_MESSAGES);
  }

  #emitResult(turn: AgentTurn, outcome: AgentResult, durationMs: number): void {
    const { name } = this.profile;
    const facts = { external: name, route_meta: { provider: name, external: true }, ...outcome.facts };
    if (outcome.error !== null) turn.emit({ type: 'error', data: outcome.error });
    turn.emit({
      type: 'result',
      data: { ...outcome, facts, messages: [...this.history], durationMs: Math.round(durationMs) },
    });
    turn.events.end();
  }
}
