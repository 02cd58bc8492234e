import type { RaceClient } from '../../lanes/race/client.ts';
import { createRace } from '../../lanes/race/open-race.ts';
import type { RaceOptions } from '../../lanes/race/options.ts';
import { rememberModels } from '../../profiles/config/remember-models.ts';
import { runnableLanes } from '../../profiles/specs/choices.ts';
import type { App } from '../app.ts';
import type { Frame, Size } from '../terminal/frame.ts';
import type { Key } from '../terminal/input.ts';
import type { View } from '../view.ts';
import { ListDialog } from './list-dialog.ts';

class LanePicker implements View {
  readonly #app: App;
  readonly #list: ListDialog;
  readonly #choices: ReturnType<typeof runnableLanes>;
  readonly #start: (models: string) => void;
  readonly onClose: () => void;
  /** In the order of ticking, which becomes the order of the lanes. */
  readonly #ticked = new Set<string>();

  constructor(app: App, start: (models: string) => void, onClose: () => void) {
    this.#app = app;
    this.#list = new ListDialog(app, () => this.#choices.length);
    this.#choices = runnableLanes(app.config);
    this.#start = start;
    this.onClose = onClose;
  }

  draw(size: Size): Frame {
    const choices = this.#choices.map((choice) => ({ ...choice, ticked: this.#ticked.has(choice.spec) }));
    const props = { choices, chosen: this.#list.chosen, models: this.#models() };
    const { blocks } = this.#list.draw(size, (room) => this.#app.render.LanePicker({ ...room, ...props }));
    return { blocks, cursor: null };
  }

  onKey(key: Key): void {
    if (this.#list.move(key)) return;
    const spec = this.#choices[this.#list.chosen]?.spec;
    if (key.name === 'space' && spec && !this.#ticked.delete(spec)) this.#ticked.add(spec);
    if (key.name === 'enter' && spec) this.#start(this.#models());
    if (this.#app.keys.goesBack(key.name)) this.#app.close(this);
  }

  #models(): string {
    return [...this.#ticked].join(',') || (this.#choices[this.#list.chosen]?.spec ?? '');
  }
}

/** Asks which lanes to race. Null when the user leaves instead. */
export function pickRace(app: App, options: RaceOptions): Promise<RaceClient | null> {
  return new Promise((resolve) => {
    const start = (models: string): void =>
      app.attempt(async () => {
        app.messages.dismiss();
        resolve((await createRace({ ...options, models })).useOwnProcess('tethered'));
        app.close(picker);
        rememberModels(app.config, models);
      });
    const picker = new LanePicker(app, start, () => resolve(null));
    app.open(picker);
  });
}
