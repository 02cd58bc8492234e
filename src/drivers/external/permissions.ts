import * as z from 'zod';
import { describeCall } from '../../events/plain-text.ts';
import type { WriteRegion } from '../../guard/write-region.ts';
import { optionalText } from '../agent/json-line.ts';
import { questionIn } from '../agent/question-tool.ts';
import type { AgentTurn } from '../agent/turn.ts';

const WRITING_TOOLS = ['Write', 'Edit', 'MultiEdit', 'NotebookEdit'];

export const permissionRequestSchema = z.object({
  subtype: z.literal('can_use_tool'),
  tool_name: z.string(),
  input: z.record(z.string(), z.unknown()),
  decision_reason_type: optionalText,
  /** Set when one of the user's `ask` rules matches a part of a command. */
  matched_ask_rule: z.unknown().optional(),
});
type PermissionRequest = z.output<typeof permissionRequestSchema>;

type Decision =
  | { behavior: 'allow'; updatedInput: Record<string, unknown> }
  | { behavior: 'deny'; message: string; interrupt?: boolean };

/** Answers Claude Code's requests for permission. It applies the user's own deny rules before it asks. */
export class Permissions {
  readonly autoApproved: string[] = [];
  readonly refusedWrites: string[] = [];
  readonly #turn: AgentTurn;
  readonly #region: WriteRegion;

  constructor(turn: AgentTurn, region: WriteRegion) {
    this.#turn = turn;
    this.#region = region;
  }

  decide(request: PermissionRequest): Decision {
    const { tool_name: name, input } = request;
    const question = questionIn(name, input);
    if (question) this.#turn.stopToAsk(question);
    if (this.#turn.stoppedBy) {
      const message = question ? 'The user has your question, and will answer next.' : 'The turn was stopped.';
      return { behavior: 'deny', message, interrupt: true };
    }
    const message = this.#objection(request);
    if (message) return { behavior: 'deny', message };
    this.autoApproved.push(describeCall({ id: '', name, arguments: input }));
    return { behavior: 'allow', updatedInput: input };
  }

  #objection({
    tool_name: name,
    input,
    decision_reason_type: why,
    matched_ask_rule: rule,
  }: PermissionRequest): string | null {
    if (rule || why === 'rule' || why === 'hook') {
      return "The user's settings say to ask before this call, and nobody can approve it here.";
    }
    const path = input.file_path ?? input.notebook_path;
    if (!WRITING_TOOLS.includes(name) || typeof path !== 'string') return null;
    const target = this.#region.check(path);
    if (target.allowed) return null;
    if (!this.refusedWrites.includes(path)) this.refusedWrites.push(path);
    return target.reason;
  }
}
