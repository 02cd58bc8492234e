import { isBusy } from '../../events/lane-state.ts';
import { type Line, paint, span } from '../text/line.ts';
import { banner } from './banner.ts';
import { completionMenu, footer } from './footer.ts';
import type { Layout } from './full-layout.ts';
import { activityLine } from './lane-status.ts';
import type { Pane } from './pane.ts';
import { scoreboard } from './scoreboard.ts';
import type { RaceViewState } from './view-state.ts';

const MARGIN = 4;

function withMargin(view: RaceViewState, pane: Pane, line: Line): string {
  if (view.panes.length === 1) return paint(line);
  const letter = pane === view.examiner ? '?' : pane.lane.id;
  return paint([span(`${letter.padEnd(MARGIN - 2)}│ `.slice(-MARGIN), pane.style(view.app.theme)), ...line]);
}

function itemRows(view: RaceViewState, pane: Pane, from: number, to: number, width: number): string[] {
  const { transcript } = pane;
  return Array.from({ length: Math.max(0, to - from) }, (_, i) => transcript.at(from + i))
    .flatMap((item) => (item ? transcript.draw(item, width - MARGIN, view.app.appearance.display) : []))
    .map((line) => withMargin(view, pane, line));
}

/** Finished lines go into the terminal's own scrollback. Only what can still change is drawn below them. */
export function inlineLayout(): Layout {
  const printed = new Map<Pane, number>();

  const finishedRows = (view: RaceViewState, pane: Pane, width: number): string[] => {
    const { first, finalEnd } = pane.transcript;
    const from = printed.get(pane) ?? 0;
    printed.set(pane, Math.max(from, finalEnd));
    const gap = withMargin(view, pane, [span('… /transcript has the lines left out here', view.app.theme.dim)]);
    return [...(from < first ? [gap] : []), ...itemRows(view, pane, Math.max(from, first), finalEnd, width)];
  };

  return (view, composer, size) => {
    const { width, height } = size;
    const foot = footer(view, composer, size);
    const board = view.panes.length > 1 ? scoreboard(view, width, Math.floor(height / 4)).rows : [];
    const fixed = ['', ...board, ...banner(view, width).map(paint), ...completionMenu(view, composer, size).rows];
    const share = Math.floor(height / 2 / view.panes.length);

    const openRows = (pane: Pane): string[] => {
      if (!isBusy(pane.lane.state)) return [];
      const { finalEnd, end } = pane.transcript;
      const doing = withMargin(view, pane, activityLine(pane, width - MARGIN, view.app.theme));
      return [...itemRows(view, pane, Math.max(finalEnd, end - share), end, width), doing].slice(-Math.max(1, share));
    };

    return () => {
      const scrollback = view.allPanes.flatMap((pane) => finishedRows(view, pane, width));
      // Rows that left the top of the screen could never be painted over again.
      const rows = [...view.allPanes.flatMap(openRows), ...fixed, ...foot.rows].slice(1 - height);
      const cursor = { x: foot.cursor.x, y: Math.max(0, rows.length - foot.rows.length + foot.cursor.y) };
      return { scrollback, blocks: [{ x: 0, y: 0, width, rows }], cursor };
    };
  };
}
