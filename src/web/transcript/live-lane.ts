import { addToBlocks, type BlockList, newBlockList } from '../../events/block-list.ts';
import type { LaneEvent } from '../../events/lane-event.ts';
import { foldLane, type LaneState, NEW_LANE } from '../../events/lane-state.ts';

/** A lane as the page has it from a stream. */
export interface LiveLane extends BlockList {
  state: LaneState;
}

export const QUIET_LANE: LiveLane = { ...newBlockList(), state: NEW_LANE };

export function advance(lane: LiveLane, events: LaneEvent[]): LiveLane {
  const next = { ...lane, state: events.reduce(foldLane, lane.state), blocks: [...lane.blocks] };
  for (const event of events) addToBlocks(next, event);
  return next;
}
