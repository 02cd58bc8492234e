import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import * as z from 'zod';
import { ChimeraError } from '../events/errors.ts';
import type { Base } from './base.ts';
import { ifPresent, removeFolder, statOf } from './disk/files.ts';
import { FolderView } from './disk/folder-view.ts';
import { readStoredIfSound, writeStored } from './disk/stored-json.ts';
import { ancestorsOf, joinFields, splitFields } from './git/paths.ts';
import { line } from './git/run.ts';
import { type Blueprint, type Recipe, readBlueprint } from './lane/blueprint.ts';
import { type Capture, captureResult } from './lane/capture.ts';
import { removeAllBut, removeTouched, writeStamp } from './lane/clean.ts';
import { Copier } from './lane/copier.ts';
import { findDependencies } from './lane/dependencies.ts';
import { MAX_LINKED_MIB } from './lane/link-target.ts';
import { afterReset, pendingResetSchema, planReset } from './lane/pending-reset.ts';
import { attachRepository, hasRefAside } from './lane/private-repository.ts';
import { hideFromGit, linksOut, redirectSchema, writeRedirects } from './lane/redirects.ts';
import { movesOf, relocateEnvironment } from './lane/relocate.ts';
import { keepSpare, type Spare, takeSpare } from './lane/spares.ts';
import { touchedSince } from './lane/walk.ts';
import { namePaths } from './name-paths.ts';
import type { Project } from './project.ts';
import { FolderIndex } from './snapshot/folder-index.ts';
import { USUALLY_IGNORED } from './snapshot/folder-names.ts';
import { tidyUp } from './tidy-up.ts';

export interface LanePlace {
  path: string;
  /** Chimera also uses the names `stem.git` and `stem.state`. By default it is `path`. */
  stem?: string;
  base: Base;
}

const linksSchema = z.object({ redirects: z.array(redirectSchema), notCopied: z.array(z.string()) });

/** What Chimera keeps about a folder, in `path.state`. */
type StateFile =
  | 'index'
  /** Lists the ignored paths that were copied in. Written last, it also says that the folder is complete. */
  | 'copied'
  /** Its mtime is the moment at which the folder held only what Chimera had put there. */
  | 'filled'
  | 'links.json'
  | 'reset.json'
  | 'outside'
  | `nested-${number}.git`;

/** A folder in which one lane works, cut off from the user's repository and from every other lane. */
export class LaneFolder {
  readonly path: string;
  /** Where the agent starts: the lane's copy of the folder that the user started in. */
  readonly workdir: string;
  /** The lane's own repository. It is the agent's to change: no result depends on it. */
  readonly gitDir: string;
  /** The dependencies and other places that were copied in. Empty for a folder that was only opened. */
  copiedFrom: string[] = [];
  readonly #stateDir: string;
  readonly #project: Project;
  readonly #base: Base;
  readonly #index: FolderIndex;
  #wasSpare = false;
  #copied: string[] = [];
  #links: z.infer<typeof linksSchema> = { redirects: [], notCopied: [] };

  private constructor(project: Project, { path, stem = path, base }: LanePlace) {
    this.path = path;
    this.workdir = join(path, project.subdir);
    this.gitDir = `${stem}.git`;
    this.#stateDir = `${stem}.state`;
    this.#project = project;
    this.#base = base;
    this.#index = new FolderIndex(project.store, path, this.#state('index'));
  }

  /** Replaces whatever is at `path`. `tree` is saved work to go on from. The dependencies are by default the user's. */
  static async create(
    project: Project,
    options: LanePlace & Recipe & { tree?: string; dependenciesFrom?: string },
  ): Promise<LaneFolder> {
    const lane = new LaneFolder(project, options);
    const [blueprint] = await Promise.all([readBlueprint(project, options), lane.#remove()]);
    mkdirSync(lane.#stateDir, { recursive: true });
    lane.#wasSpare = await takeSpare(project.store.home, lane.#asSpare());
    await lane.removeTouched();
    const { dependenciesFrom: source } = options;
    const wanted = { files: blueprint.files, copy: options.copy };
    const dependencies = source ? await findDependencies(project, source, wanted) : blueprint.dependencies;
    await lane.#startAtBase(blueprint, dependencies);
    await lane.#fill(options.tree ?? options.base.tree, source ?? project.root, dependencies, options.base.tree);
    return lane;
  }

  /** The folder as it was left. Null when it is gone or was never finished, so that half a folder is never a result. */
  static async open(project: Project, place: LanePlace): Promise<LaneFolder | null> {
    const lane = new LaneFolder(project, place);
    const copied = ifPresent(() => readFileSync(lane.#state('copied')));
    if (!copied || !lane.#exists()) return null;
    lane.#copied = splitFields(copied);
    lane.#links = readStoredIfSound(lane.#state('links.json'), linksSchema) ?? lane.#links;
    return lane;
  }

  get projectRoot(): string {
    return this.#project.root;
  }

  /** What to add to a child's environment, so that its tools find the lane's files and none of the user's. */
  get env(): Record<string, string> {
    // Once an agent has deleted .git, its git would go on to a repository above, such as the home folder's dotfiles.
    const ceilings = [dirname(this.path), process.env.GIT_CEILING_DIRECTORIES].filter(Boolean);
    const moves = movesOf({ from: this.#project.root, to: this.path }, this.#copied);
    return { ...relocateEnvironment(process.env, moves), GIT_CEILING_DIRECTORIES: ceilings.join(delimiter) };
  }

  /** The lane's files, whatever the agent has committed, reset or checked out. `saved` is its last result. */
  async capture(saved = this.#base.tree): Promise<Capture> {
    if (!this.#exists()) throw new ChimeraError(`the lane's folder ${this.path} has been removed`);
    await this.#finishReset(saved);
    const capture = await this.#read(saved);
    const { notCopied } = this.#links;
    if (notCopied.length === 0) return capture;
    const warning = `links to ${namePaths(notCopied)} lead nowhere in its folder: a lane gets a copy of what a link leads to, unless that is over ${MAX_LINKED_MIB} MiB or holds the project`;
    return { ...capture, warnings: [...capture.warnings, warning] };
  }

  async snapshot(): Promise<string> {
    return (await this.capture()).tree;
  }

  /**
   * Makes the lane's files those of `tree`. Ignored files stay, and so does a file that was edited after `from` was
   * saved. Once `onDecided` is called, the next `capture` finishes what a kill interrupts.
   */
  async reset(tree: string, options: { from?: string; onDecided?(): Promise<unknown> } = {}): Promise<void> {
    const from = options.from ?? (await this.snapshot());
    await writeStored(this.#state('reset.json'), await planReset(this.#project, from, tree));
    await options.onDecided?.();
    await this.#finishReset(from);
  }

  /** Makes the folder as good as a new one that has the files of `tree` and these dependencies of `source`. */
  async refill(tree: string, fresh: { source: string; dependencies: string[]; recipe: Recipe }): Promise<void> {
    const { source, dependencies, recipe } = fresh;
    const nested = (this.#base.nested ?? []).map(({ path }) => path);
    const pointers = ['', ...nested].map((path) => join(path, '.git'));
    const gitDirs = [this.gitDir, ...nested.map((_, number) => this.#state(`nested-${number}.git`))];
    const touched = await Promise.all(gitDirs.map((dir) => touchedSince(dir, this.#filledAt())));
    await this.removeTouched();
    await removeFolder(this.#state('outside'));
    const isGitAsNew =
      touched.every(({ size }) => size === 0) &&
      existsSync(this.gitDir) &&
      pointers.every((path) => statOf(join(this.path, path))?.isFile());
    if (!isGitAsNew) await this.#startAtBase(await readBlueprint(this.#project, recipe), dependencies);
    await removeAllBut(this.path, [...(await this.#project.store.list(tree)), ...dependencies, ...pointers]);
    await this.#fill(tree, source, dependencies, null);
  }

  /** Removes every file that was written, linked or given another mode since Chimera filled the folder. */
  removeTouched(): Promise<void> {
    return removeTouched(this.path, this.#filledAt());
  }

  /** Whether the folder has work that no result holds: a stash, or another branch or an ignored file written after `time`. */
  async hasUnsavedWork(time: number): Promise<boolean> {
    const { tree, isWhole } = await this.capture();
    if (!isWhole || existsSync(join(this.gitDir, 'refs', 'stash'))) return true;
    const saved = new Set(await this.#project.store.list(tree));
    const isMadeByTools = (path: string): boolean => ['.git/', ...USUALLY_IGNORED].includes(`${basename(path)}/`);
    const since = Math.max(time, this.#filledAt() || (statOf(this.#state('copied'))?.mtimeMs ?? 0));
    if (await hasRefAside(this.gitDir, since)) return true;
    const touched = await touchedSince(this.path, since, isMadeByTools);
    return [...touched].some(([path, stats]) => stats.isFile() && stats.ctimeMs > since && !saved.has(path));
  }

  /** Takes the folder away. Save its snapshot first. */
  async retire(): Promise<void> {
    rmSync(this.#state('copied'), { force: true });
    if (this.#exists()) await keepSpare(this.#project.store.home, this.#asSpare(), this.#copied);
    await this.#remove();
    await tidyUp(this.#project.store);
  }

  /** Takes away a folder that was never used. It becomes a spare only if it was made from one. */
  discard(): Promise<void> {
    return this.#wasSpare ? this.retire() : this.#remove();
  }

  #read(saved: string): Promise<Capture> {
    const { redirects } = this.#links;
    const worked = { folder: this.path, base: this.#base, index: this.#index, copied: this.#copied, redirects };
    return captureResult(this.#project, worked, saved);
  }

  async #finishReset(saved: string): Promise<void> {
    const pending = readStoredIfSound(this.#state('reset.json'), pendingResetSchema);
    if (!pending) return;
    const tree = await afterReset(this.#project.store, (await this.#read(saved)).tree, pending);
    await this.#checkOut(tree, this.#project.root, null, null);
    rmSync(this.#state('reset.json'));
  }

  /** Leaves the base's files and `dependencies` in the folder, and gives it new repositories. */
  async #startAtBase({ files, origin, nested }: Blueprint, dependencies: string[]): Promise<void> {
    const { store } = this.#project;
    mkdirSync(this.path, { recursive: true });
    await removeAllBut(this.path, [...files, ...dependencies]);
    await this.#index.checkOut(this.#base.tree);
    const view = new FolderView(this.path);
    for (const [number, inner] of nested.entries()) {
      if (view.kindOf(inner.path) !== 'folder') continue;
      const tree = await line(store.git(['rev-parse', `${this.#base.tree}:${inner.path}`]));
      const gitDir = this.#state(`nested-${number}.git`);
      await attachRepository(store, { folder: join(this.path, inner.path), gitDir, tree, index: null }, inner.origin);
    }
    const worktree = { folder: this.path, gitDir: this.gitDir, tree: this.#base.tree, index: this.#index.file };
    await attachRepository(store, worktree, origin);
  }

  async #fill(tree: string, source: string, dependencies: string[], present: string | null): Promise<void> {
    await this.#checkOut(tree, source, dependencies, present);
    writeFileSync(this.#state('copied'), joinFields(this.#copied));
    await writeStamp(this.#state('filled'));
  }

  /**
   * Writes `tree` with its links redirected, and copies `dependencies` in; for null, the copies that are there stay.
   * `present` is the tree that has just been written, if one has.
   */
  async #checkOut(tree: string, source: string, dependencies: string[] | null, present: string | null): Promise<void> {
    const { store, root } = this.#project;
    const { links, packages } = await linksOut(this.#project, tree);
    const withoutLinks =
      links.length > 0 ? await store.build(tree, new Map(links.map(({ path }) => [path, null]))) : tree;
    if (withoutLinks !== present) await this.#index.checkOut(withoutLinks);
    if (dependencies) {
      const [own, view] = [new Set(await store.list(tree)), new FolderView(this.path)];
      // Where the lane has put a link or a file in place of a folder, a copy would be written through it or fail.
      const isFree = (path: string): boolean =>
        !own.has(path) && !ancestorsOf(path).some((above) => own.has(above) || view.hasFile(above));
      this.#copied = [...dependencies.filter(isFree), ...packages];
    }

    const places = { project: root, source, lane: this.path, outside: this.#state('outside') };
    const copier = new Copier({ ...places, storageRoot: store.home.storageRoot }, this.#copied);
    const redirects = links.map(({ path, blob, target }) => ({
      path,
      blob,
      target: packages.includes(path) ? null : copier.redirect(path, target),
    }));
    await copier.copy({ keepExisting: dependencies === null });
    this.copiedFrom = copier.sources;
    // Saved before the links are written, or after a kill they would be taken for the lane's work.
    const hadLinks = this.#links.redirects.length + this.#links.notCopied.length > 0;
    this.#links = { redirects, notCopied: copier.notCopied };
    if (hadLinks || links.length + copier.notCopied.length > 0)
      await writeStored(this.#state('links.json'), this.#links);
    await writeRedirects(this.path, redirects);
    await hideFromGit(this.path, redirects);
    mkdirSync(this.workdir, { recursive: true });
  }

  #state(name: StateFile): string {
    return join(this.#stateDir, name);
  }

  #filledAt(): number {
    return statOf(this.#state('filled'))?.mtimeMs ?? 0;
  }

  #asSpare(): Spare {
    return { folder: this.path, index: this.#index.file, filled: this.#state('filled') };
  }

  #exists(): boolean {
    return statOf(this.path)?.isDirectory() === true;
  }

  async #remove(): Promise<void> {
    await removeFolder(this.#stateDir);
    await Promise.all([removeFolder(this.path), removeFolder(this.gitDir)]);
  }
}
