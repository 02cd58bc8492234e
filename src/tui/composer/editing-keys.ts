import type { Key } from '../terminal/input.ts';
import type { Editor } from './editor.ts';

interface EditingKey {
  keys: readonly string[];
  does: string;
  edit(editor: Editor): void;
}

/** Readline's keys. */
export const EDITING_KEYS: readonly EditingKey[] = [
  { keys: ['alt+enter', 'shift+enter', 'ctrl+j'], does: 'new line', edit: (e) => e.insert('\n') },
  { keys: ['left', 'ctrl+b'], does: 'back a character', edit: (e) => e.moveTo(e.previousCharacter) },
  { keys: ['right', 'ctrl+f'], does: 'on a character', edit: (e) => e.moveTo(e.nextCharacter) },
  { keys: ['alt+b', 'ctrl+left', 'alt+left'], does: 'back a word', edit: (e) => e.moveTo(e.previousWord) },
  { keys: ['alt+f', 'ctrl+right', 'alt+right'], does: 'on a word', edit: (e) => e.moveTo(e.nextWord) },
  { keys: ['home', 'ctrl+a'], does: 'start of the line', edit: (e) => e.moveTo(e.lineStart()) },
  { keys: ['end', 'ctrl+e'], does: 'end of the line', edit: (e) => e.moveTo(e.lineEnd()) },
  { keys: ['backspace'], does: 'delete backwards', edit: (e) => e.replaceTo(e.previousCharacter) },
  { keys: ['delete', 'ctrl+d'], does: 'delete forwards', edit: (e) => e.replaceTo(e.nextCharacter) },
  { keys: ['ctrl+w'], does: 'cut back to a space', edit: (e) => e.killTo(e.previousSpace) },
  { keys: ['alt+backspace'], does: 'cut the word before', edit: (e) => e.killTo(e.previousWord) },
  { keys: ['alt+d'], does: 'cut the word after', edit: (e) => e.killTo(e.nextWord) },
  { keys: ['ctrl+u'], does: 'cut to the start of the line', edit: (e) => e.killTo(e.lineStart()) },
  { keys: ['ctrl+k'], does: 'cut to the end of the line', edit: (e) => e.killTo(e.lineEnd()) },
  { keys: ['alt+y', 'ctrl+y'], does: 'put back what was cut', edit: (e) => e.yank() },
  { keys: ['ctrl+_'], does: 'undo', edit: (e) => e.undo() },
];

/** These are also keys of the race. While there is text to edit, they edit it. */
export const EDITING_FIRST: readonly string[] = ['ctrl+d', 'ctrl+e', 'ctrl+f', 'left'];

export function edit(editor: Editor, { name, text }: Key): void {
  if (text) editor.insert(text);
  else EDITING_KEYS.find(({ keys }) => keys.includes(name))?.edit(editor);
}
