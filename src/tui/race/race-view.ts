import type { RaceEvent } from '../../cohort/state/race-event.ts';
import { isInPlace, waitingLanes } from '../../cohort/state/race-state.ts';
import { isBusy } from '../../events/lane-state.ts';
import type { AttachedFile } from '../../lanes/race/attachments.ts';
import type { RaceClient } from '../../lanes/race/client.ts';
import type { RaceOptions } from '../../lanes/race/options.ts';
import { postureLines } from '../../report/race/postures.ts';
import { findRepository, readHead } from '../../workspace/git/repository.ts';
import type { App } from '../app.ts';
import { isCommand, runSlashCommand } from '../commands/registry.ts';
import { Composer } from '../composer/composer.ts';
import { EDITING_FIRST } from '../composer/editing-keys.ts';
import { History } from '../composer/history.ts';
import { pastedImages } from '../composer/pasted-images.ts';
import type { Frame, Size } from '../terminal/frame.ts';
import type { Key } from '../terminal/input.ts';
import type { View } from '../view.ts';
import { completionSource } from './completion-source.ts';
import { footer } from './footer.ts';
import { fullLayout, type Layout } from './full-layout.ts';
import { inlineLayout } from './inline-layout.ts';
import { RACE_KEYS } from './race-keys.ts';
import { statusItems } from './status-line.ts';
import { RaceViewState } from './view-state.ts';
import { notifyUser, showTitle } from './window-title.ts';

const IN_PLACE =
  'This is not a race: one model edits your own folder. /undo takes a turn back; `chimera race` gives each agent a copy.';
const TICK_MS = 1000;
/** These come many times a second. The figures that they change can wait for the next whole frame. */
const STREAMED = new Set<RaceEvent['type']>(['assistant_chunk', 'thinking_chunk', 'assistant', 'progress', 'system']);

class RaceView implements View {
  readonly #view: RaceViewState;
  readonly #history: History;
  readonly #composer: Composer;
  readonly #inline: boolean;
  readonly #layout: Layout;
  readonly #stopListening: () => Promise<void>;
  /** Events up to this one had happened before the screen opened. */
  readonly #lastPast: number;
  readonly #onClosed: () => void;
  #withText: (() => Frame) | undefined;
  /** Keeps the clocks on screen moving. It runs only while the race is busy. */
  #tick: NodeJS.Timeout | undefined;
  #cancelledLast = false;
  #isClosed = false;

  constructor(view: RaceViewState, inline: boolean, onClosed: () => void) {
    this.#view = view;
    this.#inline = inline;
    this.#layout = inline ? inlineLayout() : fullLayout;
    this.#onClosed = onClosed;
    this.#history = new History(view.app.config.storageRoot);
    this.#composer = new Composer(
      this.#history,
      completionSource(view, () => this.#composer.refreshMenu()),
    );
    this.#lastPast = view.race.state.seq;
    const { after, lanes } = view.race.tail();
    for (const pane of view.panes) {
      const { events = [], isWhole = true } = lanes.get(pane.lane.id) ?? {};
      if (!isWhole) pane.transcript.say('note', '… /transcript has what came before');
      for (const event of events) this.#onEvent(event);
    }
    this.#stopListening = view.race.listen((event) => this.#onEvent(event), after);
    this.#keepTicking();
  }

  draw(size: Size): Frame {
    this.#view.shown = this.#view.race.state;
    showTitle(this.#view.app, this.#view.race);
    this.#withText = this.#layout(this.#view, this.#composer, size);
    return this.#withText();
  }

  drawBeforeInk(size: Size): Frame {
    const { rows, cursor } = footer(this.#view, this.#composer, size);
    const y = this.#inline ? 0 : size.height - rows.length;
    const frame = { blocks: [{ x: 0, y, width: size.width, rows }], cursor: { x: cursor.x, y: y + cursor.y } };
    return this.#inline ? { ...frame, scrollback: [] } : frame;
  }

  drawText(size: Size): Frame {
    return this.#withText?.() ?? this.draw(size);
  }

  onKey(key: Key): void {
    const { app, panes } = this.#view;
    const edits = this.#composer.editor.text !== '' && EDITING_FIRST.includes(key.name);
    const action = edits ? undefined : app.keys.actionOf('race', key.name);
    const lane = Number(key.name.match(/^alt\+([1-9])$/)?.[1]);
    const twice = action === 'cancel_all' && this.#cancelledLast;
    this.#cancelledLast = action === 'cancel_all';
    if (twice) app.onInterrupt('signal');
    else if (action && action !== 'suspend') app.attempt(() => RACE_KEYS[action](this.#view, this.#composer));
    else if (lane <= panes.length) this.#view.focus = lane - 1;
    else app.attempt(() => this.#type(key));
  }

  onPaste(text: string): void {
    const images = pastedImages(text);
    this.#view.app.attempt(() => this.#composer.paste(images.length > 0 ? this.#view.pasteImages(images) : text));
    this.#expectTask();
  }

  onClose(): void {
    this.#isClosed = true;
    clearInterval(this.#tick);
    void this.#stopListening().catch(() => {});
    this.#onClosed();
  }

  /** A message that is refused goes back into the composer. */
  async submit(text: string, as: 'task' | 'command'): Promise<void> {
    try {
      await (as === 'command' ? runSlashCommand(this.#view, text) : this.#view.send(text));
    } catch (error) {
      const tookEffort = as === 'task' || text.includes('\n');
      if (tookEffort && this.#composer.editor.text === '') this.#composer.set(text);
      throw error;
    }
  }

  #type(key: Key): Promise<void> | undefined {
    const { app, race } = this.#view;
    const text = this.#composer.onKey(key);
    if (text === null) return void this.#expectTask();
    app.messages.dismiss();
    app.attempt(() => this.#history.add(text, race.masker.text(text)));
    return this.submit(text, isCommand(text) ? 'command' : 'task');
  }

  #expectTask(): void {
    const { text } = this.#composer.editor;
    // After the frame that shows the key, since starting a process takes several milliseconds.
    if (text !== '' && !isCommand(text)) setImmediate(() => this.#isClosed || this.#view.race.expectTask());
  }

  #onEvent(event: RaceEvent): void {
    const { app, race, allPanes } = this.#view;
    if (event.lane !== null) allPanes.find(({ lane }) => lane.id === event.lane)?.add(event);
    app.clock.soon(STREAMED.has(event.type) ? 'text' : 'anything');
    const isMissed = this.#view.undelivered.add(event);
    if (event.seq <= this.#lastPast) return;
    if (event.type === 'notice' || event.type === 'warning') app.say(event.data, 'warn');
    if (isMissed) app.say(`${event.lane} did not get your message; /queue makes it ${event.lane}'s next turn`, 'warn');
    if (event.type === 'turn_end') this.#notifyIfAsking(event.lane);
    if (event.type !== 'phase') return;
    showTitle(app, race);
    this.#keepTicking();
    if (event.data === 'idle') notifyUser(app, race);
  }

  #keepTicking(): void {
    clearInterval(this.#tick);
    if (this.#view.race.isBusy && !this.#isClosed) this.#tick = setInterval(() => this.#onTick(), TICK_MS);
  }

  /** While others work, the end of the round may be long in coming. */
  #notifyIfAsking(lane: string): void {
    const { app, race } = this.#view;
    const othersWork = race.state.lanes.some(({ state }) => isBusy(state));
    if (othersWork && waitingLanes(race.state).some(({ id }) => id === lane)) notifyUser(app, race);
  }

  #onTick(): void {
    this.#view.app.messages.dismissOld();
    this.#view.app.clock.soon();
  }
}

interface RaceViewOptions {
  options: RaceOptions;
  task: string | undefined;
  attachments: AttachedFile[] | undefined;
  inline: boolean;
}

/** Shows a race until the user quits, which gives null, or turns to another or to the list. */
export function showRace(
  app: App,
  race: RaceClient,
  { options, task, attachments = [], inline }: RaceViewOptions,
): Promise<RaceClient | 'list' | null> {
  return new Promise((resolve) => {
    const view = new RaceViewState(app, race, options, (next) => {
      app.messages.dismiss();
      resolve(next);
      app.close(raceView);
    });
    view.attachments = attachments;
    const raceView = new RaceView(view, inline, () => resolve(null));
    if (!race.isBusy) for (const notice of race.state.notices) app.say(notice);
    if (race.state.lanes.length > 1) for (const line of postureLines(race.state)) app.say(line);
    if (isInPlace(race.state)) app.say(IN_PLACE);
    void race.setShown(true);
    app.open(raceView);
    if (app.quitting.aborted) return;
    if (task !== undefined) app.attempt(() => raceView.submit(task, 'task'));
    if (!statusItems(view).includes('git')) return;
    app.attempt(async () => {
      const repository = await findRepository(race.state.source);
      view.branch = repository && (await readHead(repository)).branch;
    });
  });
}
