import { findLane } from '../../cohort/find-lane.ts';
import type { Race } from '../../lanes/race.ts';
import type { RaceEvent } from '../../lanes/race-event.ts';
import type { RaceOptions } from '../../lanes/race-options.ts';
import type { CheckProgress } from '../../verdict/check.ts';
import type { App } from '../app.ts';
import { Pane } from './pane.ts';

/** An open race and how the user is looking at it. Keys and commands act on this; the layouts draw it. */
export class RaceViewState {
  readonly app: App;
  readonly race: Race;
  readonly options: RaceOptions;
  readonly panes: readonly Pane[];
  /** Leaves this race for another. */
  readonly switchTo: (next: Race) => void;
  /** Resolves once the panes show the turns of a resumed race. */
  ready: Promise<unknown> = Promise.resolve();
  focus = 0;
  zoomed = false;
  /** Null leaves it to the room that there is. */
  sidebar: boolean | null = null;
  checking: CheckProgress | null = null;
  branch: string | null = null;
  /** The disputed tests that have been on screen. No landing comes before the one that decides it. */
  readonly seenDisputes = new Set<string>();

  constructor(app: App, race: Race, options: RaceOptions, switchTo: (next: Race) => void) {
    this.app = app;
    this.race = race;
    this.options = options;
    this.panes = race.lanes.map((lane, index) => new Pane(lane, index));
    this.switchTo = switchTo;
  }

  get focused(): Pane {
    return this.panes[this.focus] as Pane;
  }

  /** The lanes that a message goes to. Undefined is all of them. */
  get targets(): string[] | undefined {
    return this.race.routing === 'targeted' ? [this.focused.lane.id] : undefined;
  }

  /** The pane of the lane that a letter or a label names; with no name, the focused one. */
  pane(name = ''): Pane {
    if (name === '') return this.focused;
    return this.panes[this.race.lanes.indexOf(findLane(this.race.lanes, name))] as Pane;
  }

  async send(text: string, as: 'send' | 'followUp' = 'send', laneIds = this.targets): Promise<void> {
    await this.ready;
    await this.race[as](text, laneIds);
  }

  async replayJournals(): Promise<void> {
    for (const pane of this.panes.filter(({ lane }) => lane.state.turns > 0)) {
      for await (const event of this.race.results.events(pane.lane.id)) pane.add(event);
    }
  }

  onEvent(event: RaceEvent): void {
    if (event.lane !== null) this.panes.find(({ lane }) => lane.id === event.lane)?.add(event);
    else if (event.type === 'notice') this.app.say(event.data, 'warn');
    else if (event.type === 'check_progress') this.checking = event.data;
    else if (event.type === 'phase' && event.data !== 'checking') this.checking = null;
  }
}
