import type { App } from '../app.ts';
import { type Block, indexAt, type Rendered, type Size } from '../terminal/frame.ts';
import type { Key, Mouse } from '../terminal/input.ts';
import { paint } from '../text/line.ts';
import { cycle } from '../text/list.ts';

const MAX_WIDTH = 120;
const STEPS: Record<string, number> = { up: -1, 'ctrl+p': -1, down: 1, 'ctrl+n': 1, 'wheel-up': -1, 'wheel-down': 1 };

/** Keeps the chosen item of a list, and puts its dialog in the middle of the screen, above any messages. */
export class ListDialog {
  chosen = 0;
  readonly #app: App;
  readonly #length: () => number;

  constructor(app: App, length: () => number) {
    this.#app = app;
    this.#length = length;
  }

  /** False for a key that does not move in the list. */
  move({ name }: Pick<Key, 'name'>): boolean {
    const step = STEPS[name];
    if (step) this.chosen = cycle(this.chosen, step, this.#length());
    return step !== undefined;
  }

  draw(screen: Size, render: (size: Size) => Rendered): { blocks: Block[]; rendered: Rendered; x: number } {
    const { theme, messages } = this.#app;
    const width = Math.min(screen.width, MAX_WIDTH);
    const x = Math.floor((screen.width - width) / 2);
    const said = messages.draw(width, Math.floor(screen.height / 3), theme).map(paint);
    const height = screen.height - said.length;
    const rendered = render({ width, height });
    const onMouse = (mouse: Mouse): void => {
      if (mouse.action === 'press') this.chosen = indexAt(rendered, mouse) ?? this.chosen;
      else this.move({ name: mouse.action });
    };
    const dialog = { x, y: 0, width, rows: rendered.rows, onMouse };
    return { blocks: [dialog, { x, y: height, width, rows: said }], rendered, x };
  }
}
