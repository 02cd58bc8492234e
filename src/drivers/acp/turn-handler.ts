import { resolve } from 'node:path';
import type * as acp from '@agentclientprotocol/sdk';
import { describeError, RefusedError } from '../../events/errors.ts';
import type { WriteRegion } from '../../guard/write-region.ts';
import { questionIn } from '../agent/question-tool.ts';
import { type AgentTurn, failure } from '../agent/turn.ts';
import { type Elicitation, questionOf } from './elicitation.ts';
import { readTextFile, writeTextFile } from './files.ts';
import { notificationSchema, type PermissionRequest } from './messages.ts';
import type { AcpTranslation } from './translation.ts';

export interface TurnHandlerContext {
  turn: AgentTurn;
  workdir: string;
  region: WriteRegion;
  onJunk(line: string): void;
  /** Runs after each batch of the agent's output, before the events of that batch are seen. */
  onBatch(): void;
}

/**
 * Handles what the agent sends in one turn: passes on its updates, answers its requests, and records what was allowed.
 */
export class TurnHandler {
  readonly autoApproved: string[] = [];
  readonly refusedWrites: string[] = [];
  /** Null until the prompt is sent, so the history that a loaded session replays is not taken for new work. */
  prompt: { sessionId: string; translation: AcpTranslation } | null = null;
  readonly #context: TurnHandlerContext;

  constructor(context: TurnHandlerContext) {
    this.#context = context;
  }

  update(params: unknown): void {
    const notification = notificationSchema.safeParse(params).data;
    if (notification && notification.sessionId === this.prompt?.sessionId) {
      this.prompt.translation.update(notification.update);
    }
  }

  junk(line: string): void {
    this.#note(line);
    this.#context.onJunk(line);
  }

  fail(error: unknown): void {
    this.#context.turn.stop(failure(describeError(error)));
  }

  caughtUp(): Promise<void> {
    this.#context.turn.heard();
    this.prompt?.translation.flush();
    this.#context.onBatch();
    return this.#context.turn.events.drained();
  }

  /**
   * Allows only this one call. After "allow always", later calls would not be asked about, and the receipt would miss
   * them.
   */
  answerPermission({ toolCall, options }: PermissionRequest): acp.RequestPermissionResponse {
    if (this.#context.turn.stoppedBy) return { outcome: { outcome: 'cancelled' } };
    const title = this.prompt?.translation.onPermissionRequest(toolCall) ?? toolCall.title ?? toolCall.toolCallId;
    const question = questionIn(toolCall._meta?.toolName, toolCall.rawInput);
    if (question) {
      this.#stopToAsk(question, toolCall.toolCallId);
      return { outcome: { outcome: 'cancelled' } };
    }
    const allow = options.find(({ kind }) => kind === 'allow_once');
    if (allow) this.autoApproved.push(title);
    else {
      this.prompt?.translation.calls.markDenied(toolCall.toolCallId);
      this.#note(`not approved, because the agent offered no way to allow it just once: ${title}`);
    }
    const chosen = allow ?? options.find(({ kind }) => kind === 'reject_once');
    return { outcome: chosen ? { outcome: 'selected', optionId: chosen.optionId } : { outcome: 'cancelled' } };
  }

  /** The user answers in a message of their own, so the form is never filled in. */
  elicit(form: Elicitation): acp.CreateElicitationResponse {
    if (!form._meta) {
      this.#stopToAsk(questionOf(form), form.toolCallId);
      return { action: 'cancel' };
    }
    this.#context.turn.question = questionOf(form);
    // Any answer would reach the model as the user's, and an error does not.
    throw new RefusedError('the user will answer in a message');
  }

  async read({ path, line, limit }: acp.ReadTextFileRequest): Promise<acp.ReadTextFileResponse> {
    return { content: await readTextFile(resolve(this.#context.workdir, path), line, limit) };
  }

  async write({ path, content }: acp.WriteTextFileRequest): Promise<acp.WriteTextFileResponse> {
    const target = this.#context.region.check(resolve(this.#context.workdir, path));
    if (!target.allowed) {
      if (!this.refusedWrites.includes(path)) this.refusedWrites.push(path);
      this.#note(`refused a write: ${target.reason}`);
      throw new RefusedError(target.reason);
    }
    await writeTextFile(target.path, content);
    return {};
  }

  #stopToAsk(question: string, callId: string | undefined): void {
    if (callId !== undefined) this.prompt?.translation.calls.endAsked(callId);
    this.#context.turn.stopToAsk(question);
  }

  #note(text: string): void {
    this.prompt?.translation.flush();
    this.#context.turn.note(text);
  }
}
