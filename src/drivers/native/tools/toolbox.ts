import type { JSONSchema7, LanguageModelV3FunctionTool } from '@ai-sdk/provider';
import * as z from 'zod';
import { describeError, RefusedError } from '../../../events/errors.ts';
import type { ToolOutcome } from '../../../events/loop-event.ts';
import type { ToolCall } from '../../../events/message.ts';
import { describeCall } from '../../../events/plain-text.ts';
import type { ToolName } from '../../../profiles/models/presets.ts';
import { type LoopMessage, toolResultMessage } from '../conversation/message.ts';
import type { Guards } from '../guards.ts';
import { UNREADABLE_ARGUMENTS } from '../model/reply.ts';
import type { Streamed } from '../streamed.ts';
import type { Turn } from '../turn.ts';
import { Outputs } from './outputs.ts';
import { TOOLS } from './registry.ts';
import { type Arguments, failure, type Tool, type ToolContext } from './tool.ts';

const MAX_AT_ONCE = 8;
const MAX_SUBJECT_CHARS = 300;

/** The tools that one agent is offered. Whatever goes wrong with a call is told to the model, never thrown. */
export class Toolbox {
  readonly definitions: LanguageModelV3FunctionTool[];
  mayHaveChangedFiles = false;
  readonly #names: readonly ToolName[];
  readonly #context: ToolContext;

  constructor(names: readonly ToolName[], { settings, signal, writes }: Turn, guards: Guards, window: number) {
    this.definitions = names.map(define);
    this.#names = names;
    this.#context = { settings, signal, guards, writes, outputs: new Outputs(window) };
  }

  /** Runs a reply's calls in order, neighbouring reads together. Each result is kept before it is reported. */
  async *run(calls: readonly ToolCall[], keep: (result: LoopMessage) => void): Streamed {
    for (const batch of this.#batches(calls)) {
      const running: [ToolCall, Promise<ToolOutcome>][] = [];
      for (const call of batch) {
        if (this.#context.signal.aborted) break;
        yield { type: 'tool_use', data: call };
        running.push([call, this.#attempt(call)]);
      }
      for (const [call, attempt] of running) {
        const whole = await attempt;
        const outcome = { ...whole, output: this.#context.outputs.fit(whole.output, call.id) };
        const text = [outcome.error && `Error: ${outcome.error}`, outcome.output].filter(Boolean).join('\n');
        keep(toolResultMessage(call.id, text, !outcome.success));
        yield { type: 'tool_result', data: [call, outcome] };
      }
      this.#context.signal.throwIfAborted();
    }
  }

  #batches(calls: readonly ToolCall[]): ToolCall[][] {
    const reads = (call: ToolCall): boolean => this.#names.some((name) => name === call.name && TOOLS[name].readOnly);
    const batches: ToolCall[][] = [];
    for (const call of calls) {
      const last = batches.at(-1);
      if (last && last.length < MAX_AT_ONCE && [...last, call].every(reads)) last.push(call);
      else batches.push([call]);
    }
    return batches;
  }

  async #attempt(call: ToolCall): Promise<ToolOutcome> {
    if (this.#context.signal.aborted) return failure('not run: the turn was stopped');
    const name = this.#names.find((offered) => offered === call.name);
    if (!name) return failure(`there is no tool "${call.name}" in this turn; the tools are: ${this.#names.join(', ')}`);
    const tool = TOOLS[name];
    try {
      const input = parseInput(tool.input, call.arguments);
      this.#context.guards.assertAllowed(name);
      this.mayHaveChangedFiles ||= !tool.readOnly;
      const result = await tool.run(input, this.#context);
      this.#context.guards.recordTaint(name, describeCall({ ...call, name: '', arguments: input }, MAX_SUBJECT_CHARS));
      return typeof result === 'string' ? { output: result, error: null, success: true } : result;
    } catch (error) {
      return { ...failure(describeError(error)), ...(error instanceof RefusedError && { denied: true }) };
    }
  }
}

function parseInput(schema: Tool['input'], given: Arguments): Arguments {
  if (UNREADABLE_ARGUMENTS in given) throw new Error('the arguments are not a JSON object');
  // Some models fill every optional argument with null.
  const parsed = schema.safeParse(Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null)));
  if (parsed.success) return parsed.data;
  throw new Error(parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; '));
}

function define(name: ToolName): LanguageModelV3FunctionTool {
  const { description, input } = TOOLS[name];
  const { $schema: _dialect, ...inputSchema } = z.toJSONSchema(input, {
    io: 'input',
    // Bounds only lengthen every request: a value outside them comes back as an error.
    override: ({ jsonSchema }) => {
      for (const bound of ['minimum', 'maximum', 'exclusiveMinimum', 'minLength']) delete jsonSchema[bound];
    },
  });
  return { type: 'function', name, description, inputSchema: inputSchema as JSONSchema7 };
}
