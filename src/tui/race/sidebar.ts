import type { Block, Rect } from '../terminal/frame.ts';
import { type Line, span } from '../text/line.ts';
import { safeLine } from '../text/safe.ts';
import { clipStart } from '../text/width.ts';
import { wrap } from '../text/wrap.ts';
import { toolLine } from '../transcript/draw-item.ts';
import type { RaceViewState } from './view-state.ts';

export const SIDEBAR_WIDTH = 34;
const ROOMY_PANE = 64;

export function hasSidebar({ sidebar, panes }: RaceViewState, width: number): boolean {
  if (width < SIDEBAR_WIDTH * 2) return false;
  return sidebar ?? (width - SIDEBAR_WIDTH) / panes.length >= ROOMY_PANE;
}

/** The focused lane's posture, changed files and tool calls. */
export function sidebar(view: RaceViewState, { x, y, width, height }: Rect): Block {
  const { chrome, theme } = view.app;
  const { lane } = view.focused;
  const { files, toolCalls } = lane.state;
  const heading = (name: string, count: number): Line => [span(name, theme.heading), span(` ${count}`, theme.dim)];
  const posture = wrap([span(safeLine(lane.posture), theme.dim)], width - 4);
  const about = [view.focused.name(theme), ...(posture.length < height / 4 ? posture : [])];
  // Less the frame, two headings and two gaps.
  const room = Math.max(0, height - about.length - 6);
  const paths = files.slice(0, Math.floor(room / 2)).map((path) => [span(clipStart(safeLine(path), width - 4))]);
  const calls = view.focused.toolCalls(room - paths.length).map((call) => toolLine(call, theme));
  const sections = {
    about,
    files: [heading('Files changed', files.length), ...paths],
    calls: [heading('Tool calls', toolCalls), ...calls],
  };
  return { x, y, width, rows: chrome?.sidebar({ width, height, border: theme.border, sections }) ?? [] };
}
