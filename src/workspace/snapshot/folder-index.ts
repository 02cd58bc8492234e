import { constants, linkSync, rmSync } from 'node:fs';
import { ifPresent, isPermitted, move } from '../disk/files.ts';
import { FolderView } from '../disk/folder-view.ts';
import { joinFields, onDisk } from '../git/paths.ts';
import { line, orNull } from '../git/run.ts';
import type { StoreGit as Store, StoreOptions } from '../store/store-git.ts';

/**
 * Moves files between a folder and the store. Its index is Chimera's own and only a cache: it says which files are
 * as they were last time, so that they are not read or written again.
 */
export class FolderIndex {
  readonly file: string;
  readonly #store: Store;
  readonly #folder: string;

  constructor(store: Store, folder: string, file: string) {
    this.#store = store;
    this.#folder = folder;
    this.file = file;
  }

  /** Stores exactly these files, and returns their tree. */
  async capture(paths: readonly string[]): Promise<string> {
    const attempt = (wanted: readonly string[]) => this.#withDraft((place) => this.#capture(wanted, place));
    const tree = await orNull(attempt(paths));
    if (tree) return tree;
    // A file cannot be read or went while it was, or the cache names objects that have been collected since.
    rmSync(this.file, { force: true });
    const view = new FolderView(this.#folder);
    const isReadable = (path: string): boolean =>
      view.kindOf(path) === 'link' || (view.hasFile(path) && isPermitted(onDisk(view.root, path), constants.R_OK));
    return attempt(paths.filter(isReadable));
  }

  async checkOut(tree: string): Promise<void> {
    await this.#withDraft((place) => this.#store.git(['read-tree', '--reset', '-u', tree], place));
  }

  async #capture(paths: readonly string[], place: StoreOptions): Promise<string> {
    const update = (flags: string[], which: readonly string[]): Promise<Buffer> =>
      this.#store.git(['update-index', ...flags, '-z', '--stdin'], { ...place, input: joinFields(which) });
    const writeTree = (): Promise<string> => line(this.#store.git(['write-tree'], place));
    await update(['--add', '--remove', '--replace'], paths);
    const tree = await writeTree();
    const wanted = new Set(paths);
    const unwanted = (await this.#store.list(tree)).filter((path) => !wanted.has(path));
    if (unwanted.length === 0) return tree;
    await update(['--force-remove'], unwanted);
    return writeTree();
  }

  /**
   * Git works on a draft of the index, so two snapshots can run at once and a kill leaves no lock behind. The draft
   * is a hard link because it must keep the index's mtime, or an edit made in the same second would be missed.
   */
  async #withDraft<T>(work: (place: StoreOptions) => Promise<T>): Promise<T> {
    const index = await this.#store.home.temporaryPath();
    try {
      ifPresent(() => linkSync(this.file, index));
      const result = await work({ folder: this.#folder, index });
      move(index, this.file);
      return result;
    } finally {
      rmSync(index, { force: true });
    }
  }
}
