import { constants, linkSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ifPresent, isPermitted, move, statIfPermitted } from '../disk/files.ts';
import { FolderView } from '../disk/folder-view.ts';
import { ownedName } from '../disk/owner.ts';
import { joinFields, onDisk, splitFields } from '../git/paths.ts';
import { line, orNull } from '../git/run.ts';
import type { StoreGit, StoreOptions } from '../store/store-git.ts';

/**
 * Moves files between a folder and the store. Its index is Chimera's own and only a cache: it says which files are
 * as they were last time, so that they are not read or written again.
 */
export class FolderIndex {
  readonly file: string;
  readonly #store: StoreGit;
  readonly #folder: string;

  constructor(store: StoreGit, folder: string, file: string) {
    this.#store = store;
    this.#folder = folder;
    this.file = file;
  }

  /** Stores exactly these files, as far as they can be read, and returns their tree. */
  async capture(paths: readonly string[]): Promise<string> {
    return (await this.captureReadable(paths)).tree;
  }

  /** Like `capture`, and names the files that are there but cannot be read. */
  async captureReadable(paths: readonly string[]): Promise<{ tree: string; unreadable: string[] }> {
    const attempt = (wanted: readonly string[]) => this.#withDraft((place) => this.#capture(wanted, place));
    const tree = await orNull(attempt(paths));
    if (tree) return { tree, unreadable: [] };
    // A file cannot be read or went while it was, or the cache is damaged or names objects that have been collected.
    rmSync(this.file, { force: true });
    const view = new FolderView(this.#folder);
    const isReadable = (path: string): boolean =>
      view.kindOf(path) === 'link'
        ? statIfPermitted(onDisk(view.root, path)) !== null
        : isPermitted(onDisk(view.root, path), constants.R_OK);
    const present = paths.filter((path) => view.hasFile(path));
    const readable = new Set(present.filter(isReadable));
    return { tree: await attempt([...readable]), unreadable: present.filter((path) => !readable.has(path)) };
  }

  /** The files that the cache does not know to be as in `tree`, found without reading them. Null if it is damaged. */
  async mayDifferFrom(tree: string): Promise<Set<string> | null> {
    const place = { folder: this.#folder, index: this.file };
    const output = await orNull(this.#store.git(['diff-index', '-z', '--name-only', tree], place));
    return output && new Set(splitFields(output));
  }

  async checkOut(tree: string): Promise<void> {
    const attempt = () => this.#withDraft((place) => this.#store.git(['read-tree', '--reset', '-u', tree], place));
    if (await orNull(attempt())) return;
    rmSync(this.file, { force: true });
    await attempt();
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
    if (!(await this.#store.isSound(this.file))) rmSync(this.file, { force: true });
    // Beside the index, since a link cannot cross file systems.
    const index = join(dirname(this.file), 'tmp', ownedName());
    mkdirSync(dirname(index), { recursive: true });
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
