import { isInPlace, SINCE_REVIEW } from '../../cohort/state/race-state.ts';
import { counted } from '../../verdict/ranking/phrases.ts';
import type { Choice, Dispute } from '../../verdict/verdict.ts';
import { laneTabs } from '../race/lane-tabs.ts';
import type { Pane } from '../race/pane.ts';
import type { RaceViewState } from '../race/view-state.ts';
import type { PagerControls } from '../scroll/pager-controls.ts';
import type { Viewport } from '../scroll/viewport.ts';
import { type Block, type Frame, indexAt, type Rect, type Size } from '../terminal/frame.ts';
import { span } from '../text/line.ts';
import { changeCounts } from '../theme/styles.ts';
import { CommentBox } from './comment-box.ts';
import type { DiffPage } from './diff-page.ts';
import type { Marks } from './marks.ts';
import type { Ticks } from './ticks.ts';
import type { VerdictPage } from './verdict-page.ts';

export interface ReviewParts {
  readonly view: RaceViewState;
  readonly diff: DiffPage;
  readonly verdict: VerdictPage;
  readonly controls: PagerControls;
  readonly ticks: Ticks;
  readonly marks: Marks;
  readonly commentBox: CommentBox | null;
  pane: Pane;
  against: Pane | null;
  page: 'diff' | 'verdict';
  /** Set by each drawing. A key answers only a question that is on screen. */
  shownDispute: Dispute | null;
  shownChoice: Choice | null;
  choose(index: number): void;
}

const ALL_KEYS = ' · ? keys';
const LIST_WIDTH = { min: 26, max: 44 };
/** Below these, the diff needs the file list's room. */
const MIN_WIDTH_FOR_LIST = { unified: 70, split: 150 };

function hintsOf(
  { view: { app, race }, pane: { lane }, page, diff, ticks, marks }: ReviewParts,
  width: number,
): string {
  const ticked = [...ticks.byLane(race.state)].map(([id, { length }]) => `${length} of ${id}`);
  const { length: unsent } = race.state.comments;
  const keys = app.keys.hints({
    ...(unsent > 0 && { send_comments: `send ${counted(unsent, 'comment')}` }),
    ...(!isInPlace(race.state) && { land: `land ${ticked.length > 0 ? `ticked: ${ticked.join(', ')}` : lane.id}` }),
    ...(marks.against === SINCE_REVIEW && { compare: 'whole diff' }),
    ...(race.state.lanes.length > 1 && { next_result: 'lane' }),
    toggle_verdict: page === 'diff' ? 'verdict' : 'diff',
    ...(page === 'diff' && { comment: 'comment', next_section: 'file' }),
    ...(page === 'diff' && !isInPlace(race.state) && { tick_file: 'tick' }),
    ...(page === 'diff' && race.state.lanes.length > 1 && { side_by_side: 'side by side' }),
    ...(page === 'diff' && { toggle_split: diff.split ? 'unified' : 'split' }),
    close: 'back',
  });
  // Those that do not fit are left out from the end, since the help has them all.
  const hints = keys.split(' · ');
  while (hints.length > 1 && hints.join(' · ').length + ALL_KEYS.length >= width) hints.pop();
  return ` ${hints.join(' · ')}${ALL_KEYS}`;
}

function textBlock({ view, commentBox }: ReviewParts, viewport: Viewport<object>, rect: Rect): Block {
  return {
    ...rect,
    rows: viewport.draw(rect, view.app.appearance.display),
    onMouse(mouse) {
      viewport.onMouse(mouse);
      if (mouse.action === 'press') commentBox?.chooseRow(viewport.indexOnRow(mouse.y));
    },
  };
}

function verdictPage(review: ReviewParts, area: Rect): Block[] {
  const { verdict } = review;
  const rect = { x: 1, y: area.y + 1, width: area.width - 2, height: area.height - 1 };
  review.shownDispute = verdict.card?.dispute ?? null;
  review.shownChoice = review.view.shown.verdict?.choice ?? null;
  return [textBlock(review, verdict.viewport, rect)];
}

function fileList({ view, diff, marks: { lane, against = 'base', ticked } }: ReviewParts, rect: Rect): Block {
  const { changes, fileIndex: chosen } = diff;
  const title = `${against === SINCE_REVIEW ? 'reviewed' : against} → ${lane}`;
  const list = view.app.render.FileList({ width: rect.width, height: rect.height, title, changes, ticked, chosen });
  const onMouse: Block['onMouse'] = (mouse) => {
    if (mouse.action === 'press') diff.showFile(indexAt(list, mouse) ?? -1);
    else if (mouse.action !== 'drag') diff.showFile(chosen + (mouse.action === 'wheel-up' ? -1 : 1));
  };
  return { ...rect, rows: list.rows, onMouse };
}

function diffPage(review: ReviewParts, area: Rect): Block[] {
  const { diff } = review;
  const { width } = area;
  const room = { width: width - 2, height: Math.floor(area.height * 0.55) };
  const panel = review.verdict.panel(room);
  review.shownDispute = panel.card?.dispute ?? null;
  review.shownChoice = (panel.isWhole && review.view.shown.verdict?.choice) || null;

  const above = panel.rows.length > 0 ? panel.rows.length + 1 : 0;
  const below = { y: area.y + above, height: area.height - above };
  const hasList = below.height > 4 && width >= MIN_WIDTH_FOR_LIST[diff.split ? 'split' : 'unified'];
  const listWidth = hasList ? Math.max(LIST_WIDTH.min, Math.min(LIST_WIDTH.max, Math.floor(width * 0.28))) : 0;
  return [
    { x: 1, y: area.y + 1, width: room.width, rows: panel.rows },
    ...(hasList ? [fileList(review, { ...below, x: 0, width: listWidth })] : []),
    textBlock(review, diff.viewport, {
      x: listWidth + 1,
      y: below.y + 1,
      width: width - listWidth - 1,
      height: below.height - 1,
    }),
  ];
}

function footOf(review: ReviewParts, { width, height }: Size): Frame & { top: number } {
  const box = review.commentBox?.draw(width);
  if (!box) return review.controls.foot({ width, height }, hintsOf(review, width));
  const { blocks, top } = review.controls.foot({ width, height }, CommentBox.HINTS);
  const y = top - box.rows.length;
  return {
    top: y,
    blocks: [{ x: 0, y, width, rows: box.rows }, ...blocks],
    cursor: { ...box.cursor, y: y + box.cursor.y },
  };
}

export function drawReview(review: ReviewParts, size: Size): Frame {
  const {
    view,
    marks: { against },
  } = review;
  const { theme } = view.app;
  const foot = footOf(review, size);
  const tabs = laneTabs(view, {
    y: 0,
    width: size.width,
    chosen: review.pane.index,
    choose: (index) => review.choose(index),
    extra: (pane) =>
      pane === review.pane && against
        ? [span(against === SINCE_REVIEW ? ' since your comments' : ` against ${against}`)]
        : [span(' '), ...changeCounts(pane.lane.state.lines, theme)],
  });
  const area = { x: 0, y: 1, width: size.width, height: Math.max(2, foot.top - 1) };
  const page = review.page === 'diff' ? diffPage(review, area) : verdictPage(review, area);
  if (review.shownDispute) view.seenDisputes.add(review.shownDispute.id);
  return { blocks: [tabs, ...page, ...foot.blocks], cursor: foot.cursor };
}
