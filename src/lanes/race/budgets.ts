import type { RaceRecord } from '../../cohort/race-record.ts';
import { EXAMINER } from '../../cohort/state/new-definition.ts';
import type { RaceEvent } from '../../cohort/state/race-event.ts';
import { activeSeconds, lanesAndExaminer, type RaceLane, type RaceState } from '../../cohort/state/race-state.ts';
import { unknownCostNotes } from '../../drivers/unknown-cost.ts';
import { BUDGET_DIMENSIONS, type Budget, type BudgetDimension, exhausted, type Spent } from '../../events/budget.ts';
import { RefusedError } from '../../events/errors.ts';
import { isBusy, type LaneState, totalsOf } from '../../events/lane-state.ts';
import { alsoSuspend, awakeMs } from '../../process/suspend.ts';
import { showBudget } from '../../profiles/config/budget.ts';
import type { Lane } from '../lane/lane.ts';
import type { TurnWorkspace } from '../lane/workspace.ts';
import type { RaceContext } from './context.ts';

type AnyLane = Lane<TurnWorkspace>;
type Budgeted = Pick<RaceLane, 'id' | 'budget' | 'state'>;

const CLOCK_MS = 100;

function spentBy(states: readonly LaneState[], seconds: number): Spent {
  const sum = (part: (state: LaneState) => number | null): number =>
    states.reduce((n, state) => n + (part(state) ?? 0), 0);
  return {
    cost: sum((state) => totalsOf(state).costUsd.value),
    steps: sum((state) => totalsOf(state).steps.value),
    wall_clock: seconds,
    // The last call that a budget allows must still run, so it is the one after it that exhausts the budget.
    tool_calls: sum((state) => state.toolCalls) - 1,
  };
}

function exhaustedOfLane({ budget, state }: Budgeted, among?: readonly BudgetDimension[]): BudgetDimension | null {
  return exhausted(budget, spentBy([state], totalsOf(state).elapsedS), among);
}

function exhaustedOfRace(race: RaceState, among?: readonly BudgetDimension[]): BudgetDimension | null {
  const states = lanesAndExaminer(race).map(({ state }) => state);
  return exhausted(race.budget, spentBy(states, activeSeconds(race)), among);
}

/** The limits that leave all of `budget` to a worker who has already used what `state` shows. */
export function onTopOfUse(budget: Budget, state: LaneState): Budget {
  const spent = { ...spentBy([state], totalsOf(state).elapsedS), tool_calls: state.toolCalls };
  const raised = BUDGET_DIMENSIONS.flatMap((dimension) => {
    const limit = budget[`max_${dimension}`] ?? 0;
    return limit > 0 ? [[`max_${dimension}`, limit + (spent[dimension] ?? 0)]] : [];
  });
  return Object.fromEntries(raised);
}

/** Refuses a task that none of these lanes could work on. One that is running can still be steered. */
export function assertBudgetLeft(race: RaceState, targets: readonly { recorded: Budgeted }[]): void {
  const lanes = targets.map(({ recorded }) => recorded);
  const [first] = lanes;
  if (!first || lanes.some(({ state }) => isBusy(state))) return;
  const shared = exhaustedOfRace(race);
  const dimension = shared ?? (lanes.every((lane) => exhaustedOfLane(lane)) ? exhaustedOfLane(first) : null);
  if (!dimension) return;
  const [lane, budget] = shared ? [null, race.budget] : [first.id, first.budget];
  const whose = shared ? "the race's budget" : `the budget of ${lanes.length > 1 ? 'each lane' : `lane ${lane}`}`;
  throw new RefusedError(
    `${whose}, ${showBudget(budget)}, is spent, so nothing was sent`,
    ['raise it, and send again'],
    {
      code: 'budget_spent',
      ...{ race: race.id, lane, dimension, budget },
    },
  );
}

/** A warning for each lane that is under a cost budget which cannot stop it. */
export function unboundCostNotes({ record, config }: RaceContext, lanes: readonly Lane[]): Promise<string[]> {
  const limited = lanes.filter(({ recorded }) => recorded.budget.max_cost || record.state.budget.max_cost);
  return unknownCostNotes(
    limited.flatMap(({ worker }) => worker?.plan ?? []),
    config,
  );
}

/**
 * Stops lanes that have used up their own budget, the race's or a turn's, as far as they report their use.
 * A lane is stopped between steps, so that a step which was paid for gets to run its tools.
 */
export class Budgets {
  readonly #record: RaceRecord;
  readonly #workers: readonly AnyLane[];
  readonly #openCalls = new Map<AnyLane, number>();
  #clock: NodeJS.Timeout | undefined;
  #stopWatchingPauses = (): void => {};

  constructor(record: RaceRecord, workers: readonly AnyLane[]) {
    this.#record = record;
    this.#workers = workers;
  }

  /** The examiner is among them once the race has had one. */
  get #lanes(): readonly AnyLane[] {
    return this.#record.state.examiner ? this.#workers : this.#workers.filter(({ id }) => id !== EXAMINER);
  }

  observe(event: RaceEvent): void {
    const lane = this.#lanes.find(({ id }) => id === event.lane);
    if (!lane) return;
    if (event.type === 'turn_start' || event.type === 'result') this.watchClock();
    if (event.type === 'stream_start') this.#enforceTurnLimit(lane);
    const due = this.#dueAt(lane, event);
    if (due.length > 0) this.#enforce(lane, due);
  }

  /** Runs a timer only while a limit on time could be reached. Time spent suspended is taken off first. */
  watchClock(): void {
    clearInterval(this.#clock);
    this.#stopWatchingPauses();
    if (this.#record.state.activeSince !== null) {
      this.#stopWatchingPauses = alsoSuspend(async () => this.#beginPause());
    }
    const shared = this.#record.state.budget.max_wall_clock;
    const timed = this.#lanes.filter(
      ({ recorded: { state, budget } }) => state.open && (budget.max_wall_clock ?? shared),
    );
    if (timed.length === 0) return;
    this.#clock = setInterval(() => {
      for (const lane of timed) this.#enforce(lane, ['wall_clock']);
    }, CLOCK_MS);
  }

  /** Gives what to call at the pause's end, which comes before any timer. */
  #beginPause(): () => void {
    const suspendedMs = (): number => performance.now() - awakeMs();
    const before = suspendedMs();
    return () => this.#record.add({ type: 'paused', data: Math.max(0, Math.round(suspendedMs() - before)) });
  }

  /** The limits that it is right to stop at, just after this event. */
  #dueAt(lane: AnyLane, event: RaceEvent): readonly BudgetDimension[] {
    const open = this.#openCalls.get(lane) ?? 0;
    switch (event.type) {
      case 'turn_start':
      case 'result':
        this.#openCalls.set(lane, 0);
        return BUDGET_DIMENSIONS;
      case 'stream_start':
        return ['cost', 'steps'];
      case 'tool_use':
        this.#openCalls.set(lane, open + 1);
        return ['tool_calls'];
      case 'tool_result':
        this.#openCalls.set(lane, open - 1);
        return open > 1 ? [] : ['cost', 'steps'];
      case 'progress': {
        // An agent that only talks has no gap between steps to be stopped in.
        const { budget, state } = lane.recorded;
        return budget.max_steps && (totalsOf(state).steps.value ?? 0) > budget.max_steps ? ['steps'] : [];
      }
      default:
        return [];
    }
  }

  #enforce(lane: AnyLane, dimensions: readonly BudgetDimension[]): void {
    const own = exhaustedOfLane(lane.recorded, dimensions);
    if (own && lane.state.open) lane.stop(`budget_exhausted:${own}`);
    const shared = exhaustedOfRace(this.#record.state, dimensions);
    if (shared) for (const each of this.#lanes) each.stop(`cohort_budget:${shared}`);
  }

  #enforceTurnLimit(lane: AnyLane): void {
    const [maxUsd, progress] = [lane.worker?.maxUsd, lane.state.open?.progress];
    if (!maxUsd || !progress?.turnCount || (progress.costUsd !== null && progress.costUsd < maxUsd)) return;
    const data =
      progress.costUsd === null
        ? 'stopped: the model has no known price, so the spending limit cannot be kept'
        : `stopped at the spending limit of $${maxUsd}`;
    this.#record.addToLane(lane.id, { type: 'system', data });
    lane.stop('budget_exhausted:cost');
  }
}
