import type { Message } from '../../../events/message.ts';
import { ClippedText } from '../../../process/clipped-text.ts';
import { BYTES_PER_TOKEN } from './size.ts';

const MIN_MESSAGE_CHARS = 300;

/** Messages as text for a model to read, in about `maxTokens`. The longest lose their middles first. */
export function messagesAsText(messages: readonly Message[], maxTokens: number): string {
  const texts = messages.map(show);
  const whole = texts.join('\n\n');
  const maxChars = Math.floor(maxTokens * BYTES_PER_TOKEN * (whole.length / Buffer.byteLength(whole) || 1));
  const lengthAt = (limit: number): number => texts.reduce((sum, text) => sum + Math.min(text.length, limit), 0);
  let each = maxChars;
  while (each > MIN_MESSAGE_CHARS && lengthAt(each) > maxChars) each = Math.floor(each * 0.8);
  return clip(texts.map((text) => clip(text, each)).join('\n\n'), maxChars);
}

function show({ role, content, tool_calls = [] }: Message): string {
  const calls = tool_calls.map((call) => `(calls ${call.name} ${JSON.stringify(call.arguments)})`);
  return [`[${role}]`, content, ...calls].filter(Boolean).join('\n');
}

/** The start and the end of `text`, with a line between them that says how much is left out. */
export function clip(text: string, maxChars: number): string {
  const head = Math.floor(maxChars / 2);
  const clipped = new ClippedText({ head, tail: maxChars - head });
  clipped.add(text);
  return clipped.toString();
}
