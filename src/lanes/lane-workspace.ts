import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { LaneRecord } from '../cohort/lane-record.ts';
import type { Env } from '../process/environment.ts';
import { LaneFolder } from '../workspace/lane-folder.ts';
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
    writeFileSync(this.record.files.hold, '');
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
      if (existing) return void Object.assign(this.env, existing.env);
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
    return this.#inOrder(async () => {
      const { project } = this.#venue;
      if (isInPlace(this.#venue)) return this.save((await project.snapshot()).tree);
      const files = await (await this.#attach())?.snapshot();
      return files !== undefined && this.save(await withoutSetup(project.store, files, this.record.entry.setup));
    });
  }

  /** Puts another result in place of this lane's. */
  replaceWith(tree: string): Promise<void> {
    return this.#inOrder(async () => {
      const folder = await this.#attach();
      const runnable = await withSetup(this.#venue.project.store, tree, this.record.entry.setup);
      this.#setReady(false);
      await this.save(tree);
      if (!folder) return;
      await folder.reset(runnable);
      await this.#noteSetup(tree, runnable);
    });
  }

  /** Saves the folder and gives it up, unless the user has asked for it. If saving fails, it stays. */
  async close(): Promise<void> {
    if (isInPlace(this.#venue) || !this.#venue.cohort.manifest.base) return;
    try {
      await this.capture();
      if (existsSync(this.record.files.hold) || !this.#folder) return;
      this.#setReady(false);
      await this.#folder.retire();
    } finally {
      await releasePrivateSettings(this.env);
    }
  }

  /** Makes `tree` the lane's result. Says whether that is a change. */
  async save(tree: string): Promise<boolean> {
    if (tree === this.tree) return false;
    const { cohort, project } = this.#venue;
    const base = baseOf(this.#venue).tree;
    const [changes, patch] = await Promise.all([
      project.store.changes(base, tree),
      project.store.patch(base, tree),
      project.store.pin(cohort.id, this.record.id, tree),
    ]);
    const files = [...new Set(changes.flatMap(({ path, oldPath }) => [path, oldPath ?? path]))].sort();
    const sum = (key: 'added' | 'removed'): number => changes.reduce((total, change) => total + change[key], 0);
    cohort.dropVerdict();
    this.record.saveDiff(patch);
    this.record.add({
      type: 'snapshot',
      data: { tree, files, lines: { added: sum('added'), removed: sum('removed') } },
    });
    return true;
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
