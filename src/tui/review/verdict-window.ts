import type { RaceViewState } from '../race/view-state.ts';
import { listDocument } from '../scroll/document.ts';
import { Viewport } from '../scroll/viewport.ts';
import { type Line, textOf } from '../text/line.ts';
import { cycle } from '../text/list.ts';
import type { DisputeCard } from './verdict-page.ts';
import { wholeVerdict } from './verdict-panel.ts';

/** The verdict as a page of its own, and which of its disputed tests is being asked about. */
export class VerdictWindow {
  readonly viewport: Viewport<Line>;
  readonly #view: RaceViewState;
  readonly #lines: Line[] = [];
  /** By id, because an answer can reorder the tests. */
  #disputeId: string | undefined;

  constructor(view: RaceViewState) {
    this.#view = view;
    this.viewport = new Viewport(listDocument(this.#lines, { draw: (line) => [line], textOf }), 'top');
  }

  get card(): Omit<DisputeCard, 'maxLines'> | null {
    const { app, race } = this.#view;
    const disputes = race.results.verdict?.disputes ?? [];
    const dispute = disputes.find(({ id }) => id === this.#disputeId) ?? disputes[0];
    if (!dispute) return null;
    this.#disputeId = dispute.id;
    const place = ` ${disputes.indexOf(dispute) + 1} of ${disputes.length} (${app.keys.hints({ next_dispute: 'next' })})`;
    return { dispute, place: disputes.length > 1 ? place : '', keys: app.keys };
  }

  nextDispute(): void {
    const disputes = this.#view.race.results.verdict?.disputes ?? [];
    const index = disputes.findIndex(({ id }) => id === this.#disputeId);
    this.#disputeId = disputes[cycle(index, 1, disputes.length)]?.id;
    this.viewport.show(0);
  }

  /** The verdict can change under the page, so it is written anew for each drawing. */
  write(width: number): void {
    const { app, race } = this.#view;
    this.#lines.splice(0, Infinity, ...wholeVerdict(race.results.report(), this.card, width, app.theme));
  }
}
