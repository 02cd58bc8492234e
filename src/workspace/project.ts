import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { UsageError } from '../events/errors.ts';
import type { Base } from './base.ts';
import { folderId } from './disk/folder-id.ts';
import { openGit } from './git/open.ts';
import { findRepository, isOn, type Repository, readHead, resolveRevision } from './git/repository.ts';
import { orNull } from './git/run.ts';
import { realLocation } from './lane/link-target.ts';
import { editableInstallWarnings } from './preflight/editable-install.ts';
import { assertRaceable } from './preflight/raceable.ts';
import { FolderIndex } from './snapshot/folder-index.ts';
import { type Listing, listFolder } from './snapshot/listing.ts';
import { Home, PROJECT_PINS } from './store/home.ts';
import { Store } from './store.ts';

/** Outside git nothing says where a project ends, so a start in the home folder would copy all of it. */
const MAX_FILES_OUTSIDE_GIT = 100_000;

/** The user's folder: a git working tree, or any folder outside git. */
export class Project {
  readonly root: string;
  /** The folder that Chimera was started in, from `root`; '' at the top. */
  readonly subdir: string;
  readonly repository: Repository | null;
  readonly store: Store;
  #seeding: Promise<unknown> | undefined;

  private constructor(dir: string, repository: Repository | null, storageRoot: string) {
    this.root = repository?.root ?? dir;
    this.subdir = relative(this.root, dir);
    this.repository = repository;
    this.store = new Store(new Home(storageRoot, this.root), repository);
  }

  /** Writes nothing. The store of a folder that is gone can still be read. */
  static async open(dir: string, storageRoot: string): Promise<Project> {
    const real = realLocation(dir);
    const repository = existsSync(real) ? await findRepository(real) : null;
    const belongs = repository && (repository.root === real || !(await isIgnored(real)));
    return new Project(real, belongs ? repository : null, realLocation(storageRoot));
  }

  get isGit(): boolean {
    return this.repository !== null;
  }

  async assertRaceable(): Promise<void> {
    if (!existsSync(this.root)) throw new UsageError(`the project's folder ${this.root} is gone`);
    if (this.repository) await assertRaceable(this.repository);
  }

  /** Ways in which a lane may not be as isolated as it looks. */
  warnings(): Promise<string[]> {
    return editableInstallWarnings(this.root);
  }

  /** The user's files as they are now, uncommitted and untracked ones included. */
  async snapshot(): Promise<Base> {
    const { repository } = this;
    const [listing, position] = await Promise.all([
      this.list(),
      repository ? readHead(repository) : { head: null, branch: null },
      this.#seedStore(),
    ]);
    const tree = await this.capture(listing.files);
    const nested = await Promise.all(listing.nested.map(async (path) => ({ path, head: await this.#headOf(path) })));
    return { tree, ...position, repositoryId: folderId(repository?.commonDir), nested };
  }

  async changedSince(base: Base): Promise<string[]> {
    return this.store.changedPaths(base.tree, await this.capture((await this.list()).files));
  }

  async list(): Promise<Listing> {
    const listing = await listFolder(this.store, this.root, this.repository);
    if (this.repository || listing.files.length <= MAX_FILES_OUTSIDE_GIT) return listing;
    throw new UsageError(`${this.root} is not in git and holds more than ${MAX_FILES_OUTSIDE_GIT} files`, [
      "start Chimera in the project's own folder, or name what to leave out in a .gitignore",
    ]);
  }

  async capture(files: readonly string[]): Promise<string> {
    await this.#seedStore();
    const tree = await new FolderIndex(this.store, this.root, this.store.home.path('index')).capture(files);
    await this.store.pin(PROJECT_PINS, 'latest', tree);
    return tree;
  }

  /** Most files are as HEAD has them, and copying git's pack of them is far quicker than compressing each anew. */
  async #seedStore(): Promise<void> {
    if (!this.repository || isOn(this.repository, 'core.sparsecheckout')) return;
    if (this.store.pinned(PROJECT_PINS, 'latest')) return;
    this.#seeding ??= orNull(this.store.copyTree('HEAD'));
    await this.#seeding;
  }

  async #headOf(path: string): Promise<string | null> {
    const repository = await findRepository(join(this.root, path));
    return repository && resolveRevision(repository, 'HEAD');
  }
}

/** A folder that the repository around it ignores, as a home folder's dotfiles do, is a project of its own. */
async function isIgnored(dir: string): Promise<boolean> {
  return (await (await openGit(dir)).checkIgnore('.').catch(() => [])).length > 0;
}
