import type { Lane } from '../../lanes/lane.ts';
import type { Answer, Dispute } from '../../verdict/verdict.ts';
import { showKeys } from '../dialogs/help.ts';
import type { ActionIn } from '../keys/actions.ts';
import type { RaceViewState } from '../race/view-state.ts';
import { PagerControls } from '../scroll/pager-controls.ts';
import type { Frame, Size } from '../terminal/frame.ts';
import type { Key } from '../terminal/input.ts';
import { cycle } from '../text/list.ts';
import type { View } from '../view.ts';
import { DiffPage } from './diff-page.ts';
import { hasUnseenDispute, landLane, undoLast } from './landing.ts';
import { drawReview, type ReviewParts } from './review-layout.ts';
import { VerdictPage } from './verdict-page.ts';

export type ReviewStart = Pick<ReviewParts, 'lane' | 'against' | 'page'>;

/** Ctrl+R: what each lane changed, what the tests say of it, and the key that lands it. */
export class Review implements View, ReviewParts {
  readonly view: RaceViewState;
  readonly diff: DiffPage;
  readonly verdict: VerdictPage;
  readonly controls: PagerControls;
  lane: Lane;
  against: Lane | null;
  page: 'diff' | 'verdict';
  shownDispute: Dispute | null = null;
  #writing = false;

  constructor(view: RaceViewState, { lane, against, page }: ReviewStart) {
    this.view = view;
    this.diff = new DiffPage(view);
    this.verdict = new VerdictPage(view);
    this.controls = new PagerControls(view.app, () => (this.page === 'diff' ? this.diff : this.verdict).viewport);
    this.lane = lane;
    this.against = against;
    this.page = page;
  }

  draw(size: Size): Frame {
    this.diff.follow(this.lane, this.against);
    return drawReview(this, size);
  }

  onKey(key: Key): void {
    if (this.controls.onKey(key)) return;
    const { app } = this.view;
    const action = app.keys.actionOf('review', key.name);
    const paging = app.keys.actionOf('pager', key.name);
    const global = app.keys.actionOf('race', key.name);
    if (action) app.attempt(this.#actions[action]);
    else if (paging === 'next_section') this.diff.showFile(this.diff.fileIndex + 1);
    else if (paging === 'prev_section') this.diff.showFile(this.diff.fileIndex - 1);
    else if (key.name === '?' || global === 'show_help') showKeys(app, ['review', 'pager']);
    else if (app.keys.goesBack(key.name) || global === 'show_results') app.close(this);
  }

  onPaste(text: string): void {
    this.controls.onPaste(text);
  }

  choose(index: number): void {
    this.lane = this.view.race.lanes[index] ?? this.lane;
    this.view.focus = index;
    if (this.against === this.lane) this.against = null;
  }

  readonly #actions: Record<ActionIn<'review'>, () => unknown> = {
    next_result: () => this.#step(1),
    prev_result: () => this.#step(-1),
    toggle_split: () => this.diff.toggleSplit(),
    compare: () => {
      const others = [null, ...this.view.race.lanes.filter((lane) => lane !== this.lane)];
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
    land: () => this.#land(),
    land_file: () => {
      const change = this.diff.changes[this.diff.fileIndex];
      return change && this.#land([change.path, ...(change.oldPath ? [change.oldPath] : [])]);
    },
    undo: () => this.#write(() => undoLast(this.view)),
  };

  #step(step: number): void {
    const { lanes } = this.view.race;
    this.choose(cycle(lanes.indexOf(this.lane), step, lanes.length));
  }

  async #answer(answer: Answer): Promise<void> {
    const { app, race } = this.view;
    if (!this.verdict.card) return app.say('no test separates these lanes');
    if (!this.shownDispute) {
      this.page = 'verdict';
      return;
    }
    const { pick } = await race.results.answer(this.shownDispute.id, answer);
    if (pick) this.choose(race.lanes.findIndex(({ id }) => id === pick));
  }

  #land(only?: string[]): Promise<void> | void {
    const { app } = this.view;
    if (hasUnseenDispute(this.view)) {
      this.page = 'verdict';
      return app.say('Nothing has landed yet. Read the disputed test, then press the key again.', 'warn');
    }
    const undoBy = app.keys.keysOf('undo')[0] ?? '/undo';
    return this.#write(() => landLane(this.view, this.lane.id, { only }, undoBy));
  }

  /** A key that is held down must not queue up landings or undos. */
  async #write(work: () => Promise<void>): Promise<void> {
    if (this.#writing) return;
    this.#writing = true;
    await work().finally(() => {
      this.#writing = false;
    });
  }
}
