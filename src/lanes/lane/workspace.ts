import { laneFiles } from '../../cohort/race-files.ts';
import { pinOwnerOf, startOf } from '../../cohort/state/race-state.ts';
import type { LaneEventBody } from '../../events/lane-event.ts';
import type { Env } from '../../process/environment.ts';
import type { Base } from '../../workspace/base.ts';
import type { FinishedTurn } from '../../workspace/in-place-turn.ts';
import { savePatch, type TreePair } from '../../workspace/store/patches.ts';
import { baseOf, type RaceContext } from '../race/context.ts';
import type { SharedDependencies } from './shared-dependencies.ts';
import type { TurnFolder } from './turn.ts';

/** Where one lane works: in a folder of its own, or in the user's. Its `before` and `after` frame each turn. */
export interface Workspace extends TurnFolder {
  readonly lane: string;
  readonly path: string;
  /** Where the worker starts: `path`, or a folder in it. */
  readonly workdir: string;
  /** What every child of the lane gets on top of its environment. */
  readonly env: Env;
  /** Folders outside `path` that the worker's commands may write to. */
  readonly writable: string[];
  /** The latest turn, if it was in the user's folder. */
  readonly lastTurn?: FinishedTurn | null;
  /** Makes the folder ready to work in. */
  prepare(signal?: AbortSignal): Promise<void>;
  /** Resolves once the folder is not being made, saved or reset. */
  settled(): Promise<void>;
  /** Its folder, if a check of its result needs the packages in there, and not those that the lanes started with. */
  ownDependencies(): Promise<string | null>;
  /** Saves what a running or interrupted turn has done so far. */
  captureWork(): Promise<unknown>;
  /** Saves what the user has done to the lane's result between turns. Says whether there was anything. */
  captureEdits(): Promise<boolean>;
  /** Puts another result in place of this lane's, with the packages of the folder `dependenciesFrom`. */
  replaceWith(tree: string, dependenciesFrom?: string | null): Promise<void>;
  /** Makes the folder the user's to work in, for as long as the race is kept. */
  handOver(): Promise<void>;
  close(): Promise<void>;
}

/** As much of a workspace as a turn needs. The examiner has no more, since it has no result. */
export type TurnWorkspace = TurnFolder &
  Pick<Workspace, 'lane' | 'path' | 'workdir' | 'env' | 'writable' | 'prepare' | 'captureWork' | 'close'>;

/** The workspaces of a race's lanes, and what has to hold around them. */
export interface Workspaces {
  readonly all: readonly Workspace[];
  /** The dependencies that the lanes start with. A lane in the user's folder has the user's own. */
  readonly dependencies?: SharedDependencies;
  /** Throws if no round could start now. */
  assertUsable(): Promise<void>;
  /** What the user should know before this task is worked on. */
  warningsFor(task: string, isFirst: boolean): Promise<string[]>;
  /** `task` is null for a round that only checks. Gives what to call at its end, which may give a warning. */
  beginRound(task: string | null, usersFiles: Base): Promise<() => Promise<string | null>>;
  /** Whether the lanes' results call for a verdict. */
  needVerdict(): boolean;
}

/** A lane's result as last saved. */
export function savedTree({ record }: RaceContext, lane: string): string {
  return record.lane(lane).state.tree ?? baseOf(record.state).tree;
}

/** Makes `tree` a lane's result. Says whether that is a change. */
export async function saveResult(context: RaceContext, lane: string, tree: string): Promise<boolean> {
  if (tree === savedTree(context, lane)) return false;
  const { record, project, config } = context;
  const base = baseOf(record.state).tree;
  const [snapshot] = await Promise.all([
    pinResult(context, lane, { from: startOf(record.lane(lane), baseOf(record.state)).tree, to: tree }),
    savePatch(project.store, { from: base, to: tree }, config, laneFiles(record.dir, lane).diff),
  ]);
  record.addToLane(lane, snapshot);
  record.assertSaved();
  return true;
}

/** Has a lane's change counted from `start`, or with null from the race's base. */
export async function saveStart(context: RaceContext, lane: string, start: Base | null): Promise<void> {
  const { record, project } = context;
  if (!start && !record.lane(lane).start) return;
  const from = (start ?? baseOf(record.state)).tree;
  await project.store.pin(record.state.id, `${lane}-start`, from);
  record.commit({ type: 'lane_configured', data: { id: lane, start } });
  record.addToLane(lane, await pinResult(context, lane, { from, to: savedTree(context, lane) }));
}

/** Keeps a result in the store, and gives the event that makes it the lane's. */
export async function pinResult(
  { record, project }: RaceContext,
  lane: string,
  { from, to }: TreePair,
): Promise<LaneEventBody> {
  const [changes] = await Promise.all([
    project.store.changes(from, to),
    project.store.pin(pinOwnerOf(record.state), lane, to),
  ]);
  const files = [...new Set(changes.flatMap(({ path, oldPath }) => [path, oldPath ?? path]))].sort();
  const sum = (key: 'added' | 'removed'): number => changes.reduce((total, change) => total + change[key], 0);
  return { type: 'snapshot', data: { tree: to, files, lines: { added: sum('added'), removed: sum('removed') } } };
}
