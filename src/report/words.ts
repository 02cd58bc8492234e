import wrapAnsi from 'wrap-ansi';
import { plainText } from '../events/plain-text.ts';
import { PAGE_WIDTH } from './table.ts';

export const DASH = '–';

/** `text` wrapped to the page after `lead`, with its later lines indented to match. */
export function paragraph(text: string, lead = ''): string {
  const lines = wrapAnsi(plainText(text).replace(/\s+/g, ' ').trim(), PAGE_WIDTH - lead.length, { hard: true });
  return lead + lines.replaceAll('\n', `\n${' '.repeat(lead.length)}`);
}
