import type { Rect, Size } from '../terminal/frame.ts';

/** With its frame. Below this a pane shows too little to follow. */
const MIN_PANE: Size = { width: 38, height: 8 };
const COMFORTABLE: Size = { width: 80, height: 20 };

export interface GridShape {
  columns: number;
  /** How many panes show at once. When there are more lanes, tabs lead to them. */
  panes: number;
}

/** The grid whose panes come nearest to a comfortable size, or else one row of as many as fit. */
export function chooseGrid(lanes: number, { width, height }: Size): GridShape {
  let best = { columns: 0, score: 0 };
  for (let columns = 1; columns <= lanes; columns++) {
    const rows = Math.ceil(lanes / columns);
    if (width / columns < MIN_PANE.width || height / rows < MIN_PANE.height) continue;
    const comfort = Math.min(width / columns / COMFORTABLE.width, height / rows / COMFORTABLE.height);
    const score = (comfort * lanes) / (columns * rows);
    if (score >= best.score * 0.9) best = { columns, score };
  }
  if (best.columns > 0) return { columns: best.columns, panes: lanes };
  const columns = Math.max(1, Math.min(lanes, Math.floor(width / MIN_PANE.width)));
  return { columns, panes: columns };
}

/** Splits an area among `count` panes, leaving no cell over. A short last row has wider panes. */
export function tile(area: Rect, count: number, columns: number): Rect[] {
  const edge = (length: number, parts: number, index: number): number => Math.floor((length * index) / parts);
  const rows = Math.ceil(count / columns);
  return Array.from({ length: count }, (_, index) => {
    const [row, column] = [Math.floor(index / columns), index % columns];
    const across = Math.min(columns, count - row * columns);
    const [x, y] = [edge(area.width, across, column), edge(area.height, rows, row)];
    const [right, bottom] = [edge(area.width, across, column + 1), edge(area.height, rows, row + 1)];
    return { x: area.x + x, y: area.y + y, width: right - x, height: bottom - y };
  });
}
