import type { Block, Rect } from '../terminal/frame.ts';
import type { Mouse } from '../terminal/input.ts';
import { type Line, paint, span } from '../text/line.ts';
import { clip, widthOf } from '../text/width.ts';
import { activityLine } from './lane-status.ts';
import type { Pane } from './pane.ts';
import type { RaceViewState } from './view-state.ts';

/** Words set into a frame's top or bottom edge. */
function edgeLabel(line: Line, { x, width }: Rect, y: number): Block[] {
  if (widthOf(line) === 0) return [];
  const label = [span(' '), ...clip(line, width - 6), span(' ')];
  return [{ x: x + 2, y, width: widthOf(label), rows: [paint(label)] }];
}

function focusOnPress(view: RaceViewState, pane: Pane, { action }: Mouse): void {
  if (action === 'press') view.focus = view.panes.indexOf(pane);
}

/** All of a pane but its text: the frame, with the lane's name above and what it is doing below. */
export function paneChrome(view: RaceViewState, pane: Pane, rect: Rect): Block[] {
  const { chrome, theme, keys } = view.app;
  const { x, y, width, height } = rect;
  const heavy = pane === view.focused && view.panes.length > 1;
  const rows = chrome?.frame({ width, height, heavy, border: heavy ? pane.style(theme) : theme.border }) ?? [];
  const scrolled = [span(`scrolled back · ${keys.hints({ dismiss: 'to the end' })}`, theme.warn)];
  const foot = pane.viewport.following ? activityLine(pane.lane, width - 6, theme) : scrolled;
  return [
    { x, y, width, rows, onMouse: (mouse) => focusOnPress(view, pane, mouse) },
    ...edgeLabel(pane.name(theme), rect, y),
    ...edgeLabel(foot, rect, y + height - 1),
  ];
}

export function paneText(view: RaceViewState, pane: Pane, rect: Rect): Block {
  const size = { width: rect.width - 4, height: rect.height - 2 };
  return {
    x: rect.x + 2,
    y: rect.y + 1,
    width: size.width,
    rows: pane.viewport.draw(size, view.app.appearance.display),
    onMouse: (mouse) => {
      focusOnPress(view, pane, mouse);
      pane.onMouse(mouse);
    },
  };
}
