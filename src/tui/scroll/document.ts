import { type Line, textOf } from '../text/line.ts';
import type { Theme } from '../theme/theme.ts';

const UNWRAPPED = 1000;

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

/** Draws a paragraph for a width. */
export type Paragraph = (width: number, theme: Theme) => Line[];

/** A page of Chimera's own words, such as the help. */
export function pageDocument(paragraphs: readonly Paragraph[], theme: Theme): Document<Paragraph> {
  return listDocument(paragraphs, {
    draw: (paragraph, width, display) => paragraph(width, display.theme),
    textOf: (paragraph) => paragraph(UNWRAPPED, theme).map(textOf).join('\n'),
  });
}
