import { isInPlace, waitingLanes } from '../../cohort/state/race-state.ts';
import type { Composer } from '../composer/composer.ts';
import { editorRows } from '../composer/editor-rows.ts';
import type { Block, Point, Size } from '../terminal/frame.ts';
import { type Line, paint, span } from '../text/line.ts';
import { clip, widthOf } from '../text/width.ts';
import { statusLine } from './status-line.ts';
import type { RaceViewState } from './view-state.ts';

const MENU: Size = { width: 76, height: 8 };
const MAX_COMPOSER_ROWS = 8;
/** What messages never take: the scoreboard's head, tabs, a small pane, the composer and the status line. */
const ROWS_KEPT = 8;

function promptOf({ app: { theme }, panes, targets, focused }: RaceViewState): Line {
  if (panes.length === 1) return [span(' ❯ ', theme.accent)];
  return [targets ? span(` ${focused.lane.id} ❯ `, focused.style(theme)) : span(' all ❯ ', theme.accent)];
}

function placeholderOf({ race, targets }: RaceViewState): string {
  const [asker] = waitingLanes(race.state);
  if (asker && race.state.lanes.length === 1) return 'Type your answer';
  if (asker && !targets) return `Type an answer for all lanes, or /to ${asker.id} and one for ${asker.id} alone`;
  if (race.state.phase === 'running') return 'Steer the running lanes, or / for commands';
  if (race.state.phase === 'examining') return 'A task would cancel the examiner. / for commands';
  if (isInPlace(race.state)) return 'Type a task for your own folder. / for commands, @ for files';
  return race.state.title === null
    ? 'Type a task. / for commands, @ for files'
    : 'Type the next task, or / for commands';
}

/** Messages, the composer and the status line. The cursor is counted from the first of these rows. */
export function footer(
  view: RaceViewState,
  composer: Composer,
  { width, height }: Size,
): { rows: string[]; cursor: Point } {
  const { theme, messages } = view.app;
  // Before the first task the panes are empty, and the launch notices matter more.
  const spare = height - view.panes.slice(0, height / 4).length - ROWS_KEPT;
  const maxRows = view.race.state.title === null ? spare : Math.min(spare, Math.floor(height * 0.4));
  const said = messages.draw(width, Math.max(2, maxRows), theme).map(paint);
  const prompt = promptOf(view);
  const indent = widthOf(prompt);
  const room = { width: width - indent, height: Math.max(1, Math.min(MAX_COMPOSER_ROWS, Math.floor(height / 4))) };
  const { rows, cursor } = editorRows(composer.editor, room);
  const typed = composer.editor.text ? rows : [paint(clip([span(placeholderOf(view), theme.dim)], room.width))];
  const composed = typed.map((row, i) => (i === 0 ? paint(prompt) : ' '.repeat(indent)) + row);
  return {
    rows: [...said, ...composed, paint(statusLine(view, width))],
    cursor: { x: indent + cursor.x, y: said.length + cursor.y },
  };
}

/** The completions, in a box that is `width` wide. No rows when there are none. */
export function completionMenu(
  { app }: RaceViewState,
  composer: Composer,
  screen: Size,
): Pick<Block, 'rows' | 'width'> {
  const { suggestions } = composer.menu;
  const width = Math.min(screen.width, MENU.width);
  if (suggestions.length === 0) return { rows: [], width };
  const maxItems = Math.max(1, Math.min(MENU.height, Math.floor(screen.height / 3)));
  return { rows: app.render.Menu({ width, suggestions, chosen: composer.chosen ?? 0, maxItems }).rows, width };
}
