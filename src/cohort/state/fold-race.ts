import { foldLane, isBusy, NEW_LANE } from '../../events/lane-state.ts';
import { oneLine } from '../../events/plain-text.ts';
import { decide } from '../../verdict/decide.ts';
import type { LaneSettings, RaceDefinition } from './definition.ts';
import { foldTurns, reviseTurn } from './fold-turns.ts';
import { EXAMINER, newLaneSettings } from './new-definition.ts';
import type { Phase, RaceEvent } from './race-event.ts';
import { activeSeconds, type RaceLane, type RaceState, resultOf, withLanding } from './race-state.ts';

const TITLE_CHARS = 80;
const UNCHECKED = { evidence: null, verdict: null, opinion: null };

type LaneRaceEvent = Extract<RaceEvent, { lane: string }>;

/** The race after one more event. `state` is null only before the first, which is `created`. */
export function foldRace(state: RaceState | null, event: RaceEvent): RaceState {
  const known = event.type === 'created' ? newRace(event.data) : state;
  if (!known) throw new Error(`a race starts with "created", not "${event.type}"`);
  const change = event.lane === null ? changeOfRace(known, event) : changeOfLane(known, event);
  return { ...known, ...change, seq: event.seq, updatedAt: event.timestamp };
}

function newRace({ lanes, format: _format, ...settings }: RaceDefinition & { format: number }): RaceState {
  return {
    ...settings,
    ...UNCHECKED,
    seq: 0,
    updatedAt: 0,
    lanes: lanes.map(newLane),
    title: null,
    tasks: [],
    base: null,
    phase: 'idle',
    roundStart: 0,
    activeSince: null,
    notices: [],
    warnings: [],
    checkProgress: null,
    runningChecks: [],
    checksSkipped: false,
    answers: {},
    comments: [],
    examiner: null,
    tasksExamined: 0,
    probeSets: [],
    landings: [],
  };
}

function newLane(settings: LaneSettings): RaceLane {
  return { ...settings, state: NEW_LANE, turns: [], maskedInTask: [], check: null, provenBy: null };
}

function changeOfRace(state: RaceState, event: Exclude<RaceEvent, LaneRaceEvent>): Partial<RaceState> | null {
  const { type, data } = event;
  switch (type) {
    case 'configured':
      return data;
    case 'lane_configured':
      if (data.id === EXAMINER) return { examiner: state.examiner && { ...state.examiner, ...data } };
      return { lanes: withLane(state, data.id, (lane) => configure(lane, data)) };
    case 'base':
      return { ...UNCHECKED, base: data, lanes: state.lanes.map(onNewBase) };
    case 'patch_stored':
      return { lanes: withLane(state, data.id, (lane) => ({ state: { ...lane.state, files: data.files } })) };
    case 'launch':
      return { notices: data };
    case 'task':
      return { title: state.title ?? titleOf(data), tasks: [...state.tasks, data], lanes: state.lanes.map(unproven) };
    case 'phase':
      return { phase: data, checkProgress: null, ...changeOfPhase(state, data, event.seq) };
    case 'paused':
      return withoutPause(state, data, event.timestamp);
    case 'warning':
      return state.warnings.includes(data) ? null : { warnings: [...state.warnings, data] };
    case 'check_progress':
      return { checkProgress: data };
    case 'check_started':
      return { runningChecks: [...state.runningChecks, { doing: data.doing, since: event.timestamp }] };
    case 'check_ended': {
      const ended = state.runningChecks.find(({ doing }) => doing === data.doing);
      return { runningChecks: state.runningChecks.filter((check) => check !== ended) };
    }
    case 'checks_skipped':
      return { checksSkipped: true };
    case 'lane_proven': {
      const isCurrent = (lane: RaceLane): boolean => !isBusy(lane.state) && resultOf(state, lane) === data.result;
      return { lanes: withLane(state, data.id, (lane) => (isCurrent(lane) ? { provenBy: data.by } : null)) };
    }
    case 'lane_checked': {
      const isCurrent = (lane: RaceLane): boolean => resultOf(state, lane) === data.result;
      return { lanes: withLane(state, data.id, (lane) => (isCurrent(lane) ? { check: data.state } : null)) };
    }
    case 'evidence': {
      // A verdict never describes files that were not tested, whatever became of the events before it.
      const isCurrent = state.lanes.every((lane, at) => resultOf(state, lane) === data.results[at]);
      return isCurrent ? { evidence: data.evidence, verdict: decide(data.evidence, state.answers) } : null;
    }
    case 'answer': {
      const { [data.id]: _earlier, ...others } = state.answers;
      const answers = data.answer ? { ...others, [data.id]: data.answer } : others;
      return { answers, verdict: state.evidence && decide(state.evidence, answers) };
    }
    case 'opinion':
      return { opinion: data };
    case 'commented':
      return { comments: [...state.comments, data] };
    case 'comments_removed':
      return { comments: state.comments.filter(({ id }) => !data.includes(id)) };
    case 'examiner': {
      const examiner = newLane({ ...newLaneSettings(data.spec), ...data, id: EXAMINER });
      const earlier = state.examiner?.state ?? NEW_LANE;
      return { examiner: { ...examiner, state: { ...earlier, session: null } }, tasksExamined: state.tasks.length };
    }
    case 'probes':
      return { probeSets: [...state.probeSets, data] };
    case 'landed':
      return { landings: withLanding(state.landings, { ...data, undone: false }) };
    case 'undone':
    case 'redone': {
      const undone = type === 'undone';
      return {
        landings: state.landings.map((landing) => (landing.token === data.token ? { ...landing, undone } : landing)),
        lanes: state.lanes.map((lane) => reviseTurn(lane, data.token, undone)),
      };
    }
    case 'created':
    case 'notice':
    case 'turn_changes':
    case 'turn_checked':
      return null;
  }
}

function changeOfPhase({ lanes }: RaceState, phase: Phase, seq: number): Partial<RaceState> | null {
  if (phase === 'preparing') return { roundStart: seq, checksSkipped: false, lanes: lanes.map(unproven) };
  // A check whose process was killed has no event for its end.
  return phase === 'idle' ? { runningChecks: [] } : null;
}

function unproven(lane: RaceLane): RaceLane {
  return lane.provenBy ? { ...lane, provenBy: null } : lane;
}

/** The examiner changes no result, so the verdict stands while it works. */
function changeOfExaminer(state: RaceState, event: LaneRaceEvent): Partial<RaceState> {
  const examiner = state.examiner && { ...state.examiner, state: foldLane(state.examiner.state, event) };
  if (event.type === 'turn_start') return { examiner, activeSince: event.timestamp };
  if (event.type === 'result') return { examiner, activeS: activeSeconds(state, event.timestamp), activeSince: null };
  return { examiner };
}

function changeOfLane(state: RaceState, event: LaneRaceEvent): Partial<RaceState> {
  if (event.lane === EXAMINER) return changeOfExaminer(state, event);
  const lanes = withLane(state, event.lane, (lane) => {
    const next = foldLane(lane.state, event);
    const hasMovedOn = isBusy(next) || next.tree !== lane.state.tree;
    return { state: next, provenBy: hasMovedOn ? null : lane.provenBy, ...foldTurns(lane, next, event) };
  });
  switch (event.type) {
    case 'waiting':
    case 'snapshot':
      return { lanes, ...UNCHECKED };
    case 'turn_start':
      return { lanes, ...UNCHECKED, activeSince: state.activeSince ?? event.timestamp };
    case 'result':
      if (lanes.some((lane) => lane.state.open)) return { lanes };
      return { lanes, activeS: activeSeconds(state, event.timestamp), activeSince: null };
    default:
      return { lanes };
  }
}

/** Moves the start of all that is running forward by the pause, which ended `now`. */
function withoutPause({ lanes, activeSince, runningChecks }: RaceState, ms: number, now: number): Partial<RaceState> {
  const later = (time: number): number => Math.min(now, time + ms);
  return {
    activeSince: activeSince === null ? null : later(activeSince),
    runningChecks: runningChecks.map((check) => ({ ...check, since: later(check.since) })),
    lanes: lanes.map((lane) => {
      const { open, lastEventAt } = lane.state;
      if (!open) return lane;
      return {
        ...lane,
        state: { ...lane.state, lastEventAt: later(lastEventAt), open: { ...open, startedAt: later(open.startedAt) } },
      };
    }),
  };
}

function withLane({ lanes }: RaceState, id: string, change: (lane: RaceLane) => Partial<RaceLane> | null): RaceLane[] {
  return lanes.map((lane) => (lane.id === id ? { ...lane, ...change(lane) } : lane));
}

/** Each worker has a session of its own, which the lane takes up when that worker has the turn. */
function configure(lane: RaceLane, change: Partial<RaceLane>): Partial<RaceLane> {
  if (change.worker === undefined && change.workers === undefined) return change;
  const { worker, workers } = { ...lane, ...change };
  const session = workers.find(({ key }) => key === worker)?.session ?? null;
  return { ...change, state: { ...lane.state, session } };
}

function onNewBase(lane: RaceLane): RaceLane {
  return { ...lane, check: null, state: { ...lane.state, tree: null, files: [], lines: null } };
}

export function titleOf(task: string): string {
  return oneLine(task.trim().split('\n', 1)[0] ?? '', TITLE_CHARS);
}
