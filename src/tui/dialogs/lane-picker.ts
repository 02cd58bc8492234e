import { Race } from '../../lanes/race.ts';
import type { RaceOptions } from '../../lanes/race-options.ts';
import { rememberModels } from '../../profiles/config/remember-models.ts';
import { runnableLanes } from '../../profiles/specs/choices.ts';
import type { App } from '../app.ts';
import type { Frame, Size } from '../terminal/frame.ts';
import type { Key } from '../terminal/input.ts';
import { type Line, span } from '../text/line.ts';
import { safeLine } from '../text/safe.ts';
import { wrap } from '../text/wrap.ts';
import type { View } from '../view.ts';
import { ListDialog } from './list-dialog.ts';

const NOTHING_RUNS =
  'No agent is installed and no provider has a key. `chimera doctor` gives the line that fixes each, and ' +
  '`chimera demo` needs neither.';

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
    this.#list = new ListDialog(app);
    this.#choices = runnableLanes(app.config);
    this.#start = start;
    this.onClose = onClose;
  }

  draw(size: Size): Frame {
    const { theme } = this.#app;
    const models = this.#models();
    const outcome = models ? `Races --models ${safeLine(models)}, and remembers that as [race] models.` : NOTHING_RUNS;
    return this.#list.draw(size, {
      head: [[span('Who should race?', theme.heading), span('  This machine can run these.', theme.dim)]],
      items: this.#choices,
      cells: ({ spec, description }): Line[] => [
        [span(this.#ticked.has(spec) ? '[x] ' : '[ ] ', theme.accent), span(safeLine(spec))],
        [span(safeLine(description), theme.dim)],
      ],
      detail: (_, width) => wrap([span(outcome)], width),
      hints: 'space tick · enter start · esc quit',
    });
  }

  onKey(key: Key): void {
    if (this.#list.move(key, this.#choices.length)) return;
    const spec = this.#choices[this.#list.index]?.spec;
    if (key.name === 'space' && spec && !this.#ticked.delete(spec)) this.#ticked.add(spec);
    if (key.name === 'enter' && spec) this.#start(this.#models());
    if (this.#app.keys.goesBack(key.name)) this.#app.quit();
  }

  #models(): string {
    return [...this.#ticked].join(',') || (this.#choices[this.#list.index]?.spec ?? '');
  }
}

/** Asks which lanes to race. Null when the user leaves instead. */
export function pickRace(app: App, options: RaceOptions): Promise<Race | null> {
  return new Promise((resolve) => {
    const start = (models: string): void =>
      app.attempt(async () => {
        app.messages.dismiss();
        resolve(await Race.create({ ...options, models }));
        app.close(picker);
        rememberModels(app.config, models);
      });
    const picker = new LanePicker(app, start, () => resolve(null));
    app.open(picker);
  });
}
