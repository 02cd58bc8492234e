// Some things happen to a race while nobody owns it, or behind its owner's back. They are worked out here, without
// writing, so that a reader sees them at once and the race's next owner records the same events.

import { endOfUnworkedTurn } from '../events/end-of-turn.ts';
import type { LaneEventBody } from '../events/lane-event.ts';
import { isBusy } from '../events/lane-state.ts';
import { NOTHING_REPORTED, resultWithoutWorker } from '../events/loop-event.ts';
import { tokensIn } from '../workspace/rewrite/records.ts';
import { Home } from '../workspace/store/home.ts';
import { readLandings } from './landings.ts';
import { type LandingRecord, type UnnumberedEvent, type WholeRaceEvent, wholeRaceEvent } from './state/race-event.ts';
import { lanesAndExaminer, type RaceLane, type RaceState } from './state/race-state.ts';

/** For a race whose owner has died: the end of each turn that was under way, and of the round. */
export function interruptionEvents(race: RaceState): UnnumberedEvent[] {
  const ends = lanesAndExaminer(race)
    .filter(({ state }) => isBusy(state))
    .flatMap((lane) => endOfTurn(race, lane));
  return race.phase === 'idle' ? ends : [...ends, wholeRaceEvent({ type: 'phase', data: 'idle' }, race.updatedAt)];
}

/** A turn that was killed counts up to its last event, with what it had reported by then. */
function endOfTurn(race: RaceState, { id, state }: RaceLane): UnnumberedEvent[] {
  const { open, lastEventAt, turns, liveness } = state;
  const result = open
    ? resultWithoutWorker('interrupted', null, open.progress ?? NOTHING_REPORTED, lastEventAt - open.startedAt)
    : resultWithoutWorker('interrupted', null);
  const stamp = { lane: id, turn: liveness === 'running' ? turns : turns + 1, timestamp: lastEventAt };
  return endOfUnworkedTurn(state, { task: race.tasks.at(-1) ?? '' }, result).map((body: LaneEventBody) => ({
    ...stamp,
    ...body,
  }));
}

/** Landings, undos and redos change the project, so any Chimera may make one. Their record is the project's. */
export function projectEvents(race: RaceState, dir: string, storageRoot: string): UnnumberedEvent[] {
  return [...landingEvents(race, dir), ...turnEvents(race, storageRoot)].map((body) => wholeRaceEvent(body));
}

function landingEvents({ landings }: RaceState, dir: string): WholeRaceEvent[] {
  const standing = readLandings(dir);
  if (!standing) return [];
  const newsOf = ({ token, branch, committed, pushed, pullRequest }: LandingRecord): string =>
    [token, branch, committed?.commit, pushed, pullRequest].join(' ');
  const isNew = (landing: LandingRecord): boolean => !landings.some((known) => newsOf(known) === newsOf(landing));
  return [
    ...landings.flatMap(({ token, undone }) => revision(token, undone, !standing.some((each) => each.token === token))),
    ...standing.filter(isNew).map((data) => ({ type: 'landed', data }) as const),
  ];
}

function turnEvents({ lanes }: RaceState, storageRoot: string): WholeRaceEvent[] {
  const turns = lanes.flatMap((lane) => lane.turns).filter(({ token }) => token !== null);
  if (turns.length === 0) return [];
  const homes = Home.all(storageRoot);
  const [undoable, redoable] = (['undo', 'redo'] as const).map(
    (stack) => new Set<string | null>(homes.flatMap((home) => tokensIn(home, stack))),
  );
  // A token in neither stack is too old to be taken back, and stays as it was.
  return turns
    .filter(({ token }) => undoable?.has(token) || redoable?.has(token))
    .flatMap(({ token, revised }) => revision(token, revised?.undone ?? false, !undoable?.has(token)));
}

function revision(token: string | null, wasUndone: boolean, isUndone: boolean): WholeRaceEvent[] {
  return token === null || wasUndone === isUndone ? [] : [{ type: isUndone ? 'undone' : 'redone', data: { token } }];
}
