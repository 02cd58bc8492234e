import type { LaneEventBody, TurnStart } from './lane-event.ts';
import type { LaneState } from './lane-state.ts';
import type { TurnResult } from './loop-event.ts';
import { isBudgetReason } from './reason.ts';
import type { Receipt } from './receipt.ts';
import { promptTokens } from './usage.ts';

/** The receipt's words for how a turn ended, where the worker gave none of its own. */
const STOPPED_REASONS: Record<string, string> = {
  completed: 'final',
  max_turns: 'max_steps',
  loop_detected: 'tool_loop',
};

export type Observed = Pick<
  Receipt,
  'tool_names' | 'denied_calls' | 'failed_calls' | 'files_changed' | 'ignored_files_changed' | 'revert_token' | 'model'
>;

/** Joins what Chimera saw of a turn with what its worker reported. */
export function receiptFor(result: TurnResult, observed: Observed): Receipt {
  const { reason, usage, facts, unmetered } = result;
  const stopped = facts?.stopped_reason ?? STOPPED_REASONS[reason] ?? reason;
  const prompt = usage && promptTokens(usage);
  const measured = (value: number | null): number | null => (unmetered ? null : value);
  return {
    answer: result.answer,
    steps: measured(result.turnCount),
    prompt_tokens: measured(prompt),
    completion_tokens: measured(usage?.output_tokens ?? null),
    usd: measured(result.costUsd),
    context_peak_tokens: null,
    tokens_per_second: null,
    route_meta: null,
    tainted: false,
    tainted_by: [],
    memory_facts_used: 0,
    memory_layer: null,
    memory_saved: null,
    memory_consolidated: 0,
    fused: false,
    repo_map_used: false,
    roles_used: {},
    sandbox: null,
    external: null,
    auto_approved: [],
    refused_writes: [],
    ...observed,
    ...facts,
    ...(observed.denied_calls && { denied_calls: observed.denied_calls }),
    // The worker only knows that it was cancelled, not that a budget was the cause.
    stopped_reason: isBudgetReason(reason) ? 'budget' : stopped,
  };
}

/** The events that end a turn which no worker can end: it never started, or Chimera was killed during it. */
export function endOfUnworkedTurn(state: LaneState, start: TurnStart, result: TurnResult): LaneEventBody[] {
  const hasStarted = state.liveness === 'running';
  // A turn that already has its result keeps it; only its receipt, which needs the closing snapshot, is missing.
  if (hasStarted && !state.open) return [{ type: 'turn_end', data: null }];
  const { toolNames, answer } = hasStarted ? state : { toolNames: [], answer: '' };
  const observed = {
    model: state.session?.model ?? null,
    tool_names: toolNames,
    files_changed: [],
    revert_token: null,
  };
  return [
    ...(hasStarted ? [] : [{ type: 'turn_start', data: start } as const]),
    { type: 'result', data: result },
    { type: 'turn_end', data: receiptFor({ ...result, answer }, observed) },
  ];
}
