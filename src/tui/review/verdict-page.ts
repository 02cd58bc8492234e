import { OFFER } from '../../report/race/probes.ts';
import { probesFailedBy, probesWorthKeeping } from '../../verdict/ranking/probes.ts';
import type { DisputeProps } from '../components/dispute.tsx';
import type { RaceViewState } from '../race/view-state.ts';
import { renderedDocument } from '../scroll/document.ts';
import { Viewport } from '../scroll/viewport.ts';
import type { Size } from '../terminal/frame.ts';
import { highlight, languageOf } from '../text/highlight.ts';
import type { Line } from '../text/line.ts';
import { cycle } from '../text/list.ts';
import { safeCode } from '../text/safe.ts';

/** The verdict, as a page of its own or above the diff, and which of its disputed tests is being asked about. */
export class VerdictPage {
  readonly viewport: Viewport<Line>;
  readonly #view: RaceViewState;
  /** By id, because an answer can reorder the tests. */
  #disputeId: string | undefined;

  constructor(view: RaceViewState) {
    this.#view = view;
    const render = (width: number) =>
      view.app.render.VerdictPage({ width, report: view.race.report(), card: this.card, next: this.#next });
    this.viewport = new Viewport(renderedDocument(render), 'top');
  }

  get card(): DisputeProps | null {
    const { keys, theme } = this.#view.app;
    const disputes = this.#view.race.state.verdict?.disputes ?? [];
    const dispute = disputes.find(({ id }) => id === this.#disputeId) ?? disputes[0];
    if (!dispute) return null;
    this.#disputeId = dispute.id;
    const position = ` ${disputes.indexOf(dispute) + 1} of ${disputes.length} (${keys.hints({ next_dispute: 'next' })})`;
    return {
      dispute,
      code: (dispute.code?.split(/\r?\n/) ?? []).map((line) =>
        highlight(safeCode(line), languageOf(dispute.file), theme),
      ),
      position: disputes.length > 1 ? position : '',
      keys: { right: keys.keysOf('test_right')[0] ?? '(no key)', wrong: keys.keysOf('test_wrong')[0] ?? '(no key)' },
    };
  }

  get #next(): [key: string, does: string] | null {
    const { app, race } = this.#view;
    const { verdict, evidence, answers } = race.state;
    const keyOf = (action: 'examine' | 'adopt_probes'): string => app.keys.keysOf(action)[0] ?? '(no key)';
    if (!verdict || !evidence || race.isBusy) return null;
    if (verdict.open) return [keyOf('examine'), OFFER];
    const fit = verdict.lanes.filter((lane) => lane.fit);
    if (fit.length > 0 && fit.every(({ id }) => probesFailedBy(id, { evidence, answers }).length > 0)) {
      return ['/retry', 'sends each lane the probes that it fails'];
    }
    const mayKeep = verdict.pick && probesWorthKeeping(verdict.pick, { evidence, answers }).length > 0;
    return mayKeep ? [keyOf('adopt_probes'), `asks ${verdict.pick} to keep the deciding probes as tests`] : null;
  }

  nextDispute(): void {
    const disputes = this.#view.race.state.verdict?.disputes ?? [];
    const index = disputes.findIndex(({ id }) => id === this.#disputeId);
    this.#disputeId = disputes[cycle(index, 1, disputes.length)]?.id;
    this.viewport.show(0);
  }

  /** As much of the verdict as fits above the diff, and the card if it is among that. */
  panel({ width, height }: Size): { rows: readonly string[]; card: DisputeProps | null; isWhole: boolean } {
    const { card } = this;
    const report = this.#view.race.report();
    for (const shows of report.evidence ? (['all', 'answers', 'ranking', 'headline'] as const) : []) {
      const { rows } = this.#view.app.render.VerdictPanel({ width, report, card, shows, next: this.#next });
      if (rows.length <= height) return { rows, card: shows === 'all' ? card : null, isWhole: shows === 'all' };
    }
    return { rows: [], card: null, isWhole: false };
  }
}
