import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { checkSandboxMode } from '../../guard/check-sandbox.ts';
import { type Route, routeModel } from '../../profiles/models/routing.ts';
import { type Check, type CheckResult, resolveCheck } from '../../verdict/check.ts';
import type { LaneResult, Referee } from '../../verdict/referee.ts';
import { maskedPatch } from '../../workspace/store/patches.ts';
import { shortenPatch } from '../../workspace/store/shorten-patch.ts';
import { type SetupChange, withSetup } from '../lane/setup.ts';
import { savedTree, type Workspace } from '../lane/workspace.ts';
import { baseOf, type RaceContext } from '../race/context.ts';
import { assertHideable } from './hidden-tests.ts';

/** Runs the check on a race's results and records what it finds. A call whose signal aborts rejects. */
export class Checks {
  readonly check: Check | null;
  readonly #context: RaceContext;
  readonly #judge: Route | null;
  readonly #heeded = new WeakSet<AbortSignal>();
  #referee: Promise<Referee> | null = null;
  #setup: SetupChange = null;

  /** Throws a UsageError for whatever would otherwise fail only after the lanes have been paid for. */
  constructor(context: RaceContext) {
    const { record, project, config } = context;
    const { settings } = record.state;
    this.#context = context;
    this.#judge = settings.judge ? routeModel(settings.judge, config) : null;
    this.check = resolveCheck({
      command: settings.check,
      configured: config.race.check,
      junit: settings.junit ?? config.race.junit,
      timeoutS: settings.checkTimeoutS,
      dir: resolve(project.root, project.subdir),
      root: project.root,
    });
    assertHideable(context, this.check !== null);
  }

  /** A line for the launch. */
  describe(): string {
    if (!this.check) return 'no check, so there will be no verdict';
    const judged = this.#judge ? `; ${this.#judge.modelId} at ${this.#judge.baseUrl} adds an opinion` : '';
    return `check: ${this.check.command} (${this.check.source})${judged}`;
  }

  /** Checks one lane by itself. */
  async checkLane(workspace: Workspace, signal: AbortSignal): Promise<CheckResult> {
    const result = savedTree(this.#context, workspace.lane);
    const entry = await this.#entryOf(workspace);
    const outcome = await (await this.#refereeUnder(signal)).examine(entry);
    this.#context.record.add({ type: 'lane_checked', data: { id: workspace.lane, result, state: outcome.state } });
    return outcome;
  }

  /** Starts on a lane's check and the base's, which `conclude` then finds done. Any fault is for it to report. */
  startOn(workspace: Workspace, signal: AbortSignal): void {
    const base = this.#refereeUnder(signal).then((referee) => referee.examineBase());
    void Promise.allSettled([this.checkLane(workspace, signal), base]);
  }

  /** Tests the lanes against each other, which gives the verdict, and then asks the judge if there is one. */
  async conclude(workspaces: readonly Workspace[], signal: AbortSignal): Promise<void> {
    // A check takes its dependencies from the lane's folder, which a stored race has given up.
    const { record } = this.#context;
    const missing = workspaces.filter(({ lane }) => !record.lane(lane).ready && record.lane(lane).state.tree);
    if (this.check) await Promise.all(missing.map((workspace) => workspace.prepare(signal)));

    const results = workspaces.map(({ lane }) => savedTree(this.#context, lane));
    for (const workspace of workspaces) this.startOn(workspace, signal);
    const entries = await Promise.all(workspaces.map((workspace) => this.#entryOf(workspace)));
    const evidence = await (await this.#refereeUnder(signal)).gather(entries);
    signal.throwIfAborted();
    record.add({ type: 'evidence', data: { evidence, results } });
    await this.#askJudge(signal);
  }

  /** Ends every check and removes the copies. */
  async close(): Promise<void> {
    await (await this.#referee?.catch(() => null))?.close();
  }

  /** Adds the judge's reading of the diffs, if a judge was asked for and there is a choice to make. */
  async #askJudge(signal: AbortSignal): Promise<void> {
    const { record, project, config } = this.#context;
    const { lanes, verdict, opinion, tasks } = record.state;
    const from = baseOf(record.state).tree;
    const changed = lanes.flatMap(({ id, state: { tree } }) => (tree && tree !== from ? { id, to: tree } : []));
    if (!this.#judge || !verdict || opinion || new Set(changed.map(({ to }) => to)).size < 2) return;
    const { judge } = await import('../../verdict/judge.ts');
    const patches = await Promise.all(
      changed.map(async ({ id, to }) => ({
        id,
        patch: await shortenPatch(maskedPatch(project.store, { from, to }, config)),
      })),
    );
    const data = await judge({ route: this.#judge, task: tasks.at(-1) ?? '', patches, signal });
    signal.throwIfAborted();
    record.add({ type: 'opinion', data });
  }

  async #refereeUnder(signal: AbortSignal): Promise<Referee> {
    signal.throwIfAborted();
    this.#referee ??= this.#openReferee();
    const referee = await this.#referee;
    signal.throwIfAborted();
    if (!this.#heeded.has(signal)) signal.addEventListener('abort', () => referee.cancel());
    this.#heeded.add(signal);
    return referee;
  }

  async #openReferee(): Promise<Referee> {
    const { record, project, config } = this.#context;
    const { Referee } = await import('../../verdict/referee.ts');
    const base = baseOf(record.state);
    return new Referee({
      project,
      base: { ...base, tree: await this.#runnable(base.tree) },
      check: this.check,
      sandbox: checkSandboxMode(record.state, config),
      hiddenTests: record.state.settings.hiddenTests,
      config,
      onProgress: (data) => record.add({ type: 'check_progress', data }),
    });
  }

  async #entryOf({ lane, path }: Workspace): Promise<LaneResult> {
    const completed = this.#context.record.lane(lane).state.reason === 'completed';
    const tree = await this.#runnable(savedTree(this.#context, lane));
    return { id: lane, tree, completed, folder: existsSync(path) ? path : null };
  }

  /** Every tree gets the same lane's set-up output, so that they differ only by the lanes' work. */
  #runnable(tree: string): Promise<string> {
    const { record, project } = this.#context;
    this.#setup ??= record.state.lanes.find(({ setup }) => setup)?.setup ?? null;
    return withSetup(project.store, tree, this.#setup);
  }
}
