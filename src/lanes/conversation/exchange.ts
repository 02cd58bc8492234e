import type { StoredConversation } from '../../cohort/conversation/stored-conversation.ts';
import type { TurnRecord } from '../../cohort/conversation/turn-record.ts';
import { addToBlocks, type Block, newBlockList } from '../../events/block-list.ts';
import type { FilePatch, ToolOutcome } from '../../events/loop-event.ts';
import type { ToolCall } from '../../events/message.ts';
import { editsIn, notYetShown } from './edits.ts';

const INTERRUPTED = 'Chimera stopped before this turn ended. If it had changed files, `chimera undo` takes that back.';

/** A turn, as it is read back. */
export interface Exchange extends Omit<TurnRecord, 'message'> {
  turn: number;
  you: string;
  answer: string;
  blocks: Block[];
  tools: [ToolCall | null, ToolOutcome][];
  /** Every `edit` that the turn sent. */
  edits: FilePatch[];
  running: boolean;
  reverted: boolean;
}

export async function readExchange(stored: StoredConversation, turn: number, running: boolean): Promise<Exchange> {
  const { message, ...record } = stored.turn(turn);
  const list = newBlockList();
  const tools: Exchange['tools'] = [];
  const shown: FilePatch[] = [];
  for await (const event of stored.events(turn)) {
    addToBlocks(list, event);
    shown.push(...editsIn(event));
    if (event.type === 'tool_result') tools.push(event.data);
  }
  return {
    ...record,
    turn,
    you: message,
    answer: record.receipt?.answer ?? '',
    blocks: list.blocks,
    tools,
    edits: [...shown, ...notYetShown(record.changes, shown)],
    error: record.error ?? (record.receipt || running ? null : INTERRUPTED),
    running,
    reverted: typeof stored.record.turns[turn - 1]?.reverted_after === 'number',
  };
}
