import { oneLine } from '../../events/plain-text.ts';
import type { Frame, Size } from './frame.ts';
import { InlinePainter } from './inline-painter.ts';
import { ALTERNATE_SCREEN, CURSOR, MOUSE, SESSION, SYNCHRONIZED } from './modes.ts';
import { moveTo, Painter } from './painter.ts';
import { restoreOnKill } from './restore-on-kill.ts';

/** The output side of the terminal. `close` undoes every mode that it has set. */
export class Screen {
  readonly #out: NodeJS.WriteStream;
  readonly #fullScreen: { on: string; off: string };
  readonly #painter = new Painter();
  readonly #inlinePainter = new InlinePainter();
  #state: 'closed' | 'inline' | 'full' = 'closed';
  #title = '';
  #cursor = '';
  #setRestoreSequence: ((sequence: string) => void) | undefined;

  constructor(out: NodeJS.WriteStream, mouse: boolean) {
    this.#out = out;
    const modes = mouse ? [ALTERNATE_SCREEN, MOUSE] : [ALTERNATE_SCREEN];
    this.#fullScreen = { on: modes.map(({ on }) => on).join(''), off: modes.map(({ off }) => off).join('') };
  }

  get size(): Size {
    // A pty that nobody has sized reports zeros.
    return { width: this.#out.columns || 80, height: this.#out.rows || 24 };
  }

  /** Shows a frame, taking the terminal first if need be. */
  paint(frame: Frame): void {
    const state = frame.scrollback ? 'inline' : 'full';
    const entering = this.#enter(state);
    const rows = state === 'full' ? this.#painter.paint(frame, this.size.height) : this.#inlinePainter.paint(frame);
    const cursor = frame.cursor ? (state === 'full' ? moveTo(frame.cursor) : '') + CURSOR.on : '';
    if (!entering && !rows && cursor === this.#cursor) return;
    this.#cursor = cursor;
    this.write(entering + SYNCHRONIZED.on + CURSOR.off + rows + cursor + SYNCHRONIZED.off);
    if (!entering) return;
    this.#setRestoreSequence ??= restoreOnKill();
    this.#setRestoreSequence(this.#leaving());
  }

  /** The next frame is painted whole. */
  invalidate(): void {
    this.#painter.forget();
    if (this.#state === 'inline') this.write(this.#inlinePainter.erase());
  }

  close(): void {
    if (this.#state === 'closed') return;
    this.write(this.#leaving() + this.#inlinePainter.erase());
    this.#setRestoreSequence?.('');
    this.#state = 'closed';
    this.#title = '';
  }

  setTitle(title: string): void {
    if (title !== this.#title) this.write(`\x1b]2;${oneLine(title, 120)}\x07`);
    this.#title = title;
  }

  copy(text: string): void {
    this.write(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);
  }

  /** A desktop notification where the terminal has them, and the bell. */
  notify(text: string): void {
    this.write(`\x1b]9;${oneLine(text, 200)}\x1b\\\x07`);
  }

  write(text: string): void {
    this.#out.write(text);
  }

  #enter(state: 'inline' | 'full'): string {
    const before = this.#state;
    if (state === before) return '';
    this.#state = state;
    this.#painter.forget();
    const session = before === 'closed' ? SESSION.on : '';
    if (state === 'full') return session + this.#fullScreen.on;
    return session + (before === 'full' ? this.#fullScreen.off : '');
  }

  #leaving(): string {
    return (this.#state === 'full' ? this.#fullScreen.off : '') + SESSION.off;
  }
}
