import type { LoopEventBody } from '../../events/loop-event.ts';
import { addUsage, type Progress, type Usage } from '../../events/usage.ts';
import type { ClippedText } from '../../process/clipped-text.ts';
import { newAnswer } from '../agent/answer.ts';
import { costSince } from '../agent/spending.ts';
import {
  type ChunkUpdate,
  optionFor,
  type PromptResponse,
  type ToolCallUpdate,
  type Update,
  type UsageUpdate,
} from './messages.ts';
import { ToolCalls } from './tool-calls.ts';

export interface AcpContext {
  emit(event: LoopEventBody): void;
  /** Patches name their files from here. */
  root: string;
  /** The conversation's cost before this turn. */
  earlierCostUsd: number;
}

/** Turns the `session/update`s of one prompt into events. It knows nothing of the process or the connection. */
export class AcpTranslation {
  progress: Progress | null = null;
  /** The conversation's cost, if the agent has reported it in this turn. */
  totalCostUsd: number | undefined;
  model: string | undefined;
  answer = '';
  readonly calls: ToolCalls;
  readonly #context: AcpContext;
  /** The text that the model is writing now. */
  #text: { messageId: string | undefined; written: ClippedText } | null = null;
  #unsent: { type: 'assistant_chunk' | 'thinking_chunk'; data: string } | null = null;

  constructor(context: AcpContext) {
    this.#context = context;
    this.calls = new ToolCalls((event) => {
      if (event.type === 'tool_use') this.#endText();
      this.flush();
      context.emit(event);
    }, context.root);
  }

  update(update: Update): void {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
      case 'agent_thought_chunk':
        this.#chunk(update);
        break;
      case 'tool_call':
      case 'tool_call_update':
        this.calls.update(update, update.sessionUpdate === 'tool_call');
        break;
      case 'config_option_update':
        this.model = optionFor('model', update.configOptions)?.currentValue ?? this.model;
        break;
      case 'usage_update':
        this.#usageUpdate(update);
    }
  }

  /** A request for permission may be the first mention of a call. Returns the call's title. */
  onPermissionRequest(call: ToolCallUpdate): string {
    this.calls.update(call, false);
    return this.calls.titleOf(call);
  }

  /** Emits the chunks that have arrived since the last call, as one event. */
  flush(): void {
    if (this.#unsent) this.#context.emit(this.#unsent);
    this.#unsent = null;
  }

  finish(reply: PromptResponse | null): void {
    this.#endText();
    this.flush();
    if (reply?.usage) this.#report({ usage: reply.usage });
  }

  #chunk({ sessionUpdate, content: { text }, messageId, _meta }: ChunkUpdate): void {
    if (_meta?.usage) this.#addUsage(_meta.usage);
    if (text === '') return;
    const type = sessionUpdate === 'agent_thought_chunk' ? 'thinking_chunk' : 'assistant_chunk';
    if (type === 'assistant_chunk') {
      if (messageId !== this.#text?.messageId) this.#endText();
      this.#text ??= { messageId, written: newAnswer() };
      this.#text.written.add(text);
    }
    if (this.#unsent?.type !== type) this.flush();
    this.#unsent = { type, data: (this.#unsent?.data ?? '') + text };
  }

  #endText(): void {
    if (!this.#text) return;
    const content = this.#text.written.toString();
    this.#text = null;
    if (/\S/.test(content)) this.answer = content;
    this.flush();
    this.#context.emit({ type: 'assistant', data: { content, usage: null } });
  }

  #usageUpdate({ used, size, cost, _meta }: UsageUpdate): void {
    this.model = _meta?.['_claude/model'] ?? this.model;
    this.#report({ contextTokens: used, contextWindow: size });
    if (!cost) return;
    this.totalCostUsd = cost.amount;
    this.#report({ costUsd: costSince(this.#context.earlierCostUsd, cost.amount) });
  }

  #addUsage(more: Usage): void {
    this.#report({ usage: addUsage(this.progress?.usage ?? null, more) });
  }

  /** The protocol does not mark the model's replies, so steps are never known. */
  #report(change: Partial<Progress>): void {
    this.progress = { usage: null, costUsd: null, turnCount: null, ...this.progress, ...change };
  }
}
