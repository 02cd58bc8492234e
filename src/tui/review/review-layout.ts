import { laneTabs } from '../race/lane-tabs.ts';
import { changeCounts } from '../race/scoreboard.ts';
import type { Viewport } from '../scroll/viewport.ts';
import type { Block, Frame, Rect, Size } from '../terminal/frame.ts';
import { paint, span } from '../text/line.ts';
import { fileList } from './file-list.ts';
import type { Review } from './review.ts';
import { verdictPanel } from './verdict-panel.ts';

const LIST_WIDTH = { min: 26, max: 44 };
/** Below these, the diff needs the file list's room. */
const MIN_WIDTH_FOR_LIST = { unified: 70, split: 150 };

function hintsOf({ view: { app, race }, lane, page, diff }: Review): string {
  const keys = app.keys.hints({
    ...(!race.inPlace && { land: `land ${lane.id}` }),
    ...(race.lanes.length > 1 && { next_result: 'lane' }),
    toggle_verdict: page === 'diff' ? 'verdict' : 'diff',
    ...(page === 'diff' && { toggle_split: diff.split ? 'unified' : 'split', next_section: 'file' }),
    ...(page === 'diff' && race.lanes.length > 1 && { compare: 'compare' }),
    close: 'back',
  });
  return ` ${keys} · ? keys`;
}

function textBlock({ view }: Review, viewport: Viewport<object>, rect: Rect): Block {
  return {
    ...rect,
    rows: viewport.draw(rect, view.app.appearance.display),
    onMouse: (mouse) => viewport.onMouse(mouse),
  };
}

function verdictPage(review: Review, area: Rect): Block[] {
  const { verdict } = review;
  const rect = { x: 1, y: area.y + 1, width: area.width - 2, height: area.height - 1 };
  verdict.write(rect.width);
  review.shownDispute = verdict.card?.dispute ?? null;
  return [textBlock(review, verdict.viewport, rect)];
}

function diffPage(review: Review, area: Rect): Block[] {
  const { view, diff, lane, against } = review;
  const { card } = review.verdict;
  const { width } = area;
  const room = { width: width - 2, height: Math.floor(area.height * 0.55) };
  const panel = verdictPanel(view.race.results.report(), card, room, view.app.theme);
  review.shownDispute = panel.hasCard ? (card?.dispute ?? null) : null;

  const above = panel.rows.length > 0 ? panel.rows.length + 1 : 0;
  const below = { y: area.y + above, height: area.height - above };
  const hasList = below.height > 4 && width >= MIN_WIDTH_FOR_LIST[diff.split ? 'split' : 'unified'];
  const listWidth = hasList ? Math.max(LIST_WIDTH.min, Math.min(LIST_WIDTH.max, Math.floor(width * 0.28))) : 0;
  const title = `${against?.id ?? 'base'} → ${lane.id}`;
  return [
    { x: 1, y: area.y + 1, width: room.width, rows: panel.rows.map(paint) },
    ...(hasList ? [fileList(view.app, diff, title, { ...below, x: 0, width: listWidth })] : []),
    textBlock(review, diff.viewport, {
      x: listWidth + 1,
      y: below.y + 1,
      width: width - listWidth - 1,
      height: below.height - 1,
    }),
  ];
}

export function drawReview(review: Review, size: Size): Frame {
  const { view, lane, against } = review;
  const { theme } = view.app;
  const foot = review.controls.foot(size, hintsOf(review));
  const tabs = laneTabs(view, {
    y: 0,
    width: size.width,
    chosen: view.race.lanes.indexOf(lane),
    choose: (index) => review.choose(index),
    extra: (pane) =>
      pane.lane === lane && against
        ? [span(` against ${against.id}`)]
        : [span(' '), ...changeCounts(pane.lane.state.lines, theme)],
  });
  const area = { x: 0, y: 1, width: size.width, height: Math.max(2, foot.top - 1) };
  const page = review.page === 'diff' ? diffPage(review, area) : verdictPage(review, area);
  if (review.shownDispute) view.seenDisputes.add(review.shownDispute.id);
  return { blocks: [tabs, ...page, ...foot.blocks], cursor: foot.cursor };
}
