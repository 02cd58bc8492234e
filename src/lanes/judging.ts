import { resolve } from 'node:path';
import { checkSandboxMode } from '../guard/check-sandbox.ts';
import { type Route, routeModel } from '../profiles/models/routing.ts';
import { type Check, type CheckProgress, type CheckState, resolveCheck } from '../verdict/check.ts';
import type { LaneResult, Referee } from '../verdict/referee.ts';
import { maskedPatch } from '../workspace/store/patches.ts';
import { shortenPatch } from '../workspace/store/shorten-patch.ts';
import { assertHideable } from './hidden-tests.ts';
import type { LaneWorkspace } from './lane-workspace.ts';
import { type SetupChange, withSetup } from './setup.ts';
import { baseOf, type Venue } from './venue.ts';

/** Gets a cohort its verdict: checks each lane as it finishes, and then the lanes against each other. */
export class Judging {
  readonly check: Check | null;
  onProgress: (progress: CheckProgress) => void = () => {};
  readonly #venue: Venue;
  readonly #judge: Route | null;
  /** By tree: the checks that have ended while the verdict is still to come. */
  readonly #examined = new Map<string, CheckState>();
  #referee: Promise<Referee> | null = null;
  #setup: SetupChange = null;
  #stop = new AbortController();

  /** Throws a UsageError for whatever would otherwise fail only after the lanes have been paid for. */
  constructor(venue: Venue) {
    const { cohort, project, config } = venue;
    const { settings, subdir } = cohort.manifest;
    this.#venue = venue;
    this.#judge = settings.judge ? routeModel(settings.judge, config) : null;
    this.check = resolveCheck({
      command: settings.check,
      configured: config.race.check,
      junit: config.race.junit,
      timeoutS: settings.checkTimeoutS,
      dir: resolve(project.root, subdir),
      root: project.root,
    });
    assertHideable(venue, this.check !== null);
  }

  /** A line for the launch. */
  describe(): string {
    if (!this.check) return 'no check, so there will be no verdict; --check CMD gives one';
    const judged = this.#judge ? `; ${this.#judge.modelId} at ${this.#judge.baseUrl} adds an opinion` : '';
    return `check: ${this.check.command} (${this.check.source})${judged}`;
  }

  /** Starts on a lane's check and the base's, which `conclude` then finds done. Any fault is for it to report. */
  examine(workspace: LaneWorkspace): void {
    const { signal } = this.#stop;
    const { tree } = workspace;
    Promise.all([this.#openReferee(), this.#entryOf(workspace)])
      .then(([referee, entry]) => {
        signal.throwIfAborted();
        const own = referee.examine(entry).then(({ state }) => this.#examined.set(tree, state));
        return Promise.all([own, referee.examineBase()]);
      })
      .catch(() => {});
  }

  stateOf({ record }: LaneWorkspace): CheckState | null {
    return this.#examined.get(record.state.tree ?? '') ?? null;
  }

  /** Stores the verdict in the cohort, unless it is cancelled first. */
  async conclude(workspaces: readonly LaneWorkspace[]): Promise<void> {
    const { signal } = this.#stop;
    const trees = workspaces.map(({ tree }) => tree);
    for (const workspace of workspaces) this.examine(workspace);
    try {
      const entries = await Promise.all(workspaces.map((workspace) => this.#entryOf(workspace)));
      const referee = await this.#openReferee();
      signal.throwIfAborted();
      const evidence = await referee.gather(entries);
      signal.throwIfAborted();
      if (workspaces.every(({ tree }, index) => tree === trees[index])) this.#venue.cohort.find({ evidence });
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  /** Adds the judge's reading of the diffs, if a judge was asked for and there is a choice to make. */
  async askJudge(workspaces: readonly LaneWorkspace[]): Promise<void> {
    const { cohort, project } = this.#venue;
    const { signal } = this.#stop;
    const base = baseOf(this.#venue).tree;
    const changed = workspaces.filter(({ tree }) => tree !== base);
    if (!this.#judge || !cohort.verdict || cohort.findings.opinion) return;
    if (new Set(changed.map(({ tree }) => tree)).size < 2) return;
    const { judge } = await import('../verdict/judge.ts');
    const patchOf = async ({ record, tree }: LaneWorkspace): Promise<{ id: string; patch: string }> => ({
      id: record.id,
      patch: await shortenPatch(maskedPatch(project.store, { from: base, to: tree }, this.#venue.config)),
    });
    const patches = await Promise.all(changed.map(patchOf));
    try {
      const opinion = await judge({ route: this.#judge, task: cohort.manifest.task ?? '', patches, signal });
      if (!signal.aborted) cohort.find({ opinion });
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  /** Makes every check run again, since more than the lanes' files may have changed. */
  async forget(): Promise<void> {
    this.#examined.clear();
    (await this.#referee)?.forget();
  }

  cancel(): void {
    this.#stop.abort();
    this.#stop = new AbortController();
    this.#referee?.then((referee) => referee.cancel()).catch(() => {});
  }

  async close(): Promise<void> {
    this.#stop.abort();
    await (await this.#referee?.catch(() => null))?.close();
  }

  #openReferee(): Promise<Referee> {
    this.#referee ??= (async () => {
      const { cohort, project, config } = this.#venue;
      const { Referee } = await import('../verdict/referee.ts');
      const base = baseOf(this.#venue);
      return new Referee({
        project,
        base: { ...base, tree: await this.#runnable(base.tree) },
        check: this.check,
        sandbox: checkSandboxMode(cohort.manifest, config),
        hiddenTests: cohort.manifest.settings.hiddenTests,
        config,
        onProgress: (progress) => this.onProgress(progress),
      });
    })();
    return this.#referee;
  }

  async #entryOf({ record, tree, exists, path }: LaneWorkspace): Promise<LaneResult> {
    const completed = record.state.reason === 'completed';
    return { id: record.id, tree: await this.#runnable(tree), completed, folder: exists ? path : null };
  }

  /** Every tree gets the same lane's set-up output, so that they differ only by the lanes' work. */
  #runnable(tree: string): Promise<string> {
    const { cohort, project } = this.#venue;
    this.#setup ??= cohort.lanes.find(({ entry }) => entry.setup)?.entry.setup ?? null;
    return withSetup(project.store, tree, this.#setup);
  }
}
