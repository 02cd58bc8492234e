// A transcript as plain JSON: what the page draws, and the `blocks` of the HTTP API, whose shape is released.
import type { LaneEvent } from './lane-event.ts';
import type { ToolOutcome } from './loop-event.ts';
import type { ToolCall } from './message.ts';
import {
  type BlockUpdate,
  foldTranscript,
  NEW_TRANSCRIPT,
  type StreamKind,
  type TranscriptState,
} from './transcript.ts';

/** Limits on the list, so that endless output cannot fill memory. The journal keeps everything. */
const MAX_BLOCKS = 2000;
const MAX_TEXT_CHARS = 128 * 1024;
const MAX_OUTPUT_CHARS = 16 * 1024;

export type Block =
  | { kind: StreamKind; text: string; growing: boolean }
  | { kind: 'note' | 'error' | 'user'; text: string }
  | { kind: 'tool'; call: ToolCall; outcome: ToolOutcome | null };

export interface BlockList {
  blocks: Block[];
  transcript: TranscriptState;
  /** The page shows the first task as a heading, so only the tasks after it become blocks. */
  hasFirstTask: boolean;
}

const CUT: Block = { kind: 'note', text: 'Earlier steps are only in the journal.' };

export function newBlockList(): BlockList {
  return { blocks: [], transcript: NEW_TRANSCRIPT, hasFirstTask: false };
}

/** Adds one event to `list`, in place. A block that changes is replaced, so a view can tell by its identity. */
export function addToBlocks(list: BlockList, event: LaneEvent): void {
  list.transcript = foldTranscript(list.transcript, event, (update) => applyUpdate(list, update));
  if (list.blocks.length > MAX_BLOCKS) list.blocks.splice(0, MAX_BLOCKS / 4, CUT);
}

function applyUpdate(list: BlockList, update: BlockUpdate): void {
  const { blocks } = list;
  const last = blocks.at(-1);
  switch (update.kind) {
    case 'text':
    case 'thinking': {
      const before = update.continues && last?.kind === update.kind ? last.text : '';
      if (before) blocks.pop();
      blocks.push({ kind: update.kind, text: tail(before + update.text, MAX_TEXT_CHARS), growing: true });
      break;
    }
    case 'stream_end':
      if (last && 'growing' in last) blocks[blocks.length - 1] = { ...last, growing: false };
      break;
    case 'tool': {
      const { call, outcome, continues } = update;
      const clipped = outcome && { ...outcome, output: tail(outcome.output, MAX_OUTPUT_CHARS) };
      const at = continues ? blocks.findLastIndex((block) => block.kind === 'tool' && block.call.id === call.id) : -1;
      blocks[at < 0 ? blocks.length : at] = { kind: 'tool', call, outcome: clipped };
      break;
    }
    case 'task':
      if (list.hasFirstTask) blocks.push({ kind: 'user', text: tail(update.text, MAX_TEXT_CHARS) });
      list.hasFirstTask = true;
      break;
    case 'user':
      blocks.push({ kind: 'user', text: tail(update.text, MAX_TEXT_CHARS) });
      break;
    case 'note':
    case 'error':
      blocks.push({ kind: update.kind, text: tail(update.text, MAX_OUTPUT_CHARS) });
      break;
    case 'result':
    case 'receipt':
    case 'cleared':
      break;
  }
}

/** Trimming copies the text, so it is done only at twice the limit. */
function tail(text: string, chars: number): string {
  return text.length > 2 * chars ? `…${text.slice(-chars)}` : text;
}
