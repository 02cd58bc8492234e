import { findLane } from '../../cohort/state/find-lane.ts';
import type { RaceState } from '../../cohort/state/race-state.ts';
import { RefusedError, refusalOf } from '../../events/errors.ts';
import { oneLine } from '../../events/plain-text.ts';
import { type AttachedFile, readAttachments } from '../../lanes/race/attachments.ts';
import type { RaceClient } from '../../lanes/race/client.ts';
import type { CommandOf } from '../../lanes/race/command.ts';
import type { RaceOptions } from '../../lanes/race/options.ts';
import type { App } from '../app.ts';
import { ask } from '../dialogs/ask.ts';
import { Pane } from './pane.ts';
import { Undelivered } from './undelivered.ts';

/** An open race and how the user is looking at it. Keys and commands act on this; the layouts draw it. */
export class RaceViewState {
  readonly app: App;
  readonly race: RaceClient;
  readonly options: RaceOptions;
  readonly panes: readonly Pane[];
  /** Leaves this race for another, or for the list. */
  readonly switchTo: (next: RaceClient | 'list') => void;
  /** The race as it was last drawn. A landing or an answer names the results in this. */
  shown: RaceState;
  focus = 0;
  zoomed = false;
  /** Null leaves it to the room that there is. */
  sidebar: boolean | null = null;
  branch: string | null = null;
  /** The disputed tests that have been on screen. */
  readonly seenDisputes = new Set<string>();
  /** A message is on its way, and the race's process may still be starting. */
  isSending = false;
  #examiner: Pane | undefined;
  /** They go with the next message. */
  attachments: AttachedFile[] = [];
  /** Pasted images, by the mark that stands for each in the composer. One goes with each message that has its mark. */
  readonly #pasted = new Map<string, AttachedFile>();
  readonly undelivered = new Undelivered();

  constructor(app: App, race: RaceClient, options: RaceOptions, switchTo: RaceViewState['switchTo']) {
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

  /** Null until the race has had an examiner. */
  get examiner(): Pane | null {
    if (this.race.state.examiner) this.#examiner ??= new Pane(this.race, this.panes.length);
    return this.#examiner ?? null;
  }

  get allPanes(): readonly Pane[] {
    return this.examiner ? [...this.panes, this.examiner] : this.panes;
  }

  /** The pane that scrolls and is copied from. While the examiner works, its pane has the screen. */
  get watched(): Pane {
    return (this.race.state.phase === 'examining' && this.examiner) || this.focused;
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

  /** Gives the marks to put in the composer. */
  pasteImages(paths: readonly string[]): string {
    const marks = readAttachments(paths).map((file) => {
      const mark = `[image ${this.#pasted.size + 1}: ${oneLine(file.name, 60)}]`;
      this.#pasted.set(mark, file);
      return `${mark} `;
    });
    return marks.join('');
  }

  async send(text: string, as: 'steer' | 'follow_up' = 'steer', lanes = this.targets): Promise<void> {
    const pasted = [...this.#pasted].flatMap(([mark, file]) => (text.includes(mark) ? file : []));
    const attachments = [...this.attachments, ...pasted];
    const command = { type: 'send', text, attachments, as, lanes } as const;
    this.isSending = true;
    await this.race
      .send({ ...command, ifNotLanded: true })
      .catch((error) => this.#sendAfterLanding(command, error))
      .finally(() => (this.isSending = false));
    this.attachments = this.attachments.filter((file) => !attachments.includes(file));
  }

  async #sendAfterLanding(command: CommandOf<'send'>, error: unknown): Promise<void> {
    const { app, race } = this;
    const refusal = refusalOf(error);
    if (refusal?.code !== 'already_landed') throw error;
    const { lane } = refusal;
    const choice = await ask(app, `${lane} has been landed, and the other lanes do not have its work. Who gets this?`, {
      alone: [`Go on with ${lane} alone`, `This message and the next go to ${lane} only.`],
      again: ['Race again from your files', 'A new race of the same lanes. This one is kept.'],
      all: ['All lanes, as they are', 'Each goes on from its own result.'],
    });
    if (choice === null) throw new RefusedError('nothing was sent');
    if (choice === 'again') {
      const next = await race.raceAgain(command);
      return app.quitting.aborted ? next.close() : this.switchTo(next);
    }
    await race.send({ ...command, lanes: choice === 'alone' ? [lane] : race.state.lanes.map(({ id }) => id) });
    if (choice === 'all') return;
    this.focus = this.panes.indexOf(this.pane(lane));
    await race.send({ type: 'configure', routing: 'targeted' });
  }
}
