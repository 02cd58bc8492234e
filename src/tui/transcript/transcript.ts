import { AGENT_READY } from '../../events/driver.ts';
import { showSeconds } from '../../events/figure.ts';
import type { LaneEvent } from '../../events/lane-event.ts';
import type { TurnResult } from '../../events/loop-event.ts';
import { showReason } from '../../events/reason.ts';
import { type Receipt, undoableFiles } from '../../events/receipt.ts';
import { type BlockUpdate, foldTranscript, NEW_TRANSCRIPT } from '../../events/transcript.ts';
import { counted } from '../../verdict/ranking/phrases.ts';
import type { Document } from '../scroll/document.ts';
import { drawItem } from './draw-item.ts';
import { type TranscriptItem, textOfItem } from './item.ts';
import { ItemList } from './item-list.ts';
import { mayBecomeTable, TextStream } from './text-stream.ts';
import { excerpt, finishedTool, startedTool } from './tool-item.ts';

/** A lane's transcript as the terminal shows it, cut into lines. It keeps the newest `limit` characters or so. */
export class Transcript implements Document<TranscriptItem> {
  readonly draw = drawItem;
  readonly textOf = textOfItem;
  readonly #list: ItemList;
  readonly #maxEntryChars: number;
  readonly #maxPending: number;
  readonly #workdir: string;
  /** Where each call that has no result yet is. */
  readonly #running = new Map<string, number>();
  #stream: TextStream | null = null;
  #state = NEW_TRANSCRIPT;
  /** The task that was shown while the lane waited, so that the start of its turn need not show it again. */
  #taskShown: string | undefined;

  constructor(limit: number, workdir: string) {
    this.#list = new ItemList(limit);
    this.#maxEntryChars = limit / 16;
    this.#maxPending = limit / 4;
    this.#workdir = workdir;
  }

  get first(): number {
    this.#stream?.settle();
    return this.#list.first;
  }

  get end(): number {
    this.#stream?.settle();
    return this.#list.end + (this.#stream?.open ? 1 : 0);
  }

  /** The items before this index will not change again. */
  get finalEnd(): number {
    this.#stream?.settle();
    const { last } = this.#list;
    const mayGrow = this.#stream !== null && last !== undefined && mayBecomeTable(last);
    return Math.min(this.#list.end - (mayGrow ? 1 : 0), ...this.#running.values());
  }

  at(index: number): TranscriptItem | undefined {
    return index === this.#list.end ? (this.#stream?.open ?? undefined) : this.#list.at(index);
  }

  add(event: LaneEvent): void {
    if (event.type === 'system' && event.data === AGENT_READY && event.turn > 1) return;
    if (event.type === 'waiting' && event.data.task !== undefined) this.#showTask(event.data.task);
    this.#state = foldTranscript(this.#state, event, this.#show);
  }

  write(chunk: string): void {
    this.#streamOf('prose').append(chunk);
  }

  say(kind: 'user' | 'note' | 'warning' | 'error' | 'success', text: string): void {
    this.#push({ kind, text: excerpt(text.trimEnd(), this.#maxEntryChars) });
  }

  /** Opens or folds the tool call at an index. */
  toggle(index: number): void {
    const item = this.at(index);
    if (item?.kind === 'tool') this.#list.replace(index, { ...item, open: !item.open });
  }

  clear(): void {
    this.#stream = null;
    this.#running.clear();
    this.#list.clear();
  }

  readonly #show = (update: BlockUpdate): void => {
    switch (update.kind) {
      case 'text':
        this.write(update.text);
        break;
      case 'thinking':
        this.#streamOf('reasoning').append(update.text);
        break;
      case 'stream_end':
        this.#closeStream();
        break;
      case 'tool':
        this.#showTool(update);
        break;
      case 'task':
        this.#showTask(update.text);
        this.#taskShown = undefined;
        break;
      case 'result':
        this.#showResult(update.result);
        break;
      case 'receipt':
        this.#showReceipt(update.receipt);
        break;
      case 'cleared':
        this.clear();
        break;
      case 'user':
      case 'note':
      case 'error':
        this.say(update.kind, update.text);
        break;
    }
  };

  #showTask(task: string): void {
    if (task !== this.#taskShown) this.say('user', task);
    this.#taskShown = task;
  }

  #closeStream(): void {
    this.#stream?.close();
    this.#stream = null;
  }

  /** Puts a blank row between the user's or the model's text and whatever is next to it. */
  #addGap(before: TranscriptItem['kind']): void {
    this.#closeStream();
    const voiceOf = (kind: string): string => (/^(prose|code|fence|table)$/.test(kind) ? 'prose' : kind);
    const { last } = this.#list;
    if (!last || (last.kind === 'prose' && last.text === '')) return;
    const voices = [voiceOf(last.kind), voiceOf(before)];
    const differ = voices[0] !== voices[1] && (voices.includes('prose') || voices.includes('user'));
    if (differ) this.#list.push({ kind: 'gap', text: '' });
  }

  #push(item: TranscriptItem): void {
    this.#addGap(item.kind);
    this.#list.push(item);
  }

  #streamOf(kind: TextStream['kind']): TextStream {
    if (this.#stream?.kind === kind) return this.#stream;
    if (kind === 'reasoning') this.#push({ kind: 'reasoning-head', text: '' });
    else this.#addGap(kind);
    this.#stream = new TextStream(kind, this.#list, this.#maxPending);
    return this.#stream;
  }

  #showTool({ call, outcome, continues }: BlockUpdate & { kind: 'tool' }): void {
    const started = startedTool(call, this.#workdir, this.#maxEntryChars);
    const item = outcome ? finishedTool(started, outcome, this.#maxEntryChars) : started;
    const known = continues ? this.#running.get(call.id) : undefined;
    if (known === undefined) this.#push(item);
    else this.#list.replace(known, item);
    if (outcome) this.#running.delete(call.id);
    else this.#running.set(call.id, known ?? this.#list.end - 1);
  }

  #showResult({ reason, error, durationMs }: TurnResult): void {
    for (const index of this.#running.values()) {
      const item = this.#list.at(index);
      if (item?.kind === 'tool') this.#list.replace(index, { ...item, state: 'unanswered' });
    }
    this.#running.clear();
    const took = showSeconds(durationMs / 1000);
    if (error === null) this.say(reason === 'completed' ? 'success' : 'warning', `${showReason(reason)} in ${took}`);
    else if (this.#list.last?.text !== error.trimEnd()) this.say('error', error);
  }

  #showReceipt(receipt: Receipt): void {
    const { refused_writes, auto_approved, denied_calls: denied, revert_token } = receipt;
    if (refused_writes.length > 0) this.say('warning', `writes refused: ${refused_writes.join(', ')}`);
    if (denied) this.say('warning', `${counted(denied.length, 'call')} denied`);
    if (auto_approved.length > 0) this.say('note', `${counted(auto_approved.length, 'permission')} granted`);
    if (!revert_token) return;
    const files = undoableFiles(receipt);
    this.say('note', [`changed ${counted(files.length, 'file')}; /undo takes the turn back`, ...files].join('\n'));
  }
}
