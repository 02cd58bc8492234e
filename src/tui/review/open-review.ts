import type { RaceViewState } from '../race/view-state.ts';
import { Review, type ReviewStart } from './review.ts';

/** Opens on the lane that the verdict picks, unless another is named. */
export function openReview(view: RaceViewState, start: Partial<ReviewStart> = {}): void {
  const pane = start.pane ?? view.pane(view.race.state.verdict?.pick ?? '');
  view.app.messages.dismiss();
  view.app.open(new Review(view, { page: 'diff', against: null, ...start, pane }));
}
