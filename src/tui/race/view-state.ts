import { findLane } from '../../cohort/state/find-lane.ts';
import type { RaceState } from '../../cohort/state/race-state.ts';
import type { AttachedFile } from '../../lanes/race/attachments.ts';
import type { RaceClient } from '../../lanes/race/client.ts';
import type { RaceOptions } from '../../lanes/race/options.ts';
import type { App } from '../app.ts';
import { Pane } from './pane.ts';

/** An open race and how the user is looking at it. Keys and commands act on this; the layouts draw it. */
export class RaceViewState {
  readonly app: App;
  readonly race: RaceClient;
  readonly options: RaceOptions;
  readonly panes: readonly Pane[];
  /** Leaves this race for another. */
  readonly switchTo: (next: RaceClient) => void;
  /** The race as it was last drawn. A landing or an answer names the results in this. */
  shown: RaceState;
  focus = 0;
  zoomed = false;
  /** Null leaves it to the room that there is. */
  sidebar: boolean | null = null;
  branch: string | null = null;
  /** The disputed tests that have been on screen. */
  readonly seenDisputes = new Set<string>();
  /** They go with the next message. */
  attachments: AttachedFile[] = [];

  constructor(app: App, race: RaceClient, options: RaceOptions, switchTo: (next: RaceClient) => void) {
    this.app = app;
    this.race = race;
    this.options = options;
    this.panes = race.state.lanes.map((_, index) => new Pane(race, index));
    this.shown = race.state;
    this.switchTo = switchTo;
  }

  get focused(): Pane {
    return this.panes[this.focus] as Pane;
  }

  /** The lanes that a message goes to. Undefined is all of them. */
  get targets(): string[] | undefined {
    return this.race.state.routing === 'targeted' ? [this.focused.lane.id] : undefined;
  }

  /** The pane of the lane that a letter or a label names; with no name, the focused one. */
  pane(name = ''): Pane {
    if (name === '') return this.focused;
    return this.panes[this.race.state.lanes.indexOf(findLane(this.race.state.lanes, name))] as Pane;
  }

  async send(text: string, as: 'steer' | 'follow_up' = 'steer', lanes = this.targets): Promise<void> {
    const { attachments } = this;
    await this.race.send({ type: 'send', text, attachments, as, lanes });
    this.attachments = this.attachments.filter((file) => !attachments.includes(file));
  }
}
