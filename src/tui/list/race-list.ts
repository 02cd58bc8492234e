import { basename } from 'node:path';
import { type CohortSummary, listCohorts, type SummaryCache } from '../../cohort/listing.ts';
import type { RaceClient } from '../../lanes/race/client.ts';
import { projectFilter } from '../../lanes/race/find-race.ts';
import { createRace } from '../../lanes/race/open-race.ts';
import type { RaceOptions } from '../../lanes/race/options.ts';
import { existingFolder } from '../../profiles/config/paths.ts';
import { ageOf, costOf, outcomeOf } from '../../report/race/outcome.ts';
import type { App } from '../app.ts';
import { pickRace } from '../dialogs/lane-picker.ts';
import { ListDialog } from '../dialogs/list-dialog.ts';
import { askToQuit } from '../dialogs/quit-question.ts';
import type { ActionIn } from '../keys/actions.ts';
import type { Frame, Size } from '../terminal/frame.ts';
import type { Key } from '../terminal/input.ts';
import type { View } from '../view.ts';
import { byNeed, needOf } from './order.ts';

const LOOK_MS = 1000;

interface ListOptions {
  options: RaceOptions;
  isHere(race: CohortSummary): boolean;
  /** The race to put the cursor on. */
  chosenId: string | undefined;
  onDone(race: RaceClient | null): void;
}

/** The project's races, kept up to date. */
class RaceList implements View {
  readonly #app: App;
  readonly #given: ListOptions;
  readonly #list: ListDialog;
  readonly #cache: SummaryCache = new Map();
  readonly #faults = new Set<string>();
  readonly #timer = setInterval(() => this.#app.attempt(() => this.refresh()), LOOK_MS);
  #all: CohortSummary[] = [];
  #shown: CohortSummary[] = [];
  #showsAll = false;
  /** What is typed meanwhile is meant for the race, and must not act on the list. */
  #isOpening = false;

  constructor(app: App, given: ListOptions) {
    this.#app = app;
    this.#given = given;
    this.#list = new ListDialog(app, () => this.#shown.length);
  }

  async refresh(): Promise<void> {
    const onFault = (fault: string): void => {
      if (!this.#faults.has(fault)) this.#app.say(fault, 'warn');
      this.#faults.add(fault);
    };
    this.#all = await listCohorts(this.#app.config.storageRoot, onFault, this.#cache);
    this.#arrange();
  }

  draw(size: Size): Frame {
    const { keys, render, terminal, config } = this.#app;
    const { chosen } = this.#list;
    const races = this.#shown.map((race) => ({
      ...race,
      ...{ outcome: outcomeOf(race), cost: costOf(race), age: ageOf(race), need: needOf(race) },
    }));
    const project = this.#showsAll ? null : basename(existingFolder(this.#given.options.workdir ?? '.'));
    const hints = keys.hints({
      ...(races.length > 0 && { open_race: 'open' }),
      new_race: 'new race',
      pick_lanes: 'other agents',
      toggle_projects: this.#showsAll ? 'this project' : 'all projects',
      close: 'quit',
    });
    if (config.tui.title !== 'off') terminal.screen.setTitle('races · chimera');
    const { blocks } = this.#list.draw(size, (room) => render.RaceList({ ...room, races, chosen, project, hints }));
    return { blocks, cursor: null };
  }

  onKey(key: Key): void {
    const app = this.#app;
    if (this.#isOpening || this.#list.move(key)) return;
    const action = app.keys.actionOf('list', key.name);
    app.messages.dismiss();
    if (action) app.attempt(() => this.#act(action));
    else if (app.keys.goesBack(key.name)) app.attempt(() => askToQuit(app));
  }

  onClose(): void {
    clearInterval(this.#timer);
    this.#given.onDone(null);
  }

  /** The cursor stays on its race when the order changes. */
  #arrange(): void {
    const chosenId = this.#shown[this.#list.chosen]?.id ?? this.#given.chosenId;
    this.#shown = byNeed(this.#showsAll ? this.#all : this.#all.filter(this.#given.isHere));
    this.#list.chosen = Math.max(
      0,
      this.#shown.findIndex(({ id }) => id === chosenId),
    );
  }

  async #act(action: ActionIn<'list'>): Promise<void> {
    if (action === 'toggle_projects') {
      this.#showsAll = !this.#showsAll;
      return this.#arrange();
    }
    this.#isOpening = true;
    try {
      const race = await this.#raceFor(action);
      if (!race) return;
      this.#given.onDone(race);
      this.#app.close(this);
    } finally {
      this.#isOpening = false;
    }
  }

  async #raceFor(action: ActionIn<'list'>): Promise<RaceClient | null> {
    const { options } = this.#given;
    const chosen = this.#shown[this.#list.chosen];
    if (action === 'open_race') return chosen ? this.#app.races.open(chosen.id) : null;
    const models = options.models ?? this.#app.config.race.models;
    const isolated = { ...options, isolation: options.isolation === 'inplace' ? undefined : options.isolation };
    if (action === 'pick_lanes' || models === undefined) return pickRace(this.#app, isolated);
    return (await createRace({ ...isolated, models })).useOwnProcess('tethered');
  }
}

/** Shows the list until the user opens or starts a race, or quits, which gives null. */
export async function showList(app: App, options: RaceOptions, chosenId?: string): Promise<RaceClient | null> {
  const isHere = await projectFilter(app.config.storageRoot, existingFolder(options.workdir ?? '.'));
  return new Promise((onDone) => {
    const list = new RaceList(app, { options, isHere, chosenId, onDone });
    app.attempt(() => list.refresh().finally(() => app.open(list)));
  });
}
