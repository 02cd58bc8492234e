import type { Key } from '../terminal/input.ts';
import { cycle } from '../text/list.ts';
import { type Completion, type CompletionSource, complete } from './completion.ts';
import { edit } from './editing-keys.ts';
import { Editor } from './editor.ts';
import type { History } from './history.ts';

const NOTHING: Completion = { length: 0, suggestions: [] };

/** The box that the user types in: an editor with history and a menu of completions. */
export class Composer {
  readonly editor = new Editor();
  /** Null until the user moves in the menu; Tab then takes its first item. */
  chosen: number | null = null;
  readonly #history: History;
  readonly #source: CompletionSource;
  #menu: Completion | null = NOTHING;

  constructor(history: History, source: CompletionSource) {
    this.#history = history;
    this.#source = source;
  }

  get menu(): Completion {
    this.#menu ??= complete(this.editor.before, this.#source);
    return this.#menu;
  }

  get hasMenu(): boolean {
    return this.menu.suggestions.length > 0;
  }

  /** Gives the text to send, if the key sends it. */
  onKey(key: Key): string | null {
    if (key.name === 'enter') return this.#enter();
    if (key.name === 'up' || key.name === 'ctrl+p') this.#move(-1);
    else if (key.name === 'down' || key.name === 'ctrl+n') this.#move(1);
    else {
      edit(this.editor, key);
      this.refreshMenu();
    }
    return null;
  }

  paste(text: string): void {
    this.editor.insert(text);
    this.closeMenu();
  }

  set(text: string): void {
    this.editor.set(text);
    this.closeMenu();
  }

  accept(): void {
    const { length, suggestions } = this.menu;
    this.editor.replaceTo(this.editor.cursor - length, `${suggestions[this.chosen ?? 0]?.text} `);
    this.refreshMenu();
  }

  refreshMenu(): void {
    [this.#menu, this.chosen] = [null, null];
  }

  closeMenu(): void {
    [this.#menu, this.chosen] = [NOTHING, null];
  }

  #move(direction: -1 | 1): void {
    if (this.hasMenu) this.chosen = cycle(this.chosen ?? 0, direction, this.menu.suggestions.length);
    else if (!this.editor.moveLine(direction)) {
      const entry = this.#history.step(direction, this.editor.text);
      if (entry !== null) this.set(entry);
    }
  }

  #enter(): string | null {
    const { editor } = this;
    const halfCommand =
      /^\/\S*$/.test(editor.text) && this.hasMenu && !this.menu.suggestions.some(({ text }) => text === editor.text);
    if (this.chosen !== null || halfCommand) this.accept();
    // For terminals that cannot tell Shift+Enter from Enter.
    else if (editor.before.endsWith('\\')) editor.replaceTo(editor.cursor - 1, '\n');
    else if (editor.text.trim() !== '') {
      const { text } = editor;
      this.set('');
      return text;
    }
    return null;
  }
}
