import type { Message, ToolCall } from './message.ts';
import type { WorkerFacts } from './receipt.ts';
import { NO_USAGE, type TurnUse, type Usage } from './usage.ts';

export const LoopEventType = {
  stream_start: 'stream_start',
  system: 'system',
  thinking_chunk: 'thinking_chunk',
  assistant_chunk: 'assistant_chunk',
  assistant: 'assistant',
  tool_use: 'tool_use',
  tool_result: 'tool_result',
  compact_boundary: 'compact_boundary',
  error: 'error',
  result: 'result',
} as const;
export type LoopEventType = (typeof LoopEventType)[keyof typeof LoopEventType];

export interface FilePatch {
  path: string;
  /** A unified diff. */
  patch: string;
}

export interface ToolOutcome {
  output: string;
  error: string | null;
  success: boolean;
  /** It did not run, because a rule, a guard or Chimera forbade it. */
  denied?: boolean;
  patches?: FilePatch[];
}

export interface TurnResult extends TurnUse {
  /**
   * `completed`, `cancelled`, `timeout`, `max_turns`, `loop_detected`, `error`, `budget_exhausted:<dimension>`,
   * `cohort_budget:<dimension>`, `interrupted` after a crash, or an agent's own word for a failure.
   */
  reason: string;
  error: string | null;
  /** The model's last text, also when the turn stopped early. */
  answer: string;
  messages: Message[];
  durationMs: number;
  /** Set when the protocol carries no cost or step data, so that its zeros are not measurements. */
  unmetered?: boolean;
  /** Set when the worker never started, because its folder could not be made ready. */
  setupFailed?: boolean;
  /** Set when the error is known to be the provider's. */
  providerFailed?: boolean;
  /** Set when a completed turn had no text and no call. Unless files have changed, the provider failed it. */
  isEmpty?: boolean;
  /** Set when the worker used its question tool, and so waits for an answer. */
  question?: string;
  facts?: Partial<WorkerFacts>;
}

/** An event as a translation produces it, before it has a turn and a time. */
export type LoopEventBody =
  | { type: 'stream_start'; data: null }
  /** A note from Chimera or the agent's own program, not from the model. */
  | { type: 'system'; data: string }
  | { type: 'thinking_chunk'; data: string }
  | { type: 'assistant_chunk'; data: string }
  /** Closes a run of chunks with their whole text. */
  | { type: 'assistant'; data: { content: string; usage: Usage | null } }
  | { type: 'tool_use'; data: ToolCall }
  | { type: 'tool_result'; data: [call: ToolCall | null, outcome: ToolOutcome] }
  | { type: 'compact_boundary'; data: string }
  | { type: 'error'; data: string }
  | { type: 'result'; data: TurnResult };

export interface Stamp {
  /** Counts a worker's turns from 1. */
  turn: number;
  /** Milliseconds since the epoch. */
  timestamp: number;
}

/** What every worker emits, and all that a view knows of it. */
export type LoopEvent = LoopEventBody & Stamp;

export function stamp<Body extends { type: string }>(body: Body, turn: number): Body & Stamp {
  // This runs for every chunk, and V8 is twenty times slower when keys come after a spread.
  return { turn, timestamp: Date.now(), ...body };
}

const NOTHING_USED: TurnUse = { usage: NO_USAGE, costUsd: 0, turnCount: 0 };
export const NOTHING_REPORTED: TurnUse = { usage: null, costUsd: null, turnCount: null };

/** The result of a turn whose worker gave none. */
export function resultWithoutWorker(
  reason: string,
  error: string | null,
  use = NOTHING_USED,
  durationMs = 0,
): TurnResult {
  return { reason, error, answer: '', messages: [], ...use, durationMs };
}
