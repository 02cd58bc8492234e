import type { Session } from '../../events/driver.ts';
import { ChimeraError } from '../../events/errors.ts';
import type { ToolCall } from '../../events/message.ts';
import { describeCall } from '../../events/plain-text.ts';
import type { Progress } from '../../events/usage.ts';
import { newAnswer } from '../agent/answer.ts';
import { parseObject } from '../agent/json-line.ts';
import { LineSplitter } from '../agent/line-splitter.ts';
import { COMPLETED, type Ending, failure } from '../agent/turn.ts';
import { nonZeroUsage, StreamJsonMeter } from './meter.ts';
import {
  type AssistantLine,
  LINE_TYPES,
  lineSchema,
  type ResultLine,
  type SystemLine,
  succeeded,
  type UserLine,
} from './stream-json-lines.ts';
import type { Translation, TranslationContext } from './translation.ts';

/** Claude Code retries a rejected key for three minutes. A login that only needed refreshing works before this. */
const MAX_REJECTIONS = 4;
const UNAUTHORIZED = 401;

export class StreamJsonTranslation implements Translation {
  progress: Progress | null = null;
  session: Session | null = null;
  tools: readonly string[] = [];
  readonly #context: TranslationContext;
  readonly #meter: StreamJsonMeter;
  readonly #lines = new LineSplitter({ line: (line) => this.#line(line), skipped: (note) => this.#note(note) });
  readonly #openCalls = new Map<string, ToolCall>();
  #usageShownFor: string | undefined;
  #lastText = '';
  #textBefore = '';
  #ending: Ending | null = null;

  constructor(context: TranslationContext) {
    this.#context = context;
    this.#meter = new StreamJsonMeter(context.earlierCostUsd);
  }

  feed(text: string): void {
    this.#lines.push(text);
  }

  finish(): ReturnType<Translation['finish']> {
    this.#lines.endLine();
    const { usage = null, costUsd = null, turnCount = null } = this.progress ?? {};
    const answer = newAnswer(this.#lastText).toString();
    return { ending: this.#ending, answer, usage, costUsd, turnCount, partial: this.#meter.isProvisional };
  }

  #line(text: string): void {
    const object = parseObject(text);
    // Kinds of line that say nothing new, such as the deltas of a block that will follow whole.
    if (typeof object?.type === 'string' && !LINE_TYPES.has(object.type)) return;
    const line = object && lineSchema.safeParse(object).data;
    if (!line) this.#note(text);
    else if (line.type === 'assistant') this.#assistant(line);
    else if (line.type === 'user') this.#user(line);
    else if (line.type === 'system') this.#system(line);
    else this.#result(line);
  }

  #system(line: SystemLine): void {
    if (line.subtype === 'init') {
      const agentVersion = line.claude_code_version ?? line.qwen_code_version ?? null;
      const costUsd = this.session?.costUsd ?? this.#context.earlierCostUsd ?? undefined;
      this.session = { id: line.session_id, model: line.model ?? null, agentVersion, costUsd };
      this.tools = line.tools ?? [];
      this.#note('external agent ready');
    } else if (line.error_status === UNAUTHORIZED && (line.attempt ?? 0) >= MAX_REJECTIONS) {
      const { loginHint } = this.#context;
      throw new ChimeraError("the provider keeps rejecting the agent's login (HTTP 401)", loginHint ? [loginHint] : []);
    }
  }

  #assistant({ message, parent_tool_use_id: parent, error }: AssistantLine): void {
    const { emit } = this.#context;
    if (parent || message.model === '<synthetic>') {
      // Neither is the model speaking to the user. The text of an error comes again in the result line.
      for (const block of message.content) {
        if (block.type === 'tool_use') this.#note(`subagent: ${describeCall({ ...block, arguments: block.input })}`);
        else if (block.type === 'text' && !parent && !error) this.#note(block.text);
      }
      return;
    }
    this.#ending = null;
    this.#meter.countBlock(message);
    this.progress = this.#meter.progress;
    for (const block of message.content) {
      if (block.type === 'text') this.#text(block.text, message);
      else if (block.type === 'thinking') emit({ type: 'thinking_chunk', data: block.thinking });
      else this.#call({ id: block.id, name: block.name, arguments: block.input });
    }
  }

  #text(content: string, { id, usage }: AssistantLine['message']): void {
    const isRepeat = id !== undefined && id === this.#usageShownFor;
    this.#usageShownFor = id;
    if (/\S/.test(content)) [this.#textBefore, this.#lastText] = [this.#lastText, content];
    this.#context.emit({ type: 'assistant_chunk', data: content });
    this.#context.emit({ type: 'assistant', data: { content, usage: isRepeat ? null : nonZeroUsage(usage) } });
  }

  #call(call: ToolCall): void {
    this.#openCalls.set(call.id, call);
    this.#context.emit({ type: 'tool_use', data: call });
  }

  #user({ message, parent_tool_use_id: parent }: UserLine): void {
    if (parent) return;
    this.#meter.endReply();
    for (const { tool_use_id: id, content: output, is_error: failed } of message.content) {
      const outcome = { output, error: failed ? output || 'the tool failed' : null, success: !failed };
      this.#context.emit({ type: 'tool_result', data: [this.#openCalls.get(id) ?? null, outcome] });
      this.#openCalls.delete(id);
    }
  }

  #result(line: ResultLine): void {
    this.#meter.countResult(line, this.session?.model ?? null);
    this.progress = this.#meter.progress;
    if (this.session && line.total_cost_usd !== undefined) {
      this.session = { ...this.session, costUsd: line.total_cost_usd };
    }
    if (succeeded(line)) {
      this.#lastText ||= line.result ?? '';
      this.#ending = COMPLETED;
      return;
    }
    // Qwen Code prints its error as the model's text first.
    if (line.error && this.#lastText.includes(line.error)) this.#lastText = this.#textBefore;
    this.#ending = failedEnding(line, this.#context.loginHint);
  }

  #note(text: string): void {
    this.#context.emit({ type: 'system', data: text });
  }
}

function failedEnding(line: ResultLine, loginHint: string | undefined): Ending {
  // A failed request to the provider has the subtype "success".
  const reason = line.subtype === 'success' ? 'error' : line.subtype;
  const message = line.error || line.errors?.join('\n') || line.result || `the agent stopped with ${reason}`;
  const isLogin = line.api_error_status === UNAUTHORIZED || /not logged in/i.test(message);
  return { ...failure(message, isLogin ? loginHint : undefined), reason };
}
