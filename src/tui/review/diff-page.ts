import { type RaceLane, SINCE_REVIEW } from '../../cohort/state/race-state.ts';
import type { RaceViewState } from '../race/view-state.ts';
import { listDocument } from '../scroll/document.ts';
import { Viewport } from '../scroll/viewport.ts';
import { type Diff, type DiffRow, diffRows, type ReviewedChange, readDiff, textOfRow } from './diff-rows.ts';
import { drawDiffRow } from './draw-diff-row.ts';
import { type MarkedRows, type Marks, withMarks } from './marks.ts';

const MAX_PATCH_BYTES = 32 * 1024 * 1024;
const NO_DIFF: Diff = { changes: [], files: [] };

function viewportOn(rows: readonly DiffRow[]): Viewport<DiffRow> {
  return new Viewport(listDocument(rows, { draw: drawDiffRow, textOf: textOfRow }), 'top');
}

function whenEmpty({ lane, against }: Marks): string {
  if (against === SINCE_REVIEW) return `${lane} has changed nothing since your comments`;
  return against ? `${lane} and ${against} are identical` : `${lane} has changed nothing`;
}

/** The diff of one lane against the base, another lane or the last review, and the reader's place in it. */
export class DiffPage {
  viewport = viewportOn([]);
  split = false;
  readonly #view: RaceViewState;
  #diff = NO_DIFF;
  #plain: DiffRow[] = [];
  #marks: Marks = { lane: '', against: undefined, failures: [], comments: [], ticked: [] };
  #marked: MarkedRows = { rows: [], origins: [], places: [] };
  /** The row at which each changed file starts. */
  #starts: number[] = [];
  #pair = '';
  #trees = '';
  /** The file to stay on when the next diff has been read. */
  #keptPath: string | undefined;

  constructor(view: RaceViewState) {
    this.#view = view;
  }

  get changes(): readonly ReviewedChange[] {
    return this.#diff.changes;
  }

  get places(): MarkedRows['places'] {
    return this.#marked.places;
  }

  get fileIndex(): number {
    const top = this.viewport.topIndex;
    return Math.max(
      0,
      this.#starts.findLastIndex((start) => start <= top),
    );
  }

  /** Starts to read the diff, unless it is the one on show. A running lane's is read again as its files change. */
  follow(lane: RaceLane, other: RaceLane | null, marks: Marks): void {
    const [pair, trees] = [`${lane.id} ${marks.against}`, `${lane.state.tree} ${other?.state.tree} ${lane.reviewed}`];
    const isMarkedAlike = JSON.stringify(marks) === JSON.stringify(this.#marks);
    this.#marks = marks;
    if (pair !== this.#pair) {
      // A reader who is still at the top should see another lane's failed check, which is there.
      if (other || this.viewport.topIndex > 0) this.#keptPath = this.changes[this.fileIndex]?.path ?? this.#keptPath;
      this.#show(NO_DIFF, 'reading…');
    } else if (!isMarkedAlike) this.#keepingPlace(() => this.#mark());
    if (pair === this.#pair && trees === this.#trees) return;
    [this.#pair, this.#trees] = [pair, trees];
    this.#view.app.attempt(async () => {
      const diff = await this.#read(marks);
      if (pair !== this.#pair || trees !== this.#trees) return;
      this.#keepingPlace(() => this.#show(diff, whenEmpty(marks)));
      this.showFile(diff.changes.findIndex(({ path }) => path === this.#keptPath));
      this.#keptPath = undefined;
    });
  }

  toggleSplit(): void {
    const lineAt = (viewport: Viewport<DiffRow>, index: number): number => {
      const row = viewport.document.at(index);
      return row?.kind === 'line' ? (row.pair.new?.number ?? 0) : 0;
    };
    const [file, line] = [this.fileIndex, lineAt(this.viewport, this.viewport.topIndex)];
    this.split = !this.split;
    if (this.changes.length === 0) return;
    this.#show(this.#diff, '');
    let index = this.#starts[file] ?? 0;
    while (index < this.viewport.document.end - 1 && lineAt(this.viewport, index) < line) index++;
    this.viewport.show(index);
  }

  showFile(index: number): void {
    const start = this.#starts[index];
    if (start !== undefined) this.viewport.show(start);
  }

  async #read({ lane, against }: Marks): Promise<Diff> {
    const { app, race } = this.#view;
    const changes = await race.diffs.changes(lane, against);
    const patch = changes.length > 0 ? await race.diffs.patch(lane, against, [], MAX_PATCH_BYTES) : Buffer.alloc(0);
    const tooLarge = patch.length > MAX_PATCH_BYTES;
    const lanes = race.state.lanes.some(({ id }) => id === against) ? `${against} ${lane}` : lane;
    if (tooLarge)
      app.say(`this diff is too large to show; \`chimera diff ${race.state.id} ${lanes}\` prints it`, 'warn');
    return readDiff(changes, tooLarge ? '' : patch.toString(), race.state.subdir);
  }

  #show(diff: Diff, note: string): void {
    this.#diff = diff;
    this.#plain = diff.changes.length > 0 ? diffRows(diff, this.split) : [{ kind: 'note', text: note }];
    this.#mark();
  }

  #mark(): void {
    this.#marked = withMarks(this.#plain, this.#marks, this.split);
    this.#starts = this.#marked.rows.flatMap((row, index) => (row.kind === 'file' ? index : []));
    this.viewport = viewportOn(this.#marked.rows);
  }

  #keepingPlace(change: () => void): void {
    const origin = this.#marked.origins[this.viewport.topIndex] ?? 0;
    change();
    this.viewport.show(this.#marked.origins.indexOf(Math.min(origin, this.#plain.length - 1)));
  }
}
