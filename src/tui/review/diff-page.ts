import type { RaceLane } from '../../cohort/state/race-state.ts';
import type { FileChange } from '../../workspace/store.ts';
import type { RaceViewState } from '../race/view-state.ts';
import { listDocument } from '../scroll/document.ts';
import { Viewport } from '../scroll/viewport.ts';
import { type Diff, type DiffRow, diffRows, readDiff, textOfRow } from './diff-rows.ts';
import { drawDiffRow } from './draw-diff-row.ts';

const MAX_PATCH_BYTES = 32 * 1024 * 1024;
const NO_DIFF: Diff = { changes: [], files: [] };

function viewportOn(rows: readonly DiffRow[]): Viewport<DiffRow> {
  return new Viewport(listDocument(rows, { draw: drawDiffRow, textOf: textOfRow }), 'top');
}

/** The diff of one lane against the base or another lane, and the reader's place in it. */
export class DiffPage {
  viewport = viewportOn([]);
  split = false;
  readonly #view: RaceViewState;
  #diff = NO_DIFF;
  /** The row at which each changed file starts. */
  #starts: number[] = [];
  #pair = '';
  #trees = '';

  constructor(view: RaceViewState) {
    this.#view = view;
  }

  get changes(): readonly FileChange[] {
    return this.#diff.changes;
  }

  get fileIndex(): number {
    const top = this.viewport.topIndex;
    return Math.max(
      0,
      this.#starts.findLastIndex((start) => start <= top),
    );
  }

  /** Starts to read the diff, unless it is the one on show. A running lane's is read again as its files change. */
  follow(lane: RaceLane, against: RaceLane | null): void {
    const [pair, trees] = [`${lane.id} ${against?.id}`, `${lane.state.tree} ${against?.state.tree}`];
    if (pair === this.#pair && trees === this.#trees) return;
    if (pair !== this.#pair) this.#show(NO_DIFF, 'reading…');
    [this.#pair, this.#trees] = [pair, trees];
    const { app, race } = this.#view;
    app.attempt(async () => {
      const changes = await race.diffs.changes(lane.id, against?.id);
      const patch =
        changes.length > 0 ? await race.diffs.patch(lane.id, against?.id, [], MAX_PATCH_BYTES) : Buffer.alloc(0);
      if (pair !== this.#pair || trees !== this.#trees) return;
      const tooLarge = patch.length > MAX_PATCH_BYTES;
      if (tooLarge)
        app.say(`this diff is too large to show; \`chimera diff ${race.state.id} ${lane.id}\` prints it`, 'warn');
      const nothing = against ? `${lane.id} and ${against.id} are identical` : `${lane.id} has changed nothing`;
      const place = this.viewport.topIndex;
      this.#show(readDiff(changes, tooLarge ? '' : patch.toString()), nothing);
      this.viewport.show(Math.min(place, this.viewport.document.end - 1));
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

  #show(diff: Diff, whenEmpty: string): void {
    const rows: DiffRow[] = diff.changes.length > 0 ? diffRows(diff, this.split) : [{ kind: 'note', text: whenEmpty }];
    this.#diff = diff;
    this.#starts = rows.flatMap((row, index) => (row.kind === 'file' ? index : []));
    this.viewport = viewportOn(rows);
  }
}
