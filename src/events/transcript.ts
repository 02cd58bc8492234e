// The one fold from a lane's events to the blocks of its transcript. It keeps no text: the terminal, the page and the
// stored transcript each take the blocks as they come, and decide how to show them and how many to keep.
import { attachmentName } from './attachment.ts';
import type { LaneEvent } from './lane-event.ts';
import type { ToolOutcome, TurnResult } from './loop-event.ts';
import type { ToolCall } from './message.ts';
import type { Receipt } from './receipt.ts';

/** An agent may announce calls and never answer them, so only the latest this many are remembered. */
const MAX_OPEN_CALLS = 2000;
const UNKNOWN_CALL: ToolCall = { id: '', name: 'tool', arguments: {} };

export type StreamKind = 'text' | 'thinking';

/** A new block of a transcript, or with `continues`, an addition to an earlier one. */
export type BlockUpdate =
  /** With `continues`, the text goes on the end of the last block. */
  | { kind: StreamKind; text: string; continues: boolean }
  /** The last block, which is text or thinking, gets no more. */
  | { kind: 'stream_end' }
  /** With `continues`, it replaces the latest block of the call with this id, which has no outcome yet. */
  | { kind: 'tool'; call: ToolCall; outcome: ToolOutcome | null; continues: boolean }
  | { kind: 'task'; text: string; turn: number }
  /** `user` is a message that the user sent in mid-turn. */
  | { kind: 'user' | 'note' | 'error'; text: string }
  /** The turn is over. A call that has no outcome yet will not get one. */
  | { kind: 'result'; result: TurnResult }
  | { kind: 'receipt'; receipt: Receipt }
  | { kind: 'cleared' };

export interface TranscriptState {
  /** The kind of the last block, while it may still grow. */
  stream: StreamKind | null;
  /** The current reply came in chunks, so the `assistant` event that repeats its text is not shown. */
  replyStreamed: boolean;
  /** The ids of the calls that have no outcome yet. */
  openCalls: readonly string[];
}

export const NEW_TRANSCRIPT: Readonly<TranscriptState> = Object.freeze({
  stream: null,
  replyStreamed: false,
  openCalls: [],
});

type Show = (update: BlockUpdate) => void;

/** Passes what `event` adds to the transcript to `show`, and returns the state for the next event. */
export function foldTranscript(state: TranscriptState, event: LaneEvent, show: Show): TranscriptState {
  switch (event.type) {
    case 'assistant_chunk':
      return addChunk(state, 'text', event.data, show);
    case 'thinking_chunk':
      return addChunk(state, 'thinking', event.data, show);
    case 'assistant': {
      const shown = state.replyStreamed ? state : addChunk(state, 'text', event.data.content, show);
      return { ...endStream(shown, show), replyStreamed: false };
    }
    case 'tool_use':
      return addCall(state, event.data, null, show);
    case 'tool_result':
      return addCall(state, event.data[0] ?? UNKNOWN_CALL, event.data[1], show);
    case 'message':
      return noteAttachments(addBlock(state, { kind: 'user', text: event.data.text }, show), event.data, show);
    case 'system':
    case 'compact_boundary':
      return addBlock(state, { kind: 'note', text: event.data }, show);
    case 'error':
      return addBlock(state, { kind: 'error', text: event.data }, show);
    case 'turn_start':
      addBlock(state, { kind: 'task', text: event.data.task, turn: event.turn }, show);
      return noteAttachments(NEW_TRANSCRIPT, event.data, show);
    case 'result':
      addBlock(state, { kind: 'result', result: event.data }, show);
      return NEW_TRANSCRIPT;
    case 'cleared':
      addBlock(state, { kind: 'cleared' }, show);
      return NEW_TRANSCRIPT;
    case 'turn_end':
      return event.data ? addBlock(state, { kind: 'receipt', receipt: event.data }, show) : state;
    case 'waiting':
    case 'stream_start':
    case 'progress':
    case 'session':
    case 'snapshot':
      return state;
  }
}

function addChunk(state: TranscriptState, kind: StreamKind, text: string, show: Show): TranscriptState {
  if (!text) return state;
  const continues = state.stream === kind;
  if (!continues) endStream(state, show);
  show({ kind, text, continues });
  return continues ? state : { ...state, stream: kind, replyStreamed: state.replyStreamed || kind === 'text' };
}

function endStream(state: TranscriptState, show: Show): TranscriptState {
  if (!state.stream) return state;
  show({ kind: 'stream_end' });
  return { ...state, stream: null };
}

function addBlock(state: TranscriptState, update: BlockUpdate, show: Show): TranscriptState {
  const next = endStream(state, show);
  show(update);
  return next;
}

function noteAttachments(
  state: TranscriptState,
  { attachments }: { attachments?: string[] },
  show: Show,
): TranscriptState {
  if (!attachments) return state;
  return addBlock(state, { kind: 'note', text: `attached: ${attachments.map(attachmentName).join(', ')}` }, show);
}

/** An agent may announce a call again once it knows the arguments, or give a result without announcing the call. */
function addCall(state: TranscriptState, call: ToolCall, outcome: ToolOutcome | null, show: Show): TranscriptState {
  const others = state.openCalls.filter((id) => id !== call.id);
  const continues = others.length < state.openCalls.length;
  const next = continues ? state : endStream(state, show);
  show({ kind: 'tool', call, outcome, continues });
  return { ...next, openCalls: outcome ? others : [...others.slice(1 - MAX_OPEN_CALLS), call.id] };
}
