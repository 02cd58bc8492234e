import type { RaceViewState } from '../race/view-state.ts';
import { Review, type ReviewStart } from './review.ts';

/** Opens on the lane that the verdict picks, unless another is named. */
export function openReview(view: RaceViewState, start: Partial<ReviewStart> = {}): void {
  const lane = start.lane ?? view.pane(view.race.results.verdict?.pick ?? '').lane;
  view.app.messages.dismiss();
  view.app.open(new Review(view, { page: 'diff', against: null, ...start, lane }));
}
