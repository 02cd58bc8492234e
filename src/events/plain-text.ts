import { stripVTControlCharacters } from 'node:util';
import type { ToolCall } from './message.ts';

/** Controls other than tab and newline, and the marks that reorder text around them. */
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const MAIN_ARGUMENTS = ['command', 'pattern', 'path', 'file_path', 'url', 'description'];

/** Text from an agent or a file, made safe to write to a terminal. */
export function plainText(text: string): string {
  return stripVTControlCharacters(text).replace(CONTROLS, '');
}

/** For code under review, where a control or a mark that reorders text has to be seen, not dropped or obeyed. */
export function showControls(text: string): string {
  return text.replace(CONTROLS, (mark) => `‹U+${mark.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}›`);
}

/** `plainText` on one line of at most `max` characters. */
export function oneLine(text: string, max: number): string {
  const line = [
    ...plainText(text.slice(0, max * 8))
      .replace(/\s+/g, ' ')
      .trim(),
  ];
  return line.length > max ? `${line.slice(0, max - 1).join('')}…` : line.join('');
}

/** A tool call as a line: its name and the argument that says most about it. */
export function describeCall({ name, arguments: given }: ToolCall, max = 120): string {
  const values = [...MAIN_ARGUMENTS.map((key) => given[key]), ...Object.values(given)];
  const main = values.find((value) => typeof value === 'string');
  return oneLine(main === undefined ? name : `${name} ${main}`, max);
}
