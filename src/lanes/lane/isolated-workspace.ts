import { appendFileSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { laneFiles, lanesDir } from '../../cohort/race-files.ts';
import type { LaneSettings } from '../../cohort/state/definition.ts';
import type { RaceLane } from '../../cohort/state/race-state.ts';
import { RefusedError } from '../../events/errors.ts';
import type { Env } from '../../process/environment.ts';
import { Slots } from '../../process/slots.ts';
import { temporaryFolder } from '../../process/temporary-folder.ts';
import { listsPackages } from '../../profiles/check/install-commands.ts';
import { releasePort, takePort } from '../../verdict/run/port.ts';
import { removeFolder, statOf } from '../../workspace/disk/files.ts';
import { LaneFolder } from '../../workspace/lane-folder.ts';
import { LostObjectError } from '../../workspace/store/repair.ts';
import { watchUserFiles } from '../../workspace/stray-writes.ts';
import { baseOf, type RaceContext } from '../race/context.ts';
import { escapeWarning } from '../race/task.ts';
import { copyPackages, hasOwnPackages, markSetUp } from './own-packages.ts';
import { runSetup, withoutSetup, withSetup } from './setup.ts';
import { SharedDependencies } from './shared-dependencies.ts';
import type { TurnFolder } from './turn.ts';
import { savedTree, saveResult, type Workspace, type Workspaces } from './workspace.ts';

const FOLDER_GONE = 'its folder was removed, so its result is what was last saved before that';

/** A folder of the lane's own. It is only a place to work: the result is a tree, from which it can be made again. */
export class IsolatedWorkspace implements Workspace {
  readonly lane: string;
  readonly path: string;
  readonly env: Env;
  readonly #context: RaceContext;
  readonly #dependencies: SharedDependencies | undefined;
  /** A snapshot may be asked for while the folder is being made or reset. */
  readonly #oneAtATime = new Slots(1);
  #folder: LaneFolder | null = null;
  #isInUse = false;
  #isAllSaved = true;
  #treeBeforeTurn = '';

  constructor(context: RaceContext, lane: string, dependencies?: SharedDependencies) {
    this.#context = context;
    this.#dependencies = dependencies;
    this.lane = lane;
    this.path = join(lanesDir(context.config.storageRoot, context.record.state.id), lane);
    this.env = { CHIMERA_LANE: lane };
  }

  get workdir(): string {
    return join(this.path, this.#context.record.state.subdir);
  }

  get writable(): string[] {
    return [this.env.TMPDIR, this.#folder?.gitDir].filter((dir) => dir !== undefined);
  }

  async before(): Promise<void> {
    this.#treeBeforeTurn = this.#tree;
  }

  async after(): ReturnType<TurnFolder['after']> {
    const { record, project } = this.#context;
    await this.captureWork();
    if (!existsSync(this.path)) record.addToLane(this.lane, { type: 'system', data: FOLDER_GONE });
    return { changed: await project.store.changedPaths(this.#treeBeforeTurn, this.#tree), revertToken: null };
  }

  /** Makes the folder if it is not there: the saved work, the dependencies, and the set-up. */
  prepare(signal?: AbortSignal): Promise<void> {
    return this.#inOrder(async () => {
      this.#isInUse = true;
      this.env.PORT ??= await takePort();
      this.env.TMPDIR ??= await temporaryFolder();
      const existing = await this.#attach();
      if (!existing) return this.#create(signal);
      Object.assign(this.env, existing.env);
      // Saved now, an edit by hand is not taken for the next turn's work.
      await this.#capture();
    });
  }

  settled(): Promise<void> {
    return this.#inOrder(async () => {});
  }

  ownDependencies(): Promise<string | null> {
    return this.#inOrder(async () =>
      (await this.#attach()) && (await hasOwnPackages(this.#context, this.path, this.#tree)) ? this.path : null,
    );
  }

  captureWork(): Promise<boolean> {
    return this.#inOrder(() => this.#capture());
  }

  captureEdits(): Promise<boolean> {
    return this.captureWork();
  }

  async replaceWith(tree: string, dependenciesFrom?: string | null): Promise<void> {
    if (dependenciesFrom) await this.prepare();
    return this.#inOrder(async () => {
      const folder = await this.#attach();
      if (!folder) return void (await this.#save(tree));
      const { store } = this.#context.project;
      const { setup } = this.#settings;
      const [from, runnable] = await Promise.all([withSetup(store, this.#tree, setup), withSetup(store, tree, setup)]);
      await folder.reset(runnable, {
        from,
        onDecided: () => this.#save(tree).then(() => this.#markReady(tree, runnable)),
      });
      if (dependenciesFrom) await copyPackages(this.#context, dependenciesFrom, this.path, tree);
    });
  }

  async handOver(): Promise<void> {
    baseOf(this.#context.record.state);
    await this.prepare();
    appendFileSync(this.#holdFile, '');
  }

  /** Whether its folder has work that its result lacks. */
  async hasUnsavedWork(): Promise<boolean> {
    const folder = await this.#attach();
    return folder ? folder.hasUnsavedWork(statOf(this.#holdFile)?.mtimeMs ?? Infinity) : this.#isUsersFolder;
  }

  /** Saves a folder that was worked in and gives it up, unless the user has asked for it. If saving fails, it stays. */
  async close(): Promise<void> {
    if (!this.#isInUse) return;
    try {
      await this.captureWork();
      if (existsSync(this.#holdFile) || !this.#folder || !this.#isAllSaved) return;
      // A recheck or a further turn needs the packages that the lane added, and only its folder has them.
      if (this.#settings.state.files.some(listsPackages) && (await this.ownDependencies())) return;
      this.#configure({ ready: false });
      await this.#folder.retire();
    } finally {
      if (this.env.PORT) releasePort(this.env.PORT);
      if (this.env.TMPDIR) await removeFolder(this.env.TMPDIR);
    }
  }

  get #settings(): RaceLane {
    return this.#context.record.lane(this.lane);
  }

  get #tree(): string {
    return savedTree(this.#context, this.lane);
  }

  get #holdFile(): string {
    return laneFiles(this.#context.record.dir, this.lane).hold;
  }

  /** The user has been given the folder, and it is still there. Only `cohorts rm` and retention may remove it. */
  get #isUsersFolder(): boolean {
    return existsSync(this.#holdFile) && existsSync(this.path);
  }

  async #create(signal?: AbortSignal): Promise<void> {
    if (this.#isUsersFolder) {
      throw new RefusedError(`Chimera's record of ${this.path} is damaged, and the folder may hold edits of yours`, [
        "move the folder away; Chimera then makes it again from the lane's last saved result",
      ]);
    }
    rmSync(this.#holdFile, { force: true });
    const { record, project, config, readyFolders } = this.#context;
    const { sealed, setup = config.race.setup } = record.state.settings;
    const tree = this.#tree;
    if (this.#settings.ready) this.#configure({ ready: false });
    const options = {
      path: this.path,
      base: baseOf(record.state),
      tree,
      copy: config.race.copy,
      sealed,
      forAgents: true,
    };
    const dependenciesFrom = this.#dependencies?.finished;
    const shared = Promise.allSettled([this.#dependencies?.folder()]);
    const making = async (): Promise<LaneFolder> =>
      (await readyFolders?.takeLane(project, options)) ?? LaneFolder.create(project, { ...options, dependenciesFrom });
    const folder = await making().finally(() => shared);
    Object.assign(this.env, folder.env);
    try {
      if (setup && this.#settings.state.activity?.kind === 'setup')
        record.addToLane(this.lane, { type: 'waiting', data: { on: 'setup', doing: `running ${setup}` } });
      if (setup) await runSetup(setup, this.#context, folder, { env: this.env, signal });
      await markSetUp(this.path);
      await this.#markReady(tree, setup ? await folder.snapshot() : tree);
    } catch (error) {
      await folder.retire();
      throw error;
    }
    this.#folder = folder;
  }

  async #capture(): Promise<boolean> {
    const folder = await this.#attach();
    if (!folder) return false;
    try {
      const { tree, isWhole, warnings } = await folder.capture(this.#tree);
      this.#isAllSaved = isWhole;
      // In mid-turn the agent may yet put it right.
      if (!this.#settings.state.open) for (const warning of warnings) this.#warn(warning);
      return await this.#save(await withoutSetup(this.#context.project.store, tree, this.#settings.setup));
    } catch (error) {
      if (!(error instanceof LostObjectError)) throw error;
      this.#isAllSaved = false;
      this.#warn(`its folder ${this.path} cannot be saved: ${error.message}`);
      return false;
    }
  }

  #warn(warning: string): void {
    const { record } = this.#context;
    const masked = record.masker.text(warning);
    if (!this.#settings.state.notes.includes(masked)) record.addToLane(this.lane, { type: 'system', data: masked });
    record.warn(`lane ${this.lane}: ${warning}`);
  }

  /** The folder, if one was made whole and is still there. A half-made one must never be taken for the lane's work. */
  async #attach(): Promise<LaneFolder | null> {
    const { record, project } = this.#context;
    if (!this.#settings.ready || !existsSync(this.path)) return null;
    // The race may have followed its project to another place.
    if (this.#folder?.projectRoot !== project.root)
      this.#folder = await LaneFolder.open(project, { path: this.path, base: baseOf(record.state) });
    return this.#folder;
  }

  /** `before` and `after` are the lane's files on either side of its set-up. */
  async #markReady(before: string, after: string): Promise<void> {
    const { record, project } = this.#context;
    const setup = before === after ? null : { before, after };
    for (const [name, tree] of Object.entries(setup ?? {}))
      await project.store.pin(record.state.id, `${this.lane}-${name}`, tree);
    this.#configure({ setup, ready: true });
  }

  #configure(change: Partial<LaneSettings>): void {
    this.#context.record.commit({ type: 'lane_configured', data: { ...change, id: this.lane } });
  }

  #save(tree: string): Promise<boolean> {
    return saveResult(this.#context, this.lane, tree);
  }

  #inOrder<Value>(work: () => Promise<Value>): Promise<Value> {
    return this.#oneAtATime.use(undefined, work);
  }
}

export function isolatedWorkspaces(context: RaceContext): Workspaces {
  const dependencies = new SharedDependencies(context);
  return {
    all: context.record.state.lanes.map(({ id }) => new IsolatedWorkspace(context, id, dependencies)),
    dependencies,
    assertUsable: () => context.project.assertRaceable(),
    async warningsFor(task, isFirst) {
      const { project } = context;
      return [escapeWarning(task, project.root) ?? [], isFirst ? await project.warnings() : []].flat();
    },
    beginRound: (_task, usersFiles) => watchUserFiles(context.project, usersFiles),
    needVerdict: () => true,
  };
}
