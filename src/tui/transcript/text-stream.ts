import { isTableRule } from '../text/markdown-table.ts';
import type { TranscriptItem } from './item.ts';
import type { ItemList } from './item-list.ts';

/** The unfinished line is drawn again in every frame, so a longer one is broken. */
const MAX_LINE_CHARS = 2000;
const MAX_TABLE_CHARS = 20_000;
const FENCE = /^ *(`{3,}|~{3,}) *([\w+#-]*)[^`]*$/;
const TABLE_ROW = /^ *\|.*\|\s*$/;

/** Whether the next line may make this item part of a table. Without bars at its edges, only the rule shows it to be one. */
export function mayBecomeTable({ kind, text }: TranscriptItem): boolean {
  return (kind === 'table' || kind === 'prose') && text.includes('|') && text.length <= MAX_TABLE_CHARS;
}

function continuesTable(last: TranscriptItem, line: string): boolean {
  if (!mayBecomeTable(last)) return false;
  return last.kind === 'table' ? line.includes('|') : isTableRule(line);
}

function breakPoint(line: string): number {
  const afterSpace = line.lastIndexOf(' ', MAX_LINE_CHARS - 1) + 1;
  if (afterSpace > MAX_LINE_CHARS / 2) return afterSpace;
  const splitsPair = (line.codePointAt(MAX_LINE_CHARS - 1) ?? 0) > 0xffff;
  return splitsPair ? MAX_LINE_CHARS - 1 : MAX_LINE_CHARS;
}

/** One run of prose or reasoning, as one item a line. Chunks are split only when the items are read. */
export class TextStream {
  readonly kind: 'prose' | 'reasoning';
  /** The line that has no end yet. */
  open: TranscriptItem | null = null;
  readonly #list: ItemList;
  readonly #maxPending: number;
  #pending = '';
  #skipped = false;
  #fence: { mark: string; language: string } | null = null;

  constructor(kind: 'prose' | 'reasoning', list: ItemList, maxPending: number) {
    this.kind = kind;
    this.#list = list;
    this.#maxPending = maxPending;
  }

  append(chunk: string): void {
    // In a flood, text that would be dropped at once is never cut into lines.
    if (this.#pending.length > this.#maxPending) [this.#pending, this.#skipped] = ['', true];
    this.#pending += chunk;
  }

  settle(): void {
    if (!this.#pending) return;
    const lines = ((this.#skipped ? '' : (this.open?.text ?? '')) + this.#pending).split('\n');
    if (this.#skipped) this.#list.clear();
    [this.#pending, this.#skipped] = ['', false];
    const last = lines.pop() ?? '';
    for (const line of lines) this.#finish(this.#shorten(line));
    this.open = last ? this.#entryOf(this.#shorten(last)) : null;
  }

  close(): void {
    this.settle();
    if (this.open) this.#finish(this.open.text);
    this.open = null;
  }

  /** Stores the front of an overlong line, and returns the rest. */
  #shorten(line: string): string {
    let rest = line;
    while (rest.length > MAX_LINE_CHARS) {
      const at = breakPoint(rest);
      this.#list.push(this.#entryOf(rest.slice(0, at)));
      rest = rest.slice(at);
    }
    return rest;
  }

  #entryOf(text: string): TranscriptItem {
    return this.#fence ? { kind: 'code', text, language: this.#fence.language } : { kind: this.kind, text };
  }

  #finish(text: string): void {
    const { last, end } = this.#list;
    if (this.kind === 'prose' && this.#togglesFence(text)) this.#list.push({ kind: 'fence', text });
    else if (this.kind !== 'prose' || this.#fence) this.#list.push(this.#entryOf(text));
    else if (last && continuesTable(last, text))
      this.#list.replace(end - 1, { kind: 'table', text: `${last.text}\n${text}` });
    else this.#list.push({ kind: TABLE_ROW.test(text) ? 'table' : 'prose', text });
  }

  #togglesFence(text: string): boolean {
    const [, mark, language = ''] = FENCE.exec(text) ?? [];
    if (!mark || (this.#fence && (language || !mark.startsWith(this.#fence.mark)))) return false;
    this.#fence = this.#fence ? null : { mark, language };
    return true;
  }
}
