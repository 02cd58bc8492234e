import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { LaneEvent } from '../../events/lane-event.ts';
import type { Message } from '../../events/message.ts';
import { oneLine } from '../../events/plain-text.ts';
import { secretMasker } from '../../process/mask.ts';
import type { Config } from '../../profiles/config/config.ts';
import { readHistory, writeHistory } from '../history.ts';
import { Journal, readJournal } from '../journal.ts';
import { parseStored, readJson, writeWhole } from '../stored-file.ts';
import { CONVERSATION_FORMAT, type ConversationRecord, conversationRecordSchema } from './record.ts';
import { type TurnRecord, turnRecordSchema } from './turn-record.ts';

const RECORD = 'conversation.json';
const TITLE_CHARS = 80;

const folderOf = ({ storageRoot }: Config, id = ''): string => join(storageRoot, 'conversations', id);

/** A conversation's folder: its record, the own loop's history, and a record and a journal for each turn. */
export class StoredConversation {
  readonly id: string;
  readonly record: ConversationRecord;
  readonly #config: Config;
  readonly #mask: (text: string) => string;

  private constructor(config: Config, id: string, record: ConversationRecord) {
    this.id = id;
    this.record = record;
    this.#config = config;
    this.#mask = secretMasker(config.env, config.secretNames);
  }

  /** Nothing is written until its first turn starts. */
  static create(config: Config, id: string, workspace: string): StoredConversation {
    const empty = { title: '', updated_at: new Date().toISOString(), turns: [], workers: [] };
    return new StoredConversation(config, id, { format: CONVERSATION_FORMAT, workspace, ...empty });
  }

  static open(config: Config, id: string): StoredConversation | null {
    const path = join(folderOf(config, id), RECORD);
    if (!existsSync(path)) return null;
    const record = parseStored(path, readJson(path), conversationRecordSchema, CONVERSATION_FORMAT);
    return new StoredConversation(config, id, record);
  }

  static ids(config: Config): string[] {
    const names = existsSync(folderOf(config)) ? readdirSync(folderOf(config)) : [];
    return names.filter((id) => existsSync(join(folderOf(config, id), RECORD)));
  }

  /** Newest first. One that cannot be read hides no other; opening it says what is wrong. */
  static all(config: Config): StoredConversation[] {
    const readable = StoredConversation.ids(config).flatMap((id) => {
      try {
        return StoredConversation.open(config, id) ?? [];
      } catch {
        return [];
      }
    });
    return readable.sort((a, b) => b.record.updated_at.localeCompare(a.record.updated_at));
  }

  /** False if there was none. It need not be readable. */
  static async remove(config: Config, id: string): Promise<boolean> {
    const existed = existsSync(folderOf(config, id));
    await rm(folderOf(config, id), { recursive: true, force: true });
    return existed;
  }

  /** Puts a turn on disk as it starts, and gives its number. */
  addTurn(workerKey: string, turn: TurnRecord): number {
    mkdirSync(this.#path(''), { recursive: true, mode: 0o700 });
    const number = this.record.turns.push({ worker: workerKey, revert_token: null, reverted_after: null });
    this.record.title ||= oneLine(this.#mask(turn.message), TITLE_CHARS);
    this.saveTurn(number, turn);
    return number;
  }

  saveTurn(number: number, turn: TurnRecord): void {
    this.#write(`turn-${number}.json`, turn);
    const entry = this.record.turns[number - 1];
    if (entry) entry.revert_token = turn.verified?.revert_token ?? null;
    this.record.updated_at = new Date().toISOString();
    this.#write(RECORD, this.record);
  }

  turn(number: number): TurnRecord {
    const path = this.#path(`turn-${number}.json`);
    return parseStored(path, readJson(path), turnRecordSchema, CONVERSATION_FORMAT);
  }

  /** Notes whether the turn with this token, if it has one, is taken back. */
  markReverted(token: string, reverted: boolean): void {
    const entry = this.record.turns.find(({ revert_token }) => revert_token === token);
    if (!entry) return;
    entry.reverted_after = reverted ? this.record.turns.length : null;
    this.#write(RECORD, this.record);
  }

  openJournal(number: number, onError: (error: unknown) => void): Journal {
    return new Journal(this.#path(`turn-${number}.jsonl`), this.#mask, { onError });
  }

  events(number: number): AsyncIterable<LaneEvent> {
    return readJournal(this.#path(`turn-${number}.jsonl`));
  }

  history(): Message[] {
    return readHistory(this.#path('history.json'));
  }

  saveHistory(history: readonly Message[]): void {
    writeHistory(this.#path('history.json'), history, this.#mask);
  }

  /** An agent's own session cannot be shared by two conversations, so the copy keeps only the workers named. */
  async copy(workersKept: string[]): Promise<StoredConversation> {
    const workers = this.record.workers.filter(({ key }) => workersKept.includes(key));
    const record = { ...this.record, workers, updated_at: new Date().toISOString() };
    const copy = new StoredConversation(this.#config, randomUUID(), record);
    await cp(this.#path(''), copy.#path(''), { recursive: true, filter: (path) => path !== this.#path(RECORD) });
    copy.#write(RECORD, record);
    return copy;
  }

  #path(name: string): string {
    return join(folderOf(this.#config, this.id), name);
  }

  #write(name: string, data: object): void {
    writeWhole(this.#path(name), `${this.#mask(JSON.stringify(data, null, 2))}\n`);
  }
}
