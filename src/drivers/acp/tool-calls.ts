import { relative, resolve } from 'node:path';
import { FILE_HEADERS_ONLY, formatPatch, type StructuredPatchHunk, structuredPatch } from 'diff';
import type { FilePatch, LoopEventBody, ToolOutcome } from '../../events/loop-event.ts';
import type { ToolCall } from '../../events/message.ts';
import type { ClippedText } from '../../process/clipped-text.ts';
import { newAnswer } from '../agent/answer.ts';
import { ASKED } from '../agent/question-tool.ts';
import type { DiffBlock, ToolCallUpdate } from './messages.ts';

/** The time that a diff takes grows with the square of this. Past it, the patch replaces the whole text. */
const MAX_EDITS = 1000;

/** How Claude Code, Gemini CLI, Qwen Code and opencode begin the result of a call that a rule forbids. */
const DENIAL =
  /^(Permission denied: |Permission to use |Tool execution .*denied by policy|.* is denied by permission rules|The user has specified a rule which prevents)/;

/** What is known of a call. Each update gives only the fields that have changed. */
interface OpenCall {
  id: string;
  kind: string;
  title: string;
  output: string;
  printed: ClippedText;
  diffs: DiffBlock[];
  announced: ToolCall | null;
  exitCode?: number;
  denied?: boolean;
}

function newCall(id: string): OpenCall {
  return { id, kind: 'other', title: id, output: '', printed: newAnswer(), diffs: [], announced: null };
}

/** Some agents open a call before the model has written its arguments, under a title such as "Preparing file…". */
function isPlaceholder({ status = 'pending', rawInput }: ToolCallUpdate): boolean {
  return status === 'pending' && rawInput !== undefined && Object.keys(rawInput).every((key) => key === 'cwd');
}

/** Turns the many updates of each tool call into one `tool_use` and one `tool_result`. */
export class ToolCalls {
  readonly #emit: (event: LoopEventBody) => void;
  readonly #root: string;
  readonly #open = new Map<string, OpenCall>();
  readonly #finished = new Set<string>();

  constructor(emit: (event: LoopEventBody) => void, root: string) {
    this.#emit = emit;
    this.#root = root;
  }

  /** `isNew` is for a `tool_call`, which may use the id of a finished call again. */
  update(update: ToolCallUpdate, isNew: boolean): void {
    if (isNew) this.#finished.delete(update.toolCallId);
    if (this.#finished.has(update.toolCallId)) return;
    const open = this.#merge(update);
    if (isPlaceholder(update)) return;

    this.#announce(open);
    if (update.status !== 'completed' && update.status !== 'failed') return;
    this.#end(open, this.#outcome(open, update.status === 'completed' && !open.exitCode));
  }

  markDenied(id: string): void {
    const open = this.#open.get(id);
    if (open) open.denied = true;
  }

  /** Ends a call of a question tool, which the agent would report as failed. */
  endAsked(id: string): void {
    const open = this.#open.get(id);
    if (open) this.#end(open, ASKED);
  }

  get isEmpty(): boolean {
    return this.#open.size + this.#finished.size === 0;
  }

  /** Whether the agent has begun a command and not reported its end. */
  get hasOpenCommand(): boolean {
    return [...this.#open.values()].some(({ kind, announced }) => announced && kind === 'execute');
  }

  titleOf({ toolCallId, title }: ToolCallUpdate): string {
    return title ?? this.#open.get(toolCallId)?.title ?? toolCallId;
  }

  #merge(update: ToolCallUpdate): OpenCall {
    const { toolCallId: id, content = [] } = update;
    const open = this.#open.get(id) ?? newCall(id);
    this.#open.set(id, open);
    const diffs = content.filter((block) => block.type === 'diff');
    const texts = content.flatMap((block) => (block.type === 'content' ? [block.content.text] : []));
    open.kind = update.kind ?? open.kind;
    open.title = update.title ?? open.title;
    if (texts.length > 0) open.output = texts.join('\n');
    if (typeof update.rawOutput === 'string') open.output = update.rawOutput;
    else open.exitCode ??= update.rawOutput?.metadata.exit;
    open.denied ||= update._meta?.claudeCode?.nonExecutionKind === 'permission-rule';
    open.printed.add(update._meta?.terminal_output_delta?.data ?? '');
    if (diffs.length > 0) open.diffs = diffs;
    return open;
  }

  #end(open: OpenCall, outcome: ToolOutcome): void {
    const call = this.#announce(open);
    this.#open.delete(open.id);
    this.#finished.add(open.id);
    this.#emit({ type: 'tool_result', data: [call, outcome] });
  }

  #announce(open: OpenCall): ToolCall {
    if (open.announced) return open.announced;
    open.announced = { id: open.id, name: `${open.kind}: ${open.title}`, arguments: {} };
    this.#emit({ type: 'tool_use', data: open.announced });
    return open.announced;
  }

  #outcome({ output: said, printed, diffs, denied }: OpenCall, success: boolean): ToolOutcome {
    const output = said || printed.toString();
    if (!success)
      return {
        output,
        error: output || 'the tool failed',
        success,
        ...((denied || DENIAL.test(output)) && { denied: true }),
      };
    const patches = diffs.map((diff) => toPatch(diff, this.#root));
    return { output, error: null, success, ...(patches.length > 0 && { patches }) };
  }
}

/** A diff block as a unified patch, with its path from `root`. */
export function toPatch({ path: given, oldText, newText }: DiffBlock, root: string): FilePatch {
  const path = relative(root, resolve(root, given));
  const oldFileName = oldText === undefined ? '/dev/null' : `a/${path}`;
  const newFileName = `b/${path}`;
  const before = oldText ?? '';
  const shortest = structuredPatch('', '', before, newText, '', '', { context: 3, maxEditLength: MAX_EDITS });
  const hunks = shortest?.hunks ?? [replacement(before, newText)];
  const patch = { oldFileName, newFileName, oldHeader: undefined, newHeader: undefined, hunks };
  return { path, patch: formatPatch(patch, FILE_HEADERS_ONLY) };
}

function replacement(before: string, after: string): StructuredPatchHunk {
  const [removed, added] = [side('-', before), side('+', after)];
  const lines = removed.lines.concat(added.lines);
  return { oldStart: 1, oldLines: removed.count, newStart: 1, newLines: added.count, lines };
}

function side(sign: string, text: string): { lines: string[]; count: number } {
  const lines = text.split('\n').map((line) => sign + line);
  if (lines.at(-1) === sign) return { lines: lines.slice(0, -1), count: lines.length - 1 };
  return { lines: [...lines, '\\ No newline at end of file'], count: lines.length };
}
