// A conversation's events as turns: each a stream of its own, and an exchange that can be read back. The page uses it too.
import type { ChangeWithPatch, RaceEvent } from '../../cohort/state/race-event.ts';
import { addToBlocks, type Block, newBlockList } from '../../events/block-list.ts';
import type { LaneEvent } from '../../events/lane-event.ts';
import type { FilePatch, ToolOutcome } from '../../events/loop-event.ts';
import type { ToolCall } from '../../events/message.ts';
import type { Receipt } from '../../events/receipt.ts';
import type { CheckState } from '../../verdict/check.ts';
import { notYetShown } from './edits.ts';

const INTERRUPTED = 'Chimera stopped before this turn ended. If it had changed files, `chimera undo` takes that back.';
const UNFINISHED_CHECK = { state: 'abstained', output: 'The check was stopped before it had finished.' } as const;

/** What the check made of a turn's result, and the token that takes the turn back. */
export interface Verified {
  command: string | null;
  source: string;
  state: CheckState;
  output?: string;
  revert_token: string;
}

/** `opened` is always first and `settled` always last. */
export type TurnEvent =
  | LaneEvent
  | { type: 'opened'; data: { conversation: string } }
  | { type: 'edit'; data: FilePatch }
  /** The check's command. */
  | { type: 'checking'; data: string }
  | { type: 'verified'; data: Verified }
  | { type: 'settled'; data: { receipt: Receipt | null; error: string | null } };

export interface Exchange {
  turn: number;
  you: string;
  answer: string;
  blocks: Block[];
  tools: [ToolCall | null, ToolOutcome][];
  /** Every `edit` that the turn sent. */
  edits: FilePatch[];
  changes: ChangeWithPatch[];
  verified: Verified | null;
  receipt: Receipt | null;
  /** How many of the receipt's prompt tokens were read from the provider's cache. */
  cached_tokens: number | null;
  error: string | null;
}

/** Whether an event of the race comes after the end of the turn before it. */
export function endsTurn({ type, data }: RaceEvent): boolean {
  return type === 'turn_start' || (type === 'phase' && (data === 'idle' || data === 'preparing'));
}

/** Folds the race's events from one `turn_start` on, and gives for each what the turn's stream sends. */
export class TurnLog {
  readonly exchange: Exchange;
  readonly #conversation: string;
  readonly #blocks = newBlockList();
  #isChecked = false;

  constructor(conversation: string, turn: number) {
    const empty = {
      you: '',
      answer: '',
      tools: [],
      edits: [],
      changes: [],
      verified: null,
      receipt: null,
      cached_tokens: null,
      error: null,
    };
    this.exchange = { turn, blocks: this.#blocks.blocks, ...empty };
    this.#conversation = conversation;
  }

  add(event: RaceEvent): TurnEvent[] {
    const { exchange } = this;
    if (event.lane !== null) {
      const { seq: _seq, lane: _lane, masked: _masked, ...ofLane } = event;
      return this.#addOfLane(ofLane);
    }
    if (event.type === 'warning') exchange.error ??= event.data;
    if (!exchange.verified) return [];
    if (event.type === 'turn_changes') {
      const { changes, check } = event.data;
      Object.assign(exchange, { changes, verified: { ...exchange.verified, ...check } });
      return [
        ...this.#show(notYetShown(changes, exchange.edits)),
        ...(check ? [{ type: 'checking', data: check.command } as const] : []),
      ];
    }
    if (event.type !== 'turn_checked') return [];
    const { output: _unfinished, ...about } = exchange.verified;
    [exchange.verified, this.#isChecked] = [{ ...about, ...event.data }, true];
    return [{ type: 'verified', data: exchange.verified }];
  }

  /** A turn that can be taken back is always `verified`, even if its check never ended. */
  end(): TurnEvent[] {
    const { verified, receipt } = this.exchange;
    if (!receipt) this.exchange.error ??= INTERRUPTED;
    const settled = { type: 'settled', data: { receipt, error: this.exchange.error } } as const;
    return verified && !this.#isChecked ? [{ type: 'verified', data: verified }, settled] : [settled];
  }

  #addOfLane(event: LaneEvent): TurnEvent[] {
    const { exchange } = this;
    addToBlocks(this.#blocks, event);
    switch (event.type) {
      case 'turn_start':
        exchange.you = event.data.task;
        return [{ type: 'opened', data: { conversation: this.#conversation } }, event];
      case 'tool_result':
        exchange.tools.push(event.data);
        return [event, ...this.#show(event.data[1].patches ?? [])];
      case 'result':
        if (!event.data.cacheUnknown) exchange.cached_tokens = event.data.usage?.cache_read_input_tokens ?? null;
        exchange.error ??= event.data.reason === 'interrupted' ? INTERRUPTED : event.data.error;
        return [event];
      case 'turn_end': {
        const revert_token = event.data?.revert_token;
        Object.assign(exchange, { receipt: event.data, answer: event.data?.answer ?? '' });
        if (revert_token) exchange.verified = { command: null, source: 'none', revert_token, ...UNFINISHED_CHECK };
        return [event];
      }
      case 'waiting':
      case 'snapshot':
        return [];
      default:
        return [event];
    }
  }

  #show(edits: FilePatch[]): TurnEvent[] {
    this.exchange.edits.push(...edits);
    return edits.map((data) => ({ type: 'edit', data }));
  }
}

/** Folds all of a conversation's events into its exchanges. */
export class ConversationLog {
  readonly exchanges: Exchange[] = [];
  #log: TurnLog | null = null;

  /** The exchange whose turn has not ended. */
  get open(): Exchange | null {
    return this.#log?.exchange ?? null;
  }

  add(event: RaceEvent): void {
    if (endsTurn(event)) this.end();
    if (event.type === 'turn_start') {
      this.#log = new TurnLog('', event.turn);
      this.exchanges.push(this.#log.exchange);
    }
    this.#log?.add(event);
  }

  end(): void {
    this.#log?.end();
    this.#log = null;
  }
}
