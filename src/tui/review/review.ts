import { join } from 'node:path';
import { resultsOf, SINCE_REVIEW } from '../../cohort/state/race-state.ts';
import type { RaceCommand } from '../../lanes/race/command.ts';
import { failedChecks } from '../../report/race/failed-checks.ts';
import { fileRole } from '../../report/race/file-role.ts';
import type { Answer, Choice, Dispute } from '../../verdict/verdict.ts';
import type { FileChange } from '../../workspace/store.ts';
import { showKeys } from '../dialogs/help.ts';
import type { ActionIn } from '../keys/actions.ts';
import type { Pane } from '../race/pane.ts';
import type { RaceViewState } from '../race/view-state.ts';
import { PagerControls } from '../scroll/pager-controls.ts';
import type { Frame, Size } from '../terminal/frame.ts';
import type { Key } from '../terminal/input.ts';
import { cycle } from '../text/list.ts';
import type { View } from '../view.ts';
import { CommentBox } from './comment-box.ts';
import { DiffPage } from './diff-page.ts';
import { landLane, undoLast } from './landing.ts';
import type { Marks } from './marks.ts';
import { drawReview, type ReviewParts } from './review-layout.ts';
import { Ticks } from './ticks.ts';
import { VerdictPage } from './verdict-page.ts';

/** Few enough that the diff starts on the same screen. The verdict's page has more. */
const FAILURE_LINES = 6;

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
  readonly ticks = new Ticks();
  commentBox: CommentBox | null = null;
  /** A lane that has answered comments opens on what it changed for them. */
  #sinceReview = true;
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

  get marks(): Marks {
    const { race } = this.view;
    const { id: lane, reviewed } = this.pane.lane;
    const against = this.against?.lane.id ?? (this.#sinceReview && reviewed ? SINCE_REVIEW : undefined);
    const reports = this.against ? [] : race.report().lanes.filter(({ id }) => id === lane);
    const ticked = (this.ticks.byLane(race.state).get(lane) ?? []).map(({ path }) => path);
    return { lane, against, ticked, failures: failedChecks(reports, FAILURE_LINES), comments: race.state.comments };
  }

  draw(size: Size): Frame {
    this.view.shown = this.view.race.state;
    this.diff.follow(this.pane.lane, this.against?.lane ?? null, this.marks);
    return drawReview(this, size);
  }

  onKey(key: Key): void {
    const { app } = this.view;
    if (this.commentBox) {
      app.attempt(() => this.#onCommentKey(key));
      return;
    }
    if (this.controls.onKey(key)) return;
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
    if (this.commentBox) this.commentBox.editor.insert(text);
    else this.controls.onPaste(text);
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
      const wasSinceReview = this.marks.against === SINCE_REVIEW;
      if (!wasSinceReview) this.#compareWithNext();
      this.#sinceReview = !wasSinceReview && this.against === null;
      this.page = 'diff';
    },
    side_by_side: () => {
      if (!this.against || this.diff.split) this.#compareWithNext();
      if (this.diff.split !== (this.against !== null)) this.diff.toggleSplit();
      this.page = 'diff';
    },
    comment: () => {
      this.page = 'diff';
      this.commentBox = CommentBox.open(this.view, this.diff);
      if (!this.commentBox) this.view.app.say('this diff has no line to comment on');
    },
    send_comments: () => this.#startTurn({ type: 'send_comments' }),
    tick_file: () => this.#tick(({ path }) => path === this.diff.changes[this.diff.fileIndex]?.path),
    tick_all: () => this.#tick((change) => fileRole(change, this.view.shown.subdir) !== 'scratch'),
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
    land: () => this.#write(() => this.#landTickedOrAll()),
    land_file: () => {
      const change = this.diff.changes[this.diff.fileIndex];
      return change && this.#write(() => this.#land(this.pane.lane.id, [change]));
    },
    undo: () => this.#write(() => undoLast(this.view)),
  };

  #compareWithNext(): void {
    const others = [null, ...this.view.panes.filter((pane) => pane !== this.pane)];
    this.against = others[cycle(others.indexOf(this.against), 1, others.length)] ?? null;
  }

  /** A comment that is refused stays in its box. */
  async #onCommentKey(key: Key): Promise<void> {
    const box = this.commentBox;
    this.view.app.messages.dismiss();
    if (!['enter', 'escape', 'ctrl+c'].includes(key.name)) return box?.onKey(key);
    this.commentBox = null;
    this.diff.viewport.select(null);
    if (key.name !== 'enter') return;
    await box?.keep().catch((error) => {
      this.commentBox ??= box;
      throw error;
    });
  }

  /** The diff on show may be against another lane, so the files are taken from the lane's own change. */
  async #tick(isWanted: (change: FileChange) => boolean): Promise<void> {
    const { app, race, shown } = this.view;
    const { id } = this.pane.lane;
    const own = this.marks.against === undefined ? this.diff.changes : await race.diffs.changes(id);
    const wanted = own.filter(isWanted);
    if (wanted.length === 0) app.say(`${id} has no change here to tick`);
    this.ticks.toggle(shown, id, wanted);
  }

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

  /** Each lane's files are a landing of their own. Those that have not landed keep their ticks. */
  async #landTickedOrAll(): Promise<void> {
    const { shown } = this.view;
    const ticked = this.ticks.byLane(shown);
    if (ticked.size === 0) await this.#land(this.pane.lane.id);
    for (const [lane, changes] of ticked) {
      if (!(await this.#land(lane, changes))) return;
      this.ticks.toggle(shown, lane, changes);
    }
  }

  #land(lane: string, changes?: readonly FileChange[]): Promise<boolean> {
    const undoBy = this.view.app.keys.keysOf('undo')[0] ?? '/undo';
    const only = changes
      ?.flatMap(({ path, oldPath }) => (oldPath ? [path, oldPath] : path))
      .map((path) => join(this.view.shown.source, path));
    return landLane(this.view, { lane, only }, undoBy, () => {
      this.page = 'verdict';
      return 'press the key again';
    });
  }

  /** A key that is held down must not queue up landings, undos or turns. */
  async #write(work: () => Promise<unknown>): Promise<void> {
    if (this.#writing) return;
    this.#writing = true;
    await work().finally(() => {
      this.#writing = false;
    });
  }
}
