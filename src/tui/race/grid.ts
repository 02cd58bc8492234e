import type { Size } from '../terminal/frame.ts';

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
