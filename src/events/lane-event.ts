import type { Session } from './driver.ts';
import type { LoopEventBody, Stamp } from './loop-event.ts';
import type { Receipt } from './receipt.ts';
import type { Progress } from './usage.ts';

export interface LineCounts {
  added: number;
  removed: number;
}

export interface TurnStart {
  task: string;
  /** Files in the race's folder, below `attachments/`. */
  attachments?: string[];
}

/** A worker's events, and what Chimera adds around them. */
export type LaneEventBody =
  | LoopEventBody
  /** The lane is waiting: for a free slot under the lane limit, or for its folder. `task` is for showing meanwhile. */
  | { type: 'waiting'; data: { on: 'queue' | 'setup'; task?: string; doing?: string } }
  | { type: 'turn_start'; data: TurnStart }
  /** The user wrote to the lane in mid-turn. */
  | { type: 'message'; data: { text: string; as: 'steer' | 'follow_up'; attachments?: string[] } }
  | { type: 'progress'; data: Progress }
  | { type: 'session'; data: Session }
  /** The lane's files, as a git tree, and the paths in which they differ from the base. */
  | { type: 'snapshot'; data: { tree: string; files: string[]; lines: LineCounts | null } }
  /** Follows `result`, once the closing snapshot is safe. A turn that was rebuilt from a manifest has no receipt. */
  | { type: 'turn_end'; data: Receipt | null }
  | { type: 'cleared'; data: null };

/** One line of a lane's journal. */
export type LaneEvent = LaneEventBody & Stamp;
