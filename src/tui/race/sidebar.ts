import type { Block, Rect } from '../terminal/frame.ts';
import { toolLine } from '../transcript/draw-item.ts';
import type { RaceViewState } from './view-state.ts';

export const SIDEBAR_WIDTH = 34;
const ROOMY_PANE = 64;

export function hasSidebar({ sidebar, panes }: RaceViewState, width: number): boolean {
  if (width < SIDEBAR_WIDTH * 2) return false;
  return sidebar ?? (width - SIDEBAR_WIDTH) / panes.length >= ROOMY_PANE;
}

/** The focused lane's posture, changed files and tool calls. */
export function sidebar({ app, watched: focused }: RaceViewState, { x, y, width, height }: Rect): Block {
  const { posture, state } = focused.lane;
  const calls = focused.toolCalls(height).map((call) => toolLine(call, app.theme));
  const about = { name: focused.name(app.theme), posture, files: state.files, calls, callCount: state.toolCalls };
  return { x, y, width, rows: app.render.Sidebar({ width, height, ...about }).rows };
}
