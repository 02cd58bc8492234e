import type { CohortSummary } from '../../cohort/listing.ts';
import { oneLine } from '../../events/plain-text.ts';
import { outcomeOf } from '../../report/race/outcome.ts';
import type { App } from '../app.ts';
import { edit } from '../composer/editing-keys.ts';
import { Editor } from '../composer/editor.ts';
import { editorRows } from '../composer/editor-rows.ts';
import { type Frame, type Size, slotOf } from '../terminal/frame.ts';
import type { Key } from '../terminal/input.ts';
import type { View } from '../view.ts';
import { ListDialog } from './list-dialog.ts';

function matches(cohort: CohortSummary, filter: string): boolean {
  const { id, title, task, source, lanes } = cohort;
  const all = [id, title, task, source, outcomeOf(cohort), ...lanes.map(({ label }) => label)].join(' ').toLowerCase();
  return filter
    .toLowerCase()
    .split(/\s+/)
    .every((word) => all.includes(word));
}

/** Past races, narrowed by what the user types. */
export class CohortPicker implements View {
  readonly #app: App;
  readonly #all: readonly CohortSummary[];
  readonly #pick: (id: string) => void;
  readonly #list: ListDialog;
  readonly #filter = new Editor();

  constructor(app: App, all: readonly CohortSummary[], pick: (id: string) => void) {
    this.#app = app;
    this.#all = all;
    this.#pick = pick;
    this.#list = new ListDialog(app, () => this.#shown.length);
  }

  get #shown(): CohortSummary[] {
    return this.#all.filter((cohort) => matches(cohort, this.#filter.text));
  }

  draw(size: Size): Frame {
    const races = this.#shown.map((cohort) => ({ ...cohort, outcome: outcomeOf(cohort) }));
    const { chosen } = this.#list;
    const { blocks, rendered, x } = this.#list.draw(size, (room) =>
      this.#app.render.RacePicker({ ...room, races, chosen }),
    );
    const slot = slotOf(rendered, 'filter', { x, y: 0 });
    const { rows, cursor } = editorRows(this.#filter, { width: slot.width, height: 1 });
    return { blocks: [...blocks, { ...slot, rows }], cursor: { x: slot.x + cursor.x, y: slot.y } };
  }

  onKey(key: Key): void {
    const chosen = this.#shown[this.#list.chosen];
    if (this.#list.move(key)) return;
    if (key.name === 'enter' && chosen) this.#pick(chosen.id);
    else if (!key.text && this.#app.keys.goesBack(key.name)) this.#app.close(this);
    else {
      edit(this.#filter, key);
      this.#list.chosen = 0;
    }
  }

  onPaste(text: string): void {
    this.#filter.insert(oneLine(text, 200));
    this.#list.chosen = 0;
  }
}
