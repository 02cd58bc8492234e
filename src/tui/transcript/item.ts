import type { ToolCall } from '../../events/message.ts';

/** What a tool was given and what came back, as text. */
export interface Detail {
  text: string;
  kind: 'input' | 'output' | 'patch';
}

export interface ToolItem {
  kind: 'tool';
  id: ToolCall['id'];
  /** The call on one line. */
  text: string;
  state: 'running' | 'succeeded' | 'failed' | 'denied' | 'unanswered';
  details: Detail[];
  /** Opened by a click, whatever the rest show. */
  open: boolean;
}

/** One piece of a transcript. Its text is as the agent wrote it, and is made safe when it is drawn. */
export type TranscriptItem =
  | { kind: 'gap' | 'user' | 'note' | 'warning' | 'error' | 'success'; text: string }
  | { kind: 'prose' | 'fence' | 'table' | 'reasoning' | 'reasoning-head'; text: string }
  | { kind: 'code'; text: string; language: string }
  | ToolItem;

/** Roughly the memory that an item holds, in characters. */
export function sizeOf(item: TranscriptItem): number {
  const details = item.kind === 'tool' ? item.details.reduce((sum, { text }) => sum + text.length, 0) : 0;
  return 100 + item.text.length + details;
}

export function textOfItem(item: TranscriptItem): string {
  return item.kind === 'tool' ? [item.text, ...item.details.map(({ text }) => text)].join('\n') : item.text;
}
