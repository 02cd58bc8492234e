import type { App } from '../app.ts';
import type { DisplayOptions, Document } from '../scroll/document.ts';
import { PagerControls } from '../scroll/pager-controls.ts';
import { Viewport } from '../scroll/viewport.ts';
import type { Frame, Size } from '../terminal/frame.ts';
import type { Key } from '../terminal/input.ts';
import { paint, span } from '../text/line.ts';
import { chosenLine } from '../text/list.ts';
import { safeLine } from '../text/safe.ts';
import { pad } from '../text/width.ts';
import type { View } from '../view.ts';

export interface PagerOptions {
  title: string;
  start: 'top' | 'end';
  plain?: boolean;
  onSection?(direction: -1 | 1): void;
  onKeep?(): void;
  onClose?(): void;
}

/** A document on the whole screen, with nothing folded and no frame in the way of the terminal's own selection. */
export class Pager implements View {
  title: string;
  readonly controls: PagerControls;
  readonly #app: App;
  readonly #options: PagerOptions;
  #viewport: Viewport<object>;
  #plain: boolean;
  #display: { from: DisplayOptions; own: DisplayOptions } | undefined;

  constructor(app: App, document: Document<object>, options: PagerOptions) {
    this.title = options.title;
    this.controls = new PagerControls(app, () => this.#viewport);
    this.#app = app;
    this.#options = options;
    this.#viewport = new Viewport(document, options.start);
    this.#plain = options.plain ?? false;
  }

  replace(document: Document<object>, start: 'top' | 'end'): void {
    this.#viewport = new Viewport(document, start);
  }

  draw(size: Size): Frame {
    const { width } = size;
    const { keys, theme } = this.#app;
    const hints = keys.hints({
      close: 'back',
      search: 'search',
      next_match: 'next',
      plain_mode: 'plain',
      copy: 'copy',
    });
    const foot = this.controls.foot(size, hints);
    const viewport = this.#viewport;
    const rows = viewport.draw({ width, height: foot.top - 1 }, this.#unfoldedDisplay());
    const place = span(`${Math.round(viewport.progress * 100)}% `);
    const bar = [...pad([span(` ${safeLine(this.title)}`)], width - place.text.length), place];
    const blocks = [
      { x: 0, y: 0, width, rows: [paint(chosenLine(bar, width, theme))] },
      { x: 0, y: 1, width, rows, onMouse: viewport.onMouse.bind(viewport) },
    ];
    return { blocks: [...blocks, ...foot.blocks], cursor: foot.cursor };
  }

  onKey(key: Key): void {
    if (this.controls.onKey(key)) return;
    const action = this.#app.keys.actionOf('pager', key.name);
    if (action === 'plain_mode') this.#plain = !this.#plain;
    else if (action === 'keep_probe') this.#options.onKeep?.();
    else if (action === 'next_section') this.#options.onSection?.(1);
    else if (action === 'prev_section') this.#options.onSection?.(-1);
    else if (this.#app.keys.goesBack(key.name)) this.#app.close(this);
  }

  onPaste(text: string): void {
    this.controls.onPaste(text);
  }

  onClose(): void {
    this.#options.onClose?.();
  }

  #unfoldedDisplay(): DisplayOptions {
    const from = this.#app.appearance.display;
    if (this.#display?.from !== from || this.#display.own.plain !== this.#plain) {
      this.#display = { from, own: { ...from, reasoning: true, toolLines: Infinity, plain: this.#plain } };
    }
    return this.#display.own;
  }
}

export function showPage(app: App, title: string, document: Document<object>): void {
  app.open(new Pager(app, document, { title, start: 'top' }));
}
