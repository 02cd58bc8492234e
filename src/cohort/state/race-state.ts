import { isBusy, type LaneState } from '../../events/lane-state.ts';
import type { CheckProgress, CheckState } from '../../verdict/check.ts';
import type { Evidence } from '../../verdict/evidence.ts';
import type { ProbeSet } from '../../verdict/probes/probe.ts';
import type { Answers, Dispute, ProvenBy, Verdict } from '../../verdict/verdict.ts';
import type { Base } from '../../workspace/base.ts';
import type { LaneSettings, RaceDefinition } from './definition.ts';
import type { LandingRecord, LineComment, Phase, WholeRaceEvent } from './race-event.ts';

/** Enough of a turn to tell another worker of it, and to know whether it still stands. Its texts are cut short. */
export interface TurnSummary {
  worker: string;
  label: string;
  task: string;
  answer: string;
  reason: string | null;
  files: string;
  /** Takes back a turn in the user's own folder. */
  token: string | null;
  /** How many turns the lane had when this one was last undone or redone, and which of the two that was. */
  revised: { after: number; undone: boolean } | null;
}

export interface RaceLane extends LaneSettings {
  state: LaneState;
  turns: TurnSummary[];
  /** The variables whose values are masked in `state.task`. */
  maskedInTask: string[];
  /** How its own check went, on its present files. */
  check: CheckState | null;
  /** What proved it in this round while others still worked. */
  provenBy: ProvenBy | null;
}

export interface RunningCheck {
  doing: string;
  since: number;
}

/** Everything known of a race, as a fold over its events. It is plain JSON. */
export interface RaceState extends Omit<RaceDefinition, 'lanes'> {
  /** The number of the latest event, and when it came. */
  seq: number;
  updatedAt: number;
  lanes: RaceLane[];
  /** From the first task. A follow-up never changes it. */
  title: string | null;
  tasks: string[];
  /** Null until the first turn, and while the lanes' results are only patches. */
  base: Base | null;
  phase: Phase;
  /** The number of the event that began the latest round. */
  roundStart: number;
  /** Since when some lane has been running. */
  activeSince: number | null;
  notices: string[];
  warnings: string[];
  checkProgress: CheckProgress | null;
  /** Oldest first. */
  runningChecks: RunningCheck[];
  /** The user has skipped the checks of the latest round. */
  checksSkipped: boolean;
  /** These three are null whenever a lane has changed since the checks ran. */
  evidence: Evidence | null;
  verdict: Verdict | null;
  opinion: Extract<WholeRaceEvent, { type: 'opinion' }>['data'] | null;
  /** They outlast the evidence, since a later round may raise the same dispute. */
  answers: Answers;
  /** Those that have not been sent yet. */
  comments: LineComment[];
  /** The latest examiner, whose id is `EXAMINER`. Its totals are those of all the race's examinations. */
  examiner: RaceLane | null;
  /** How many tasks the race had when it was last examined. */
  tasksExamined: number;
  /** They outlast the evidence too, and run again after every turn. */
  probeSets: ProbeSet[];
  /** Oldest first. */
  landings: (LandingRecord & { undone: boolean })[];
}

/** All who take turns and spend money: the lanes, then the examiner if there has been one. */
export function lanesAndExaminer({ lanes, examiner }: RaceState): RaceLane[] {
  return examiner ? [...lanes, examiner] : lanes;
}

export function isInPlace({ isolation }: Pick<RaceState, 'isolation'>): boolean {
  return isolation === 'inplace';
}

/** The lane's files as a git tree. Null before the race has a base. */
export function resultOf({ base }: RaceState, lane: RaceLane): string | null {
  return lane.state.tree ?? base?.tree ?? null;
}

/** In place of a lane to compare with: the lane's own result when the user last sent it comments. */
export const SINCE_REVIEW = '@reviewed';

/** The files from which a lane's change is counted. */
export function startOf(lane: RaceLane, base: Base): Base {
  return lane.start ?? base;
}

/** `landings` with one more, or with later news of one that it has. */
export function withLanding<Landing extends LandingRecord>(landings: readonly Landing[], landing: Landing): Landing[] {
  const keyOf = ({ token, branch, committed }: LandingRecord): string => [token, branch, committed?.commit].join(' ');
  const at = landings.findIndex((known) => keyOf(known) === keyOf(landing));
  return at < 0 ? [...landings, landing] : landings.with(at, landing);
}

export function activeSeconds({ activeS, activeSince }: RaceState, now = Date.now()): number {
  return activeS + (activeSince === null ? 0 : Math.max(0, now - activeSince) / 1000);
}

/** How an idle lane's check went, which is known before the verdict is. */
export function checkOf({ verdict }: RaceState, lane: RaceLane): CheckState | null {
  return verdict?.lanes.find(({ id }) => id === lane.id)?.check ?? (isBusy(lane.state) ? null : lane.check);
}

/** Whether the round has checks that run or are yet to, as far as is known before they start. */
export function canSkipChecks({ phase, checksSkipped, settings }: RaceState): boolean {
  return ['preparing', 'running', 'checking'].includes(phase) && !checksSkipped && settings.check !== false;
}

/** What failed the lane, in the words that a retry sends it. */
export function failureOf({ verdict }: RaceState, laneId: string): string | null {
  return verdict?.lanes.find(({ id }) => id === laneId)?.failure ?? null;
}

export function canRetry(race: RaceState, { id, state }: RaceLane): boolean {
  return state.task !== null && (state.reason !== 'completed' || Boolean(failureOf(race, id)));
}

/** The lanes with a landing that has not been undone. */
export function landedLanes(landings: readonly { lane: string; undone?: boolean }[]): string[] {
  return [...new Set(landings.filter(({ undone }) => !undone).map(({ lane }) => lane))];
}

/** Every git tree that the race needs, by the name that it is pinned under. */
export function treesOf({ base, lanes }: RaceState): Map<string, string> {
  const named = lanes.flatMap(({ id, state, setup, start, reviewed }) => [
    [id, state.tree],
    [`${id}-start`, start?.tree],
    [`${id}-reviewed`, reviewed],
    [`${id}-before`, setup?.before],
    [`${id}-after`, setup?.after],
  ]);
  return new Map([['base', base?.tree], ...named].filter((pair): pair is [string, string] => Boolean(pair[1])));
}

/** The name under which the project's store keeps the race's trees. A client chooses a conversation's id. */
export function pinOwnerOf({ kind, id }: Pick<RaceState, 'kind' | 'id'>): string {
  return kind === 'race' ? id : `${kind} ${id}`;
}

/** What a race is doing, as reports and lists name it. */
export type RaceActivity = 'running' | 'checking' | 'examining' | 'waiting' | 'idle';

/** A race is `waiting` when nothing runs and a lane has asked the user something. */
export function activityOf(phase: Phase, hasQuestion: boolean): RaceActivity {
  if (phase === 'idle' && hasQuestion) return 'waiting';
  return phase === 'preparing' ? 'running' : phase;
}

export function isAtWork(activity: RaceActivity): boolean {
  return activity !== 'idle' && activity !== 'waiting';
}

/** The lanes that have asked the user something, and have had no message since. */
export function waitingLanes({ lanes }: Pick<RaceState, 'lanes'>): RaceLane[] {
  return lanes.filter(({ state }) => state.question !== null && !isBusy(state));
}

/** The disputed test that the verdict rests on, unless the user has answered it. */
export function decidingDispute({ verdict }: Pick<RaceState, 'verdict'>): Dispute | null {
  const [first] = verdict?.disputes ?? [];
  return first?.answer === null ? first : null;
}

/** Each lane's result, by its letter. It is what a view sends to say what it has shown. */
export function resultsOf(race: RaceState): Record<string, string> {
  return Object.fromEntries(
    race.lanes.flatMap((lane) => (race.base ? [[lane.id, lane.state.tree ?? race.base.tree]] : [])),
  );
}
