import type { Rendered } from '../terminal/frame.ts';
import { type Line, parseRow, textOf } from '../text/line.ts';
import type { Theme } from '../theme/theme.ts';

/** How text is drawn. It is replaced, never changed, so drawn rows stay valid while this is the same object. */
export interface DisplayOptions {
  readonly theme: Theme;
  readonly reasoning: boolean;
  /** How many lines of a tool call's detail are shown. */
  readonly toolLines: number;
  /** Text as it was written, without Markdown. */
  readonly plain: boolean;
}

/** Items that are drawn only when they come into view. An item that changes is replaced by a new object. */
export interface Document<Item extends object> {
  /** Items keep their index when older ones are dropped. */
  readonly first: number;
  readonly end: number;
  /** Called before each drawing, for a document whose items depend on the width. */
  layOut?(width: number): void;
  at(index: number): Item | undefined;
  draw(item: Item, width: number, display: DisplayOptions): Line[];
  /** For search and for the clipboard. */
  textOf(item: Item): string;
}

export function listDocument<Item extends object>(
  items: readonly Item[],
  reader: Pick<Document<Item>, 'draw' | 'textOf'>,
): Document<Item> {
  return {
    first: 0,
    get end() {
      return items.length;
    },
    at: (index) => items[index],
    ...reader,
  };
}

export function textsOf(document: Document<object>, from = document.first, end = document.end): string[] {
  return Array.from({ length: end - from }, (_, i) => {
    const item = document.at(from + i);
    return item ? document.textOf(item) : '';
  });
}

/** A component as a document, one item a row, so that it can be scrolled and searched. */
export function renderedDocument(render: (width: number) => Rendered): Document<Line> {
  const lines: Line[] = [];
  let shown: Rendered | undefined;
  const layOut = (width: number): void => {
    const rendered = render(width);
    if (rendered !== shown) lines.splice(0, Infinity, ...rendered.rows.map(parseRow));
    shown = rendered;
  };
  return Object.assign(listDocument(lines, { draw: (line) => [line], textOf }), { layOut });
}
