import { resultsOf } from '../../cohort/state/race-state.ts';
import type { RaceCommand } from '../../lanes/race/command.ts';
import type { Answer, Choice, Dispute } from '../../verdict/verdict.ts';
import { showKeys } from '../dialogs/help.ts';
import type { ActionIn } from '../keys/actions.ts';
import type { Pane } from '../race/pane.ts';
import type { RaceViewState } from '../race/view-state.ts';
import { PagerControls } from '../scroll/pager-controls.ts';
import type { Frame, Size } from '../terminal/frame.ts';
import type { Key } from '../terminal/input.ts';
import { cycle } from '../text/list.ts';
import type { View } from '../view.ts';
import { DiffPage } from './diff-page.ts';
import { landLane, undoLast } from './landing.ts';
import { drawReview, type ReviewParts } from './review-layout.ts';
import { VerdictPage } from './verdict-page.ts';

export type ReviewStart = Pick<ReviewParts, 'pane' | 'against' | 'page'>;

/** Ctrl+R: what each lane changed, what the tests say of it, and the key that lands it. */
export class Review implements View, ReviewParts {
  readonly view: RaceViewState;
  readonly diff: DiffPage;
  readonly verdict: VerdictPage;
  readonly controls: PagerControls;
  pane: Pane;
  against: Pane | null;
  page: 'diff' | 'verdict';
  shownDispute: Dispute | null = null;
  shownChoice: Choice | null = null;
  #writing = false;

  constructor(view: RaceViewState, { pane, against, page }: ReviewStart) {
    this.view = view;
    this.diff = new DiffPage(view);
    this.verdict = new VerdictPage(view);
    this.controls = new PagerControls(view.app, () => (this.page === 'diff' ? this.diff : this.verdict).viewport);
    this.pane = pane;
    this.against = against;
    this.page = page;
  }

  draw(size: Size): Frame {
    this.view.shown = this.view.race.state;
    this.diff.follow(this.pane.lane, this.against?.lane ?? null);
    return drawReview(this, size);
  }

  onKey(key: Key): void {
    if (this.controls.onKey(key)) return;
    const { app } = this.view;
    const action = app.keys.actionOf('review', key.name);
    const paging = app.keys.actionOf('pager', key.name);
    const global = app.keys.actionOf('race', key.name);
    if (action) app.attempt(this.#actions[action]);
    else if (/^\d$/.test(key.name)) app.attempt(() => this.#chooseBehaviour(Number(key.name)));
    else if (paging === 'next_section') this.diff.showFile(this.diff.fileIndex + 1);
    else if (paging === 'prev_section') this.diff.showFile(this.diff.fileIndex - 1);
    else if (key.name === '?' || global === 'show_help') showKeys(app, ['review', 'pager']);
    else if (app.keys.goesBack(key.name) || global === 'show_results') app.close(this);
  }

  onPaste(text: string): void {
    this.controls.onPaste(text);
  }

  choose(index: number): void {
    this.pane = this.view.panes[index] ?? this.pane;
    this.view.focus = index;
    if (this.against === this.pane) this.against = null;
  }

  readonly #actions: Record<ActionIn<'review'>, () => unknown> = {
    next_result: () => this.#step(1),
    prev_result: () => this.#step(-1),
    toggle_split: () => this.diff.toggleSplit(),
    compare: () => {
      const others = [null, ...this.view.panes.filter((pane) => pane !== this.pane)];
      this.against = others[cycle(others.indexOf(this.against), 1, others.length)] ?? null;
      this.page = 'diff';
    },
    toggle_verdict: () => {
      this.page = this.page === 'diff' ? 'verdict' : 'diff';
    },
    test_right: () => this.#answer('right'),
    test_wrong: () => this.#answer('wrong'),
    next_dispute: () => {
      if (this.shownDispute) this.verdict.nextDispute();
      else this.page = 'verdict';
    },
    examine: () => this.#startTurn({ type: 'examine' }),
    adopt_probes: () =>
      this.#startTurn({ type: 'adopt_probes', lane: this.view.shown.verdict?.pick ?? this.pane.lane.id }),
    land: () => this.#land(),
    land_file: () => {
      const change = this.diff.changes[this.diff.fileIndex];
      return change && this.#land([change.path, ...(change.oldPath ? [change.oldPath] : [])]);
    },
    undo: () => this.#write(() => undoLast(this.view)),
  };

  #step(step: number): void {
    this.choose(cycle(this.pane.index, step, this.view.panes.length));
  }

  async #answer(answer: Answer): Promise<void> {
    if (!this.verdict.card) return this.view.app.say('no test separates these lanes');
    if (!this.shownDispute) {
      this.page = 'verdict';
      return;
    }
    await this.#send(this.shownDispute.id, answer);
  }

  /** Zero says that the difference does not matter. */
  async #chooseBehaviour(number: number): Promise<void> {
    const choice = this.shownChoice;
    const option = choice?.options[number - 1];
    if (option) await this.#send(option.id, 'right');
    else if (choice && number === 0) await this.#send(choice.id, 'wrong');
    else if (this.view.race.state.verdict?.choice) this.page = 'verdict';
  }

  async #send(dispute: string, answer: Answer): Promise<void> {
    const { race, shown } = this.view;
    await race.send({ type: 'answer', dispute, answer, results: resultsOf(shown) });
    const pick = race.state.verdict?.pick;
    if (pick) this.choose(this.view.pane(pick).index);
  }

  /** Goes back to the panes, where the turn can be watched. */
  #startTurn(command: RaceCommand): Promise<void> {
    return this.#write(async () => {
      await this.view.race.send(command);
      this.view.app.close(this);
    });
  }

  #land(only?: string[]): Promise<void> {
    const undoBy = this.view.app.keys.keysOf('undo')[0] ?? '/undo';
    const showDispute = (): string => {
      this.page = 'verdict';
      return 'press the key again';
    };
    return this.#write(() => landLane(this.view, { lane: this.pane.lane.id, only }, undoBy, showDispute));
  }

  /** A key that is held down must not queue up landings, undos or turns. */
  async #write(work: () => Promise<void>): Promise<void> {
    if (this.#writing) return;
    this.#writing = true;
    await work().finally(() => {
      this.#writing = false;
    });
  }
}
