import type { Session } from './driver.ts';
import type { LaneEvent, LineCounts } from './lane-event.ts';
import type { TurnResult } from './loop-event.ts';
import type { ToolCall } from './message.ts';
import { closingQuestion } from './question.ts';
import type { Receipt } from './receipt.ts';
import { addTurn, NO_TOTALS, type Totals } from './totals.ts';
import type { Progress } from './usage.ts';

/** Limits on the state, so that endless output cannot fill memory. The journal keeps everything. */
const MAX_NOTES = 200;
const MAX_NOTE_CHARS = 2000;
const MAX_ANSWER_CHARS = 64 * 1024;

export type Liveness = 'idle' | 'queued' | 'running' | 'done' | 'error';

export type Activity =
  | { kind: 'queue' | 'setup' | 'waiting' | 'thinking' | 'writing' | 'saving'; doing?: string }
  | { kind: 'tool'; call: ToolCall };

/** Everything known of a lane, as a fold over its events. It is plain JSON. */
export interface LaneState {
  liveness: Liveness;
  /** What the lane is doing now. Null between turns. */
  activity: Activity | null;
  turns: number;
  /** The fields from here to `receipt` describe the latest turn. */
  task: string | null;
  attachments: string[];
  reason: string | null;
  error: string | null;
  setupFailed: boolean;
  providerFailed: boolean;
  answer: string;
  /** What the lane is waiting to be told. */
  question: string | null;
  notes: string[];
  toolNames: string[];
  receipt: Receipt | null;
  /** Summed over the turns that have a result. `totalsOf` adds the running one. */
  totals: Totals;
  /** The turn that has no result yet. */
  open: { startedAt: number; progress: Progress | null } | null;
  toolCalls: number;
  context: { tokens: number; window: number | null } | null;
  lastEventAt: number;
  /** When the latest result came. */
  endedAt: number;
  session: Session | null;
  /** The latest snapshot. Null while the lane still equals the base. */
  tree: string | null;
  files: string[];
  lines: LineCounts | null;
}

export const NEW_LANE: Readonly<LaneState> = Object.freeze({
  liveness: 'idle',
  activity: null,
  turns: 0,
  task: null,
  attachments: [],
  reason: null,
  error: null,
  setupFailed: false,
  providerFailed: false,
  answer: '',
  question: null,
  notes: [],
  toolNames: [],
  receipt: null,
  totals: NO_TOTALS,
  open: null,
  toolCalls: 0,
  context: null,
  lastEventAt: 0,
  endedAt: 0,
  session: null,
  tree: null,
  files: [],
  lines: null,
});

const WAITING: Activity = { kind: 'waiting' };
const THINKING: Activity = { kind: 'thinking' };
const WRITING: Activity = { kind: 'writing' };

export function foldLane(state: LaneState, event: LaneEvent): LaneState {
  // A note, such as the one that says that the model is silent, does not end its silence.
  const lastEventAt = event.type === 'system' ? state.lastEventAt : event.timestamp;
  return { ...state, ...changeFor(state, event), lastEventAt };
}

function changeFor(state: LaneState, event: LaneEvent): Partial<LaneState> | null {
  switch (event.type) {
    case 'waiting':
      return {
        liveness: 'queued',
        activity: { kind: event.data.on, ...(event.data.doing && { doing: event.data.doing }) },
        question: null,
      };
    case 'turn_start':
      return startTurn(event);
    case 'system':
    case 'compact_boundary':
      return state.notes.length < MAX_NOTES ? { notes: [...state.notes, event.data.slice(0, MAX_NOTE_CHARS)] } : null;
    case 'thinking_chunk':
      return { activity: THINKING };
    case 'assistant_chunk':
      return {
        activity: WRITING,
        answer: extendAnswer(state.activity?.kind === 'writing' ? state.answer : '', event.data),
      };
    case 'assistant':
      return { activity: WAITING, answer: event.data.content.slice(-MAX_ANSWER_CHARS) || state.answer };
    case 'tool_use':
      return {
        activity: { kind: 'tool', call: event.data },
        toolNames: [...state.toolNames, event.data.name],
        toolCalls: state.toolCalls + 1,
      };
    case 'stream_start':
    case 'tool_result':
      return { activity: WAITING };
    case 'progress':
      return noteProgress(state, event.data);
    case 'session':
      return { session: event.data };
    case 'result':
      return { ...closeTurn(state, event.data), endedAt: event.timestamp };
    case 'snapshot':
      return event.data;
    case 'turn_end':
      return endTurn(state, event.data);
    case 'cleared':
      return { session: null, context: null, question: null };
    case 'message':
    case 'error':
      return null;
  }
}

function startTurn({ data, turn, timestamp }: Extract<LaneEvent, { type: 'turn_start' }>): Partial<LaneState> {
  return {
    liveness: 'running',
    activity: WAITING,
    turns: turn,
    task: data.task,
    attachments: data.attachments ?? [],
    reason: null,
    error: null,
    answer: '',
    question: null,
    notes: [],
    toolNames: [],
    open: { startedAt: timestamp, progress: null },
  };
}

/** Trimming copies the text, so it is done only at twice the limit. */
function extendAnswer(answer: string, chunk: string): string {
  const joined = answer + chunk;
  return joined.length > 2 * MAX_ANSWER_CHARS ? joined.slice(-MAX_ANSWER_CHARS) : joined;
}

function noteProgress({ open, context }: LaneState, progress: Progress): Partial<LaneState> {
  const { contextTokens: tokens, contextWindow: window = null } = progress;
  return { open: open && { ...open, progress }, context: tokens === undefined ? context : { tokens, window } };
}

function closeTurn(state: LaneState, result: TurnResult): Partial<LaneState> {
  return {
    activity: { kind: 'saving' },
    reason: result.reason,
    error: result.error,
    setupFailed: result.setupFailed ?? false,
    providerFailed: result.providerFailed ?? false,
    answer: result.answer || state.answer,
    question: result.question ?? null,
    // A killed turn's figures are those of its last report; the agent may have spent more after it.
    totals: addTurn(state.totals, result, result.durationMs, result.unmetered || result.reason === 'interrupted'),
    open: null,
  };
}

/** A model that has changed files and then asks, as in "Shall I add a test too?", has done its task. */
function endTurn({ error, reason, answer, question }: LaneState, receipt: Receipt | null): Partial<LaneState> {
  const didNothing = reason === 'completed' && receipt?.files_changed.length === 0 && !receipt.ignored_files_changed;
  return {
    liveness: error === null ? 'done' : 'error',
    activity: null,
    receipt,
    question: question ?? (didNothing ? closingQuestion(answer) : null),
  };
}

/** The lane's totals at the time `now`, its running turn included. */
export function totalsOf({ totals, open }: LaneState, now = Date.now()): Totals {
  if (!open) return totals;
  const elapsedMs = Math.max(0, now - open.startedAt);
  if (open.progress) return addTurn(totals, open.progress, elapsedMs);
  return { ...totals, elapsedS: totals.elapsedS + elapsedMs / 1000 };
}

export function isBusy({ liveness }: LaneState): boolean {
  return liveness === 'queued' || liveness === 'running';
}
