import type { JSONSchema7, LanguageModelV3FunctionTool } from '@ai-sdk/provider';
import * as z from 'zod';
import { describeError } from '../../../events/errors.ts';
import type { ToolOutcome } from '../../../events/loop-event.ts';
import type { ToolCall } from '../../../events/message.ts';
import { describeCall } from '../../../events/plain-text.ts';
import type { ToolName } from '../../../profiles/models/presets.ts';
import { type Entry, resultEntry } from '../conversation/entry.ts';
import type { Guards } from '../guards.ts';
import { UNREADABLE_ARGUMENTS } from '../model/reply.ts';
import type { Turn } from '../turn.ts';
import type { Work } from '../work.ts';
import { Outputs } from './outputs.ts';
import { TOOLS } from './registry.ts';
import { type Arguments, failure, type Tool, type Workplace } from './tool.ts';

const MAX_AT_ONCE = 8;
const MAX_SUBJECT_CHARS = 300;

/** The tools that one agent is offered. Whatever goes wrong with a call is told to the model, never thrown. */
export class Toolbox {
  readonly definitions: LanguageModelV3FunctionTool[];
  mayHaveChangedFiles = false;
  readonly #names: readonly ToolName[];
  readonly #place: Workplace;

  constructor(names: readonly ToolName[], { settings, signal, writes }: Turn, guards: Guards, window: number) {
    this.definitions = names.map(define);
    this.#names = names;
    this.#place = { settings, signal, guards, writes, outputs: new Outputs(window) };
  }

  /** Runs a reply's calls in order, neighbouring reads together. Each result is kept before it is reported. */
  async *run(calls: readonly ToolCall[], keep: (result: Entry) => void): Work {
    for (const batch of this.#batches(calls)) {
      const running: [ToolCall, Promise<ToolOutcome>][] = [];
      for (const call of batch) {
        if (this.#place.signal.aborted) break;
        yield { type: 'tool_use', data: call };
        running.push([call, this.#attempt(call)]);
      }
      for (const [call, attempt] of running) {
        const whole = await attempt;
        const outcome = { ...whole, output: this.#place.outputs.fit(whole.output, call.id) };
        const text = [outcome.error && `Error: ${outcome.error}`, outcome.output].filter(Boolean).join('\n');
        keep(resultEntry(call.id, text, !outcome.success));
        yield { type: 'tool_result', data: [call, outcome] };
      }
      this.#place.signal.throwIfAborted();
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
    if (this.#place.signal.aborted) return failure('not run: the turn was stopped');
    const name = this.#names.find((offered) => offered === call.name);
    if (!name) return failure(`there is no tool "${call.name}" in this turn; the tools are: ${this.#names.join(', ')}`);
    const tool = TOOLS[name];
    try {
      const input = parseInput(tool.input, call.arguments);
      this.#place.guards.admit(name);
      this.mayHaveChangedFiles ||= !tool.readOnly;
      const result = await tool.run(input, this.#place);
      this.#place.guards.witness(name, describeCall({ ...call, name: '', arguments: input }, MAX_SUBJECT_CHARS));
      return typeof result === 'string' ? { output: result, error: null, success: true } : result;
    } catch (error) {
      return failure(describeError(error));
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
