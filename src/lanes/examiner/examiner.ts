import type { LaneSettings } from '../../cohort/state/definition.ts';
import { EXAMINER, newLaneSettings } from '../../cohort/state/new-definition.ts';
import { isInPlace, type RaceLane, resultsOf, waitingLanes } from '../../cohort/state/race-state.ts';
import { describeError, RefusedError, UsageError } from '../../events/errors.ts';
import { NEW_LANE } from '../../events/lane-state.ts';
import { Slots } from '../../process/slots.ts';
import { examinerNotices, parseExaminerSpec } from '../../profiles/specs/examiner-spec.ts';
import type { Evidence, Examination } from '../../verdict/evidence.ts';
import { OUTDATED_FILE, outdatedIn, type ProbeSet, probesOf } from '../../verdict/probes/probe.ts';
import { readProbes } from '../../verdict/probes/read-probes.ts';
import { candidatesOf } from '../../verdict/ranking/candidates.ts';
import { Lane } from '../lane/lane.ts';
import { raceWorkers } from '../lane/race-workers.ts';
import type { LaneWorker } from '../lane/worker.ts';
import type { Workspaces } from '../lane/workspace.ts';
import { assertBudgetLeft, onTopOfUse } from '../race/budgets.ts';
import type { RaceContext } from '../race/context.ts';
import type { DriverFactory } from '../race/options.ts';
import type { Checks } from '../results/checks.ts';
import { withProbes } from '../results/with-probes.ts';
import { briefFor } from './brief.ts';
import { ExaminerFolder } from './folder.ts';

/** An examiner that is ready to start. */
export interface ChosenExaminer extends Pick<LaneSettings, 'spec' | 'custom' | 'posture'> {
  worker: LaneWorker;
}

/** Has an agent write probes for a race's results, and runs them. Its turn is recorded and limited as a lane's is. */
export class Examiner {
  readonly lane: Lane<ExaminerFolder>;
  readonly #context: RaceContext;
  readonly #workspaces: Workspaces;
  readonly #drivers: Record<string, DriverFactory>;

  constructor(context: RaceContext, workspaces: Workspaces, drivers: Record<string, DriverFactory>) {
    this.lane = new Lane(context, new ExaminerFolder(context, workspaces));
    this.#context = context;
    this.#workspaces = workspaces;
    this.#drivers = drivers;
  }

  /** Throws a UsageError if an examiner that may start unasked could not. Gives what to tell the user at launch. */
  preflight(): string[] {
    return this.#standingSpec === undefined ? [] : examinerNotices(this.#standingSpec, this.#context.config);
  }

  /** The examiner that `named` gives, or else the race's, the user's or the first lane's agent. Throws a UsageError. */
  async choose(named?: string): Promise<ChosenExaminer> {
    const { record, config } = this.#context;
    const text = named ?? record.state.settings.examiner ?? config.race.examiner;
    const [first] = record.state.lanes as [RaceLane];
    // A loop such as tdd is a way to write code, and memory could name a lane.
    const asFirst = first.spec.kind === 'native' ? { ...first.spec, loop: null, memory: false } : first.spec;
    const spec = text === undefined ? asFirst : parseExaminerSpec(text, config);
    const settings = { ...newLaneSettings({ ...spec, id: EXAMINER }), custom: !text && first.custom };
    const wanted = { lanes: [settings], inPlace: false, writeRegion: [] };
    const { workers } = await raceWorkers(this.#context, null, this.#drivers, wanted);
    return { spec, custom: settings.custom, ...(workers[EXAMINER] as (typeof workers)[string]) };
  }

  /** Refuses an examination that could only waste money, or that has none left. */
  assertCanExamine(): void {
    const race = this.#context.record.state;
    if (race.kind !== 'race') throw new RefusedError('a conversation has no verdict to examine');
    if (race.scripted && race.examiner) {
      throw new UsageError('a scripted race cannot be examined again', ['run the demo again']);
    }
    if (race.evidence && candidatesOf(race.evidence).length === 0) {
      throw new RefusedError('there is nothing to examine: no lane finished with a change that could win');
    }
    assertBudgetLeft(race, [{ recorded: { id: EXAMINER, budget: {}, state: NEW_LANE } }]);
  }

  /** For a race that is set to be examined. That happens once a task, so a retry only runs the probes again. */
  async examineIfOpen(checks: Checks, signal: AbortSignal): Promise<void> {
    const { record } = this.#context;
    const { verdict, tasks, tasksExamined } = record.state;
    if (!this.#standingSpec || !verdict?.open || tasksExamined >= tasks.length) return;
    if (waitingLanes(record.state).length > 0) return;
    try {
      await this.examine(await this.choose(this.#standingSpec), checks, signal);
    } catch (error) {
      if (!signal.aborted) record.warn(`the race was not examined: ${describeError(error)}`);
    }
  }

  /** One turn of the examiner, in a new conversation, and then its probes. Unless it completes, the verdict stands. */
  async examine(chosen: ChosenExaminer, checks: Checks, signal: AbortSignal): Promise<void> {
    const { record } = this.#context;
    const { spec, custom, posture, worker } = chosen;
    this.assertCanExamine();
    signal.throwIfAborted();
    record.add({ type: 'phase', data: 'examining' });
    // The examiner's figures add up over examinations, and its own budget is for one.
    const budget = onTopOfUse(spec.budget, record.state.examiner?.state ?? NEW_LANE);
    record.add({ type: 'examiner', data: { spec: { ...spec, budget }, custom, posture } });
    try {
      const set = await this.#takeTurn(worker, signal);
      if (!set) return this.#note(this.lane.state.reason === 'cancelled' ? 'cancelled' : 'failed');
      if (probesOf([set]).length + outdatedIn([set]).length === 0) return this.#note('nothing');
      record.add({ type: 'phase', data: 'checking' });
      await this.keep(set, checks, signal, { examination: 'probed' });
    } catch (error) {
      this.#note(signal.aborted ? 'cancelled' : 'failed');
      throw error;
    }
  }

  /** Adds probes to the race, and their results to its evidence. */
  async keep(set: ProbeSet, checks: Checks, signal: AbortSignal, also: Partial<Evidence> = {}): Promise<void> {
    const { record } = this.#context;
    const { all } = this.#workspaces;
    record.add({ type: 'probes', data: set });
    const race = record.state;
    const { evidence } = race;
    // A lane that an outdated test lets back in has had no cross-test yet.
    if (!evidence || (set.files[OUTDATED_FILE]?.trim() && evidence.lanes.some(({ broke }) => broke))) {
      return checks.conclude(all, signal, also);
    }
    const probed = await withProbes(race, { ...evidence, ...also }, () => checks.probeContext(all, signal));
    record.add({ type: 'evidence', data: { evidence: probed, results: Object.values(resultsOf(race)) } });
  }

  /** The user's own setting is for races. A turn in their folder and a bench have to ask for an examiner. */
  get #standingSpec(): string | undefined {
    const { record, config } = this.#context;
    const race = record.state;
    return race.settings.examiner ?? (isInPlace(race) || race.origin ? undefined : config.race.examiner);
  }

  /** What the examiner wrote, or null if its turn did not complete. */
  async #takeTurn(worker: LaneWorker, signal: AbortSignal): Promise<ProbeSet | null> {
    const { record, config } = this.#context;
    const { lane } = this;
    const stop = (): void => lane.stop('cancelled');
    try {
      await lane.useWorker(worker);
      lane.accept({ text: briefFor(config.race.probeTimeoutS), attachments: [], questions: [] }, 'steer');
      signal.addEventListener('abort', stop);
      if (signal.aborted) stop();
      await lane.work(new Slots(1));
      if (lane.state.reason !== 'completed') return null;
      const { set, leftOut } = readProbes(lane.workspace.probes);
      for (const fault of leftOut) record.warn(`left out of the examiner's work: ${fault}`);
      return set;
    } finally {
      signal.removeEventListener('abort', stop);
      await lane.close();
    }
  }

  #note(examination: Examination): void {
    const { record } = this.#context;
    const { evidence } = record.state;
    const results = Object.values(resultsOf(record.state));
    if (evidence) record.add({ type: 'evidence', data: { evidence: { ...evidence, examination }, results } });
  }
}
