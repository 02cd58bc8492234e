import type { App } from '../app.ts';
import { edit } from '../composer/editing-keys.ts';
import { Editor } from '../composer/editor.ts';
import { editorRows } from '../composer/editor-rows.ts';
import type { Frame, Size } from '../terminal/frame.ts';
import type { Key } from '../terminal/input.ts';
import { paint, span } from '../text/line.ts';
import { clip, pad } from '../text/width.ts';
import type { Viewport } from './viewport.ts';

/** The keys that every full-screen text shares: scrolling, search and copy. It also draws the foot of the screen. */
export class PagerControls {
  readonly #app: App;
  readonly #viewport: () => Viewport<object>;
  /** Set while a search is being typed. */
  #prompt: Editor | null = null;
  #query = '';
  #match: number | null = null;
  #status = '';

  constructor(app: App, viewport: () => Viewport<object>) {
    this.#app = app;
    this.#viewport = viewport;
  }

  startSearch(): void {
    this.#prompt = new Editor();
  }

  /** False for a key that is not one of these. */
  onKey(key: Key): boolean {
    this.#app.messages.dismiss();
    this.#status = '';
    if (this.#prompt) this.#type(this.#prompt, key);
    else return this.#act(key);
    return true;
  }

  onPaste(text: string): void {
    this.#prompt?.insert(text.split('\n', 1)[0] ?? '');
  }

  /** Messages, then the search being typed or else the hints. `top` is its first row. */
  foot({ width, height }: Size, hints: string): Frame & { top: number } {
    const { messages, theme } = this.#app;
    const rows = messages.draw(width, Math.floor(height / 3), theme).map(paint);
    const typed = this.#prompt && editorRows(this.#prompt, { width: width - 1, height: 1 });
    const status = span(this.#status && ` ${this.#status}`, theme.accent);
    const line = [...pad([span(hints, theme.dim)], width - status.text.length), status];
    rows.push(typed ? `/${typed.rows[0]}` : paint(clip(line, width)));
    const top = height - rows.length;
    return { top, blocks: [{ x: 0, y: top, width, rows }], cursor: typed && { x: typed.cursor.x + 1, y: height - 1 } };
  }

  #act(key: Key): boolean {
    const viewport = this.#viewport();
    const actions = {
      line_down: () => viewport.scrollBy(1),
      line_up: () => viewport.scrollBy(-1),
      page_down: () => viewport.scrollPages(1),
      page_up: () => viewport.scrollPages(-1),
      go_top: () => viewport.show(viewport.document.first),
      go_end: () => viewport.follow(),
      search: () => this.startSearch(),
      next_match: () => this.#find(1),
      prev_match: () => this.#find(-1),
      copy: () => this.#app.copy(viewport.selectedText ?? viewport.text),
    };
    const action = this.#app.keys.actionOf('pager', key.name);
    if (!action || !(action in actions)) return false;
    actions[action as keyof typeof actions]();
    return true;
  }

  #type(prompt: Editor, key: Key): void {
    const cancelled = key.name === 'escape' || key.name === 'ctrl+c';
    edit(prompt, key);
    this.#query = cancelled ? '' : prompt.text.toLowerCase();
    this.#viewport().query = this.#query;
    if (!cancelled && key.name !== 'enter') return;
    [this.#prompt, this.#match] = [null, null];
    this.#find(1);
  }

  #find(direction: -1 | 1): void {
    if (!this.#query) return;
    const viewport = this.#viewport();
    viewport.query = this.#query;
    const matches = viewport.matches();
    const from = this.#match ?? viewport.topIndex - direction;
    const onward = direction > 0 ? matches.find((index) => index > from) : matches.findLast((index) => index < from);
    this.#match = onward ?? matches.at(direction > 0 ? 0 : -1) ?? null;
    this.#status = this.#match === null ? 'no match' : `match ${matches.indexOf(this.#match) + 1} of ${matches.length}`;
    if (this.#match !== null) viewport.showMatch(this.#match);
  }
}
