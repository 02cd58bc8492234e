import { resolve } from 'node:path';
import { lanesAndExaminer } from '../../cohort/state/race-state.ts';
import { isBusy } from '../../events/lane-state.ts';
import { checkSandboxMode } from '../../guard/check-sandbox.ts';
import { type Route, routeModel } from '../../profiles/models/routing.ts';
import { type Check, type CheckResult, type Gate, resolveCheck, resolveGates } from '../../verdict/check.ts';
import type { Evidence } from '../../verdict/evidence.ts';
import type { ProbeContext } from '../../verdict/probes/observe.ts';
import { outdatedIn } from '../../verdict/probes/probe.ts';
import { setupAdvice } from '../../verdict/ranking/setup-advice.ts';
import type { LaneResult, Referee, RefereeOptions } from '../../verdict/referee.ts';
import { BASE, type ProvenBy } from '../../verdict/verdict.ts';
import { maskedPatch } from '../../workspace/store/patches.ts';
import { shortenPatch } from '../../workspace/store/shorten-patch.ts';
import { savedTree, type Workspace, type Workspaces } from '../lane/workspace.ts';
import { baseOf, type RaceContext } from '../race/context.ts';
import { assertHideable } from './hidden-tests.ts';
import { withProbes } from './with-probes.ts';

/** Runs the check on a race's results and records what it finds. A call whose signal aborts rejects. */
export class Checks {
  readonly check: Check | null;
  readonly #gates: readonly Gate[];
  readonly #context: RaceContext;
  readonly #dependencies: Workspaces['dependencies'];
  readonly #judge: Route | null;
  readonly #watchedSignals = new WeakSet<AbortSignal>();
  /** The results whose own check has failed. */
  readonly #failed = new Set<string>();
  #referee: Promise<Referee> | null = null;

  /** Throws a UsageError for whatever would otherwise fail only after the lanes have been paid for. */
  constructor(context: RaceContext, dependencies?: Workspaces['dependencies']) {
    const { record, project, config } = context;
    const { settings } = record.state;
    this.#context = context;
    this.#dependencies = dependencies;
    this.#judge = settings.judge ? routeModel(settings.judge, config) : null;
    this.check = resolveCheck({
      command: settings.check,
      configured: config.race.check,
      junit: settings.junit ?? config.race.junit,
      timeoutS: settings.checkTimeoutS,
      dir: resolve(project.root, project.subdir),
      root: project.root,
    });
    this.#gates = resolveGates(config.race.checks ?? {}, { command: settings.check, timeoutS: settings.checkTimeoutS });
    assertHideable(context, this.check !== null);
  }

  /** A line for the launch. */
  describe(): string {
    const gates = this.#gates.map(({ name, command }) => `; ${name}: ${command}`).join('');
    if (!this.check) return `no check, so there will be no verdict${gates}`;
    const judged = this.#judge ? `; ${this.#judge.modelId} at ${this.#judge.baseUrl} adds an opinion` : '';
    return `check: ${this.check.command} (${this.check.source})${gates}${judged}`;
  }

  /** Checks one lane by itself. */
  async checkLane(workspace: Workspace, signal: AbortSignal): Promise<CheckResult> {
    return this.#checkResult(await this.#resultOf(workspace), signal);
  }

  /** Checks the base while the lanes work, once they have their folders. Any fault is for `conclude` to report. */
  startOnBase(workspaces: readonly Workspace[], signal: AbortSignal): void {
    const checkBase = async (): Promise<void> => {
      await Promise.all(workspaces.map((workspace) => workspace.settled()));
      const { setupFault } = await (await this.#refereeUnder(signal)).checkBase();
      const { record } = this.#context;
      if (setupFault && record.state.phase === 'running')
        record.add({ type: 'notice', data: `The check cannot run on the base. ${setupAdvice(setupFault)}` });
    };
    if (this.check) checkBase().catch(() => {});
  }

  /** Starts on the lanes that have ended, which `conclude` then finds done. Any fault is for it to report. */
  startOnEnded(last: Workspace, workspaces: readonly Workspace[], signal: AbortSignal): void {
    const ended = workspaces.filter(({ lane }) => !isBusy(this.#context.record.lane(lane).state));
    const runAhead = async (): Promise<void> => {
      const laneResults = await Promise.all(ended.map((workspace) => this.#resultOf(workspace)));
      const checked = laneResults
        .filter(({ id }) => id === last.lane)
        .map((result) => this.#checkResult(result, signal));
      await Promise.all([...checked, this.#refereeUnder(signal).then((referee) => referee.runAhead(laneResults))]);
    };
    runAhead().catch(() => {});
  }

  /**
   * What proves a lane that has ended while others work, or null. An agent at work could come across the copy in which
   * the hidden tests run, so that takes the user's `stopWhenProven`.
   */
  async prove(workspace: Workspace, signal: AbortSignal): Promise<ProvenBy | null> {
    const { hiddenTests, stopWhenProven } = this.#context.record.state.settings;
    const result = await this.#resultOf(workspace);
    if (!this.check || !result.completed || (hiddenTests && !stopWhenProven)) return null;
    return (await this.#refereeUnder(signal)).prove(result);
  }

  /** Gives the lanes the verdict that they would have with no check. A failure that was seen by then stays known. */
  async concludeSkipped(workspaces: readonly Workspace[]): Promise<void> {
    const { record } = this.#context;
    const { Referee } = await import('../../verdict/referee.ts');
    const laneResults = await Promise.all(workspaces.map((workspace) => this.#resultOf(workspace)));
    const untested = await new Referee({ ...this.#refereeOptions(), check: null, gates: [] }).gather(laneResults);
    const lanes = untested.lanes.map((lane) =>
      this.#failed.has(lane.tree) ? { ...lane, check: 'failed' as const } : lane,
    );
    const evidence = { ...untested, lanes, skipped: true };
    record.add({ type: 'evidence', data: { evidence, results: laneResults.map(({ tree }) => tree) } });
  }

  /** Tests the lanes against each other, which gives the verdict, and then asks the judge if there is one. */
  async conclude(workspaces: readonly Workspace[], signal: AbortSignal, known: Partial<Evidence> = {}): Promise<void> {
    const { record } = this.#context;
    const results = workspaces.map(({ lane }) => savedTree(this.#context, lane));
    const laneResults = await Promise.all(workspaces.map((workspace) => this.#resultOf(workspace)));
    void Promise.allSettled(laneResults.map((result) => this.#checkResult(result, signal)));
    const tested = await (await this.#refereeUnder(signal)).gather(laneResults, outdatedIn(record.state.probeSets));
    const evidence = await withProbes(record.state, { ...tested, ...known }, () =>
      this.probeContext(workspaces, signal),
    );
    signal.throwIfAborted();
    record.add({ type: 'evidence', data: { evidence, results } });
    await this.askJudge(signal);
  }

  /** What it takes to run commands on the base and on these lanes' results, as the check is run. */
  async probeContext(workspaces: readonly Workspace[], signal: AbortSignal): Promise<ProbeContext> {
    const { record, config } = this.#context;
    const options = this.#refereeOptions();
    const lanes = await Promise.all(workspaces.map((workspace) => this.#resultOf(workspace)));
    // A probe is code that the examiner wrote, so it is confined if the examiner is.
    const sandbox = checkSandboxMode({ ...record.state, lanes: lanesAndExaminer(record.state) }, config);
    return { ...options, sandbox, signal, subjects: [{ id: BASE, tree: options.base.tree, folder: null }, ...lanes] };
  }

  /** Ends every check and removes the copies. */
  async close(): Promise<void> {
    await (await this.#referee?.catch(() => null))?.close();
  }

  /** Adds the judge's reading of the diffs, if a judge was asked for and there is a choice to make. */
  async askJudge(signal: AbortSignal): Promise<void> {
    const { record, project, config } = this.#context;
    const { lanes, verdict, opinion, tasks } = record.state;
    const from = baseOf(record.state).tree;
    const changed = lanes.flatMap(({ id, state: { tree } }) => (tree && tree !== from ? { id, to: tree } : []));
    if (
      !this.#judge ||
      !verdict ||
      opinion?.model === this.#judge.modelId ||
      new Set(changed.map(({ to }) => to)).size < 2
    )
      return;
    const { judge } = await import('../../verdict/judge.ts');
    const patches = await Promise.all(
      changed.map(async ({ id, to }) => ({
        id,
        patch: await shortenPatch(maskedPatch(project.store, { from, to }, config)),
      })),
    );
    const data = await judge({ route: this.#judge, task: tasks.join('\n\nAnd then: '), patches, signal });
    signal.throwIfAborted();
    record.add({ type: 'opinion', data });
  }

  async #checkResult(result: LaneResult, signal: AbortSignal): Promise<CheckResult> {
    const outcome = await (await this.#refereeUnder(signal)).checkLane(result);
    if (outcome.state === 'failed') this.#failed.add(result.tree);
    else this.#failed.delete(result.tree);
    this.#context.record.add({
      type: 'lane_checked',
      data: { id: result.id, result: result.tree, state: outcome.state },
    });
    return outcome;
  }

  async #refereeUnder(signal: AbortSignal): Promise<Referee> {
    signal.throwIfAborted();
    this.#referee ??= this.#openReferee();
    const referee = await this.#referee;
    signal.throwIfAborted();
    if (!this.#watchedSignals.has(signal)) signal.addEventListener('abort', () => referee.cancel());
    this.#watchedSignals.add(signal);
    return referee;
  }

  async #openReferee(): Promise<Referee> {
    const { Referee } = await import('../../verdict/referee.ts');
    return new Referee(this.#refereeOptions());
  }

  #refereeOptions(): RefereeOptions {
    const { record, project, config } = this.#context;
    return {
      project,
      base: baseOf(record.state),
      check: this.check,
      gates: this.#gates,
      setup: record.state.settings.setup ?? config.race.setup,
      sharedDependencies: async () => (await this.#dependencies?.folder()) ?? project.root,
      areLanesWorking: () => record.state.lanes.some(({ state }) => isBusy(state)),
      sandbox: checkSandboxMode(record.state, config),
      hiddenTests: record.state.settings.hiddenTests,
      config,
      onProgress: (data) => record.add({ type: 'check_progress', data }),
      onRun: (doing) => this.#recordRun(doing),
    };
  }

  #recordRun(doing: string): () => void {
    const { record } = this.#context;
    const start = performance.now();
    record.add({ type: 'check_started', data: { doing } });
    return () =>
      record.add({ type: 'check_ended', data: { doing, seconds: Math.round(performance.now() - start) / 1000 } });
  }

  async #resultOf(workspace: Workspace): Promise<LaneResult> {
    const { lane } = workspace;
    const { reason, turns } = this.#context.record.lane(lane).state;
    const tree = savedTree(this.#context, lane);
    const folder = await workspace.ownDependencies();
    return {
      id: lane,
      tree,
      completed: reason === 'completed',
      folder,
      ...(folder && { packages: `${lane} ${turns}` }),
    };
  }
}
