import type { Mouse } from './input.ts';

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Rect = Point & Size;

/** Rows of painted text at a place on the screen. No row is wider than the block; a shorter one is padded. */
export interface Block extends Point {
  width: number;
  rows: readonly string[];
  /** Receives mouse actions over the block, counted from its corner. */
  onMouse?: (mouse: Mouse) => void;
}

/** All that the screen should show. A later block lies over an earlier one. */
export interface Frame {
  blocks: Block[];
  cursor: Point | null;
  /** Set by the inline view: finished rows, which go into the terminal's own scrollback above the blocks. */
  scrollback?: readonly string[];
}

/** What Ink made of a component: its rows, and where its slots lie, counted from its corner. */
export interface Rendered {
  rows: readonly string[];
  slots: ReadonlyMap<string, Rect>;
}

export function contains({ x, y, width, height }: Rect, point: Point): boolean {
  return point.x >= x && point.x < x + width && point.y >= y && point.y < y + height;
}

/** Where a slot lies on the screen, when the component's corner is at `corner`. */
export function slotOf({ slots }: Rendered, name: string, corner: Point = { x: 0, y: 0 }): Rect {
  const { x, y, width, height } = slots.get(name) ?? { x: 0, y: 0, width: 0, height: 0 };
  return { x: corner.x + x, y: corner.y + y, width, height };
}

/** The index of the list item or tab at `point`. */
export function indexAt({ slots }: Rendered, point: Point): number | undefined {
  const [name] = [...slots].find(([each, rect]) => /^\d+$/.test(each) && contains(rect, point)) ?? [];
  return name === undefined ? undefined : Number(name);
}

export function deliverMouse({ blocks }: Frame, mouse: Mouse): void {
  const under = blocks.findLast((block) => contains({ ...block, height: block.rows.length }, mouse));
  under?.onMouse?.({ ...mouse, x: mouse.x - under.x, y: mouse.y - under.y });
}
