import { AGENT_READY, type Session } from '../../events/driver.ts';
import { ChimeraError } from '../../events/errors.ts';
import type { ToolCall } from '../../events/message.ts';
import { describeCall } from '../../events/plain-text.ts';
import type { Progress } from '../../events/usage.ts';
import { newAnswer } from '../agent/answer.ts';
import { parseObject } from '../agent/json-line.ts';
import { LineSplitter } from '../agent/line-splitter.ts';
import { ASKED, questionIn } from '../agent/question-tool.ts';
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
/** How versions that do not mark a denied call word its result. */
const DENIAL = /^(Permission to use .* has been denied|Claude requested permissions to )/s;

export class StreamJsonTranslation implements Translation {
  progress: Progress | null = null;
  session: Session | null = null;
  tools: readonly string[] = [];
  readonly #context: TranslationContext;
  readonly #meter: StreamJsonMeter;
  readonly #lines = new LineSplitter({ line: (line) => this.#line(line), skipped: (note) => this.#note(note) });
  readonly #openCalls = new Map<string, ToolCall>();
  readonly #deniedIds = new Set<string | undefined>();
  readonly #deniedCalls: string[] = [];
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
    const facts = this.#deniedCalls.length > 0 ? { denied_calls: this.#deniedCalls } : {};
    return { ending: this.#ending, answer, usage, costUsd, turnCount, partial: this.#meter.isProvisional, facts };
  }

  #line(text: string): void {
    const object = parseObject(text);
    if (object) this.#context.onLine?.(object);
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
      this.#note(AGENT_READY);
    } else if (line.error_status === UNAUTHORIZED && (line.attempt ?? 0) >= MAX_REJECTIONS) {
      const { loginHint } = this.#context;
      throw new ChimeraError("the provider keeps rejecting the agent's login (HTTP 401)", loginHint ? [loginHint] : []);
    } else if (line.subtype === 'api_retry') {
      this.#note(describeRetry(line));
    } else if (line.subtype === 'permission_denied') {
      this.#deniedIds.add(line.tool_use_id);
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
    if (this.#meter.countBlock(message)) this.progress = this.#meter.progress;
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
    const question = questionIn(call.name, call.arguments);
    if (question) this.#context.onQuestion?.(question);
    this.#context.emit({ type: 'tool_use', data: call });
  }

  #user({ message, parent_tool_use_id: parent, tool_result_meta: denials }: UserLine): void {
    if (parent) return;
    this.#meter.endReply();
    for (const { id } of denials) this.#deniedIds.add(id);
    for (const { tool_use_id: id, content: output, is_error: failed } of message.content) {
      const call = this.#openCalls.get(id) ?? null;
      const denied = failed && (this.#deniedIds.has(id) || DENIAL.test(output));
      const outcome = {
        output,
        error: failed ? output || 'the tool failed' : null,
        success: !failed,
        ...(denied && { denied }),
      };
      this.#context.emit({
        type: 'tool_result',
        data: [call, questionIn(call?.name, call?.arguments) ? ASKED : outcome],
      });
      this.#openCalls.delete(id);
    }
  }

  #result(line: ResultLine): void {
    this.#meter.countResult(line, this.session?.model ?? null);
    this.progress = this.#meter.progress;
    if (this.session && line.total_cost_usd !== undefined) {
      this.session = { ...this.session, costUsd: line.total_cost_usd };
    }
    for (const { tool_name: name, tool_input: input } of line.permission_denials) {
      if (!questionIn(name, input)) this.#deniedCalls.push(describeCall({ id: '', name, arguments: input }));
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

function describeRetry({ error_status: status, error, attempt = 1, max_retries: most }: SystemLine): string {
  const cause = [status ? `HTTP ${status}` : 'no answer', error !== 'unknown' && error].filter(Boolean).join(', ');
  return `the request to the provider failed (${cause}); retry ${attempt}${most ? ` of ${most}` : ''}`;
}

function failedEnding(line: ResultLine, loginHint: string | undefined): Ending {
  // A failed request to the provider has the subtype "success".
  const reason = line.subtype === 'success' ? 'error' : line.subtype;
  const message = line.error || line.errors?.join('\n') || line.result || `the agent stopped with ${reason}`;
  const isLogin = line.api_error_status === UNAUTHORIZED || /not logged in/i.test(message);
  return { ...failure(message, isLogin ? loginHint : undefined), reason };
}
