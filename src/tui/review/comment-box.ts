import type { LineComment } from '../../cohort/state/race-event.ts';
import { resultsOf } from '../../cohort/state/race-state.ts';
import { edit } from '../composer/editing-keys.ts';
import { Editor } from '../composer/editor.ts';
import { editorRows } from '../composer/editor-rows.ts';
import type { RaceViewState } from '../race/view-state.ts';
import type { Point } from '../terminal/frame.ts';
import type { Key } from '../terminal/input.ts';
import { paint, span } from '../text/line.ts';
import { safeLine } from '../text/safe.ts';
import { clip } from '../text/width.ts';
import type { DiffPage } from './diff-page.ts';
import { isSamePlace, type LinePlace } from './marks.ts';

const MAX_ROWS = 3;
const MOVES: Record<string, number> = { up: -1, down: 1, pageup: -10, pagedown: 10 };

/** A comment that is being written. The arrows choose its line. */
export class CommentBox {
  static readonly HINTS = ' ↑↓ choose the line · enter keep (empty: remove) · esc cancel';
  readonly editor = new Editor();
  readonly #view: RaceViewState;
  readonly #diff: DiffPage;
  /** The lanes' results when the user began, since a line's number means nothing in a later one. */
  readonly #results: Record<string, string | null>;
  #place: LinePlace;

  /** On the line that was clicked, or else the first added one on screen. Null if the diff has no line. */
  static open(view: RaceViewState, diff: DiffPage): CommentBox | null {
    const { viewport, places } = diff;
    const shown = places.filter(({ index }) => viewport.shows(index));
    const isAdded = ({ index, place }: (typeof places)[number]): boolean => {
      const row = viewport.document.at(index);
      return row?.kind === 'line' && row.pair.changed && place.side === 'new' && place.lane === view.focused.lane.id;
    };
    const start =
      shown.findLast(({ index }) => index === viewport.pressed) ??
      shown.find(isAdded) ??
      places.find(({ index }) => index >= viewport.topIndex) ??
      places.at(-1);
    return start ? new CommentBox(view, diff, start.place) : null;
  }

  private constructor(view: RaceViewState, diff: DiffPage, place: LinePlace) {
    this.#view = view;
    this.#diff = diff;
    this.#results = resultsOf(view.shown);
    this.#place = place;
    this.editor.set(this.#kept?.text ?? '');
  }

  get #kept(): LineComment | undefined {
    return this.#view.race.state.comments.find((comment) => isSamePlace(comment, this.#place));
  }

  get #position(): number {
    return this.#diff.places.findIndex(({ place }) => isSamePlace(place, this.#place));
  }

  /** Also marks its line in the diff. */
  draw(width: number): { rows: string[]; cursor: Point } {
    const { accent } = this.#view.app.theme;
    const { lane, path, line, side } = this.#place;
    this.#diff.viewport.select(this.#diff.places[this.#position]?.index ?? null);
    const title = ` To ${lane}, on ${safeLine(path)}:${line}${side === 'old' ? ' as it was' : ''}`;
    const { rows, cursor } = editorRows(this.editor, { width: width - 3, height: MAX_ROWS });
    return {
      rows: [paint(clip([span(title, accent)], width)), ...rows.map((row, y) => `${y === 0 ? ' ❯ ' : '   '}${row}`)],
      cursor: { x: cursor.x + 3, y: cursor.y + 1 },
    };
  }

  onKey(key: Key): void {
    const step = MOVES[key.name];
    if (step) this.#moveTo(Math.min(Math.max(0, this.#position + step), this.#diff.places.length - 1));
    else edit(this.editor, key);
  }

  chooseRow(index: number | undefined): void {
    this.#moveTo(this.#diff.places.findLastIndex((place) => place.index === index));
  }

  /** A new comment replaces the one that its line has. */
  async keep(): Promise<void> {
    const { race } = this.#view;
    const [{ text }, before] = [this.editor, this.#kept];
    if (text === before?.text) return;
    const result = this.#results[this.#place.lane] ?? undefined;
    if (text.trim()) await race.send({ type: 'comment', ...this.#place, text, result });
    if (before) await race.send({ type: 'remove_comment', id: before.id });
  }

  /** What the user has typed goes along to the new line. Until then, the box shows that line's own comment. */
  #moveTo(position: number): void {
    const isUntouched = this.editor.text === (this.#kept?.text ?? '');
    this.#place = this.#diff.places[position]?.place ?? this.#place;
    if (isUntouched) this.editor.set(this.#kept?.text ?? '');
  }
}
