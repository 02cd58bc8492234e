import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import type { LaneRecord } from '../cohort/lane-record.ts';
import type { Env } from '../process/environment.ts';
import { statOf } from '../workspace/disk/files.ts';
import { LaneFolder } from '../workspace/lane-folder.ts';
import { savePatch } from '../workspace/store/patches.ts';
import { LostObjectError } from '../workspace/store/repair.ts';
import { addPrivateSettings, releasePrivateSettings } from './lane-environment.ts';
import { runSetup, withoutSetup, withSetup } from './setup.ts';
import { baseOf, isInPlace, lanesDir, type Venue } from './venue.ts';

/** A lane's files: the folder that it works in while it has one, and the tree that they are saved as. */
export class LaneWorkspace {
  readonly record: LaneRecord;
  readonly path: string;
  readonly workdir: string;
  /** What every child of the lane gets on top of its environment. */
  readonly env: Env;
  readonly #venue: Venue;
  #folder: LaneFolder | null = null;
  #isAllSaved = true;
  #last: Promise<unknown> = Promise.resolve();

  constructor(venue: Venue, record: LaneRecord) {
    const { cohort, project, config } = venue;
    this.#venue = venue;
    this.record = record;
    this.path = isInPlace(venue) ? project.root : join(lanesDir(config.storageRoot, cohort.id), record.id);
    this.workdir = join(this.path, cohort.manifest.subdir);
    this.env = { CHIMERA_LANE: record.id };
  }

  /** The lane's result as last saved. */
  get tree(): string {
    return this.record.state.tree ?? baseOf(this.#venue).tree;
  }

  get exists(): boolean {
    return existsSync(this.path);
  }

  get gitDir(): string | undefined {
    return this.#folder?.gitDir;
  }

  /** The lane's folder for the user to work in. From now on it outlasts the race. */
  async handOver(): Promise<string> {
    if (isInPlace(this.#venue)) return this.path;
    baseOf(this.#venue);
    appendFileSync(this.record.files.hold, '');
    if (this.#venue.cohort.locked) await this.prepare();
    else if (!this.exists) this.#venue.cohort.assertLocked();
    return this.path;
  }

  /** Makes the folder if it is not there: the saved work, the dependencies, and the set-up. */
  prepare(signal?: AbortSignal): Promise<void> {
    return this.#inOrder(async () => {
      if (isInPlace(this.#venue)) return;
      await addPrivateSettings(this.env);
      const existing = await this.#attach();
      if (existing) {
        Object.assign(this.env, existing.env);
        // Saved now, an edit by hand is not taken for the next turn's work.
        return void (await this.#capture());
      }
      const { project, cohort, config } = this.#venue;
      const { sealed, setup = config.race.setup } = cohort.manifest.settings;
      const base = baseOf(this.#venue);
      const options = { path: this.path, base, tree: this.tree, copy: config.race.copy, sealed };
      this.#setReady(false);
      const folder = await LaneFolder.create(project, options);
      Object.assign(this.env, folder.env);
      try {
        if (setup) await runSetup(setup, this.#venue, folder, { env: this.env, signal });
        await this.#noteSetup(this.tree, setup ? await folder.snapshot() : this.tree);
      } catch (error) {
        await folder.retire();
        throw error;
      }
      this.#folder = folder;
    });
  }

  /** Saves the folder as it is now, if there is one. Says whether the lane's result has changed. */
  capture(): Promise<boolean> {
    return this.#inOrder(() => this.#capture());
  }

  /** Puts another result in place of this lane's. */
  replaceWith(tree: string): Promise<void> {
    return this.#inOrder(async () => {
      const folder = await this.#attach();
      if (!folder) return void (await this.save(tree));
      const { store } = this.#venue.project;
      const { setup } = this.record.entry;
      const [from, runnable] = await Promise.all([withSetup(store, this.tree, setup), withSetup(store, tree, setup)]);
      const onDecided = (): Promise<void> => this.save(tree).then(() => this.#noteSetup(tree, runnable));
      await folder.reset(runnable, { from, onDecided });
    });
  }

  /** Whether its folder has work that its result lacks. */
  async hasUnsavedWork(): Promise<boolean> {
    const handedOverAt = statOf(this.record.files.hold)?.mtimeMs ?? Infinity;
    return (await (await this.#attach())?.hasUnsavedWork(handedOverAt)) ?? false;
  }

  /** Saves the folder and gives it up, unless the user has asked for it. If saving fails, it stays. */
  async close(): Promise<void> {
    if (isInPlace(this.#venue) || !this.#venue.cohort.manifest.base) return;
    try {
      await this.capture();
      if (existsSync(this.record.files.hold) || !this.#folder || !this.#isAllSaved) return;
      this.#setReady(false);
      await this.#folder.retire();
    } finally {
      await releasePrivateSettings(this.env);
    }
  }

  /** Makes `tree` the lane's result. Says whether that is a change. */
  async save(tree: string): Promise<boolean> {
    if (tree === this.tree) return false;
    const { cohort, project, config } = this.#venue;
    const base = baseOf(this.#venue).tree;
    const [changes] = await Promise.all([
      project.store.changes(base, tree),
      savePatch(project.store, { from: base, to: tree }, config, this.record.files.diff),
      project.store.pin(cohort.id, this.record.id, tree),
    ]);
    const files = [...new Set(changes.flatMap(({ path, oldPath }) => [path, oldPath ?? path]))].sort();
    const sum = (key: 'added' | 'removed'): number => changes.reduce((total, change) => total + change[key], 0);
    cohort.dropVerdict();
    this.record.add({
      type: 'snapshot',
      data: { tree, files, lines: { added: sum('added'), removed: sum('removed') } },
    });
    return true;
  }

  async #capture(): Promise<boolean> {
    const { project } = this.#venue;
    if (isInPlace(this.#venue)) return this.save((await project.snapshot()).tree);
    const folder = await this.#attach();
    if (!folder) return false;
    try {
      const { tree, isWhole, warnings } = await folder.capture(this.tree);
      this.#isAllSaved = isWhole;
      // In mid-turn the agent may yet put it right.
      if (!this.record.state.open) for (const warning of warnings) this.#warn(warning);
      return await this.save(await withoutSetup(project.store, tree, this.record.entry.setup));
    } catch (error) {
      if (!(error instanceof LostObjectError)) throw error;
      this.#isAllSaved = false;
      this.#warn(`its folder ${this.path} cannot be saved: ${error.message}`);
      return false;
    }
  }

  #warn(warning: string): void {
    const { cohort } = this.#venue;
    if (!this.record.state.notes.includes(warning)) this.record.add({ type: 'system', data: warning });
    const named = `lane ${this.record.id}: ${warning}`;
    if (cohort.manifest.warnings.includes(named)) return;
    cohort.manifest.warnings.push(named);
    cohort.saveOrReport();
  }

  /** The folder, if one was made whole and is still there. A half-made one must never be taken for the lane's work. */
  async #attach(): Promise<LaneFolder | null> {
    if (!this.exists || !this.record.entry.ready) return null;
    this.#folder ??= await LaneFolder.open(this.#venue.project, { path: this.path, base: baseOf(this.#venue) });
    return this.#folder;
  }

  async #noteSetup(before: string, after: string): Promise<void> {
    const { cohort, project } = this.#venue;
    const { id, entry } = this.record;
    entry.setup = before === after ? null : { before, after };
    for (const [name, tree] of Object.entries(entry.setup ?? {}))
      await project.store.pin(cohort.id, `${id}-${name}`, tree);
    this.#setReady(true);
  }

  #setReady(ready: boolean): void {
    this.record.entry.ready = ready;
    this.#venue.cohort.save();
  }

  /** One thing at a time, since a snapshot may be asked for while the folder is being made or reset. */
  #inOrder<T>(work: () => Promise<T>): Promise<T> {
    const next = this.#last.then(work, work);
    this.#last = next;
    return next;
  }
}
