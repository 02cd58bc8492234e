import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { hasCode, ifPresent, move, nameFor, namesIn, removeFolder, writeFilesIn } from '../disk/files.ts';
import { isOnlyOwner, ownedPath, sweep } from '../disk/owner.ts';
import { readStored, readStoredIfSound, writeStored } from '../disk/stored-json.ts';
import { noteLoss } from './repair.ts';

/** With these attributes git stores and writes a file's bytes as they are, whatever .gitattributes says. */
export const RAW_BYTES = '* -text -eol -filter -ident -working-tree-encoding\n';

const STORE_CONFIG = `[core]
  repositoryformatversion = 0
  bare = true
  compression = 1
  bigFileThreshold = 32m
  quotePath = false
  attributesFile = /dev/null
[gc]
  auto = 0
  cruftPacks = true
  packRefs = false
  writeCommitGraph = false
[repack]
  writeBitmaps = false
`;

const STORE_FILES = { HEAD: 'ref: refs/heads/unused\n', config: STORE_CONFIG, 'info/attributes': RAW_BYTES };
const STORE_FOLDERS = ['refs', 'objects/pack'];

/** The owner of the pin on the latest snapshot of the user's files, which only makes the next one quicker. */
export const PROJECT_PINS = 'project';
/** All that a snapshot and a lane's folder leave here. */
const CACHES = ['project.json', 'store.git', 'index', 'history', 'spares', 'tmp', 'tmp.owners'];

const labelSchema = z.object({ root: z.string() });

/** The folder under the storage root that holds all that Chimera keeps for one project. */
export class Home {
  readonly storageRoot: string;
  readonly projectRoot: string;
  readonly #dir: string;
  #prepared: Promise<void> | undefined;

  constructor(storageRoot: string, root: string) {
    this.storageRoot = storageRoot;
    this.projectRoot = root;
    this.#dir = join(storageRoot, 'projects', nameFor(root));
  }

  /** The homes of all the projects that Chimera has worked in. */
  static all(storageRoot: string): Home[] {
    const projects = join(storageRoot, 'projects');
    return namesIn(projects).flatMap((name) => {
      try {
        const label = readStored(join(projects, name, 'project.json'), labelSchema);
        return label ? new Home(storageRoot, label.root) : [];
      } catch {
        // When its own project is opened, a damaged one is written again and a newer Chimera's is refused.
        return [];
      }
    });
  }

  path(...names: string[]): string {
    return join(this.#dir, ...names);
  }

  /** Makes the folder on first use. */
  prepare(): Promise<void> {
    this.#prepared ??= this.#create().catch((error) => {
      this.#prepared = undefined;
      throw error;
    });
    return this.#prepared;
  }

  /** The same before git runs. On a full or read-only disk, a store that is there can be read as it is. */
  async prepareIfWritable(): Promise<void> {
    await this.prepare().catch((error) => {
      const cannotWrite = hasCode(error, 'EACCES', 'EPERM', 'EROFS', 'ENOSPC', 'EDQUOT');
      if (!cannotWrite || !existsSync(this.path('store.git'))) throw error;
    });
  }

  /** A name that is not in use. If this process ends without removing what it puts there, the next one does. */
  async temporaryPath(): Promise<string> {
    await this.prepare();
    return ownedPath(this.path('tmp'));
  }

  async withTemporaryFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
    const folder = await this.temporaryPath();
    mkdirSync(folder);
    try {
      return await work(folder);
    } finally {
      await removeFolder(folder);
    }
  }

  /** Removes this folder if it holds only what can be made again, and no other process has a file in it. */
  async removeIfUnused(): Promise<void> {
    const removed = `${this.#dir}.removed`;
    await removeFolder(removed);
    const isUnused =
      namesIn(this.#dir).every((name) => CACHES.includes(name)) &&
      namesIn(this.path('store.git', 'refs', 'pins')).every((owner) => owner === nameFor(PROJECT_PINS)) &&
      isOnlyOwner(this.path('tmp'));
    // Moved first, so that a Chimera that starts now finds no folder, and not half of one.
    if (isUnused && move(this.#dir, removed)) await removeFolder(removed);
  }

  async #create(): Promise<void> {
    // For the owner's eyes only: undo keeps copies of ignored files such as .env.
    mkdirSync(this.path('tmp'), { recursive: true, mode: 0o700 });
    const label = this.path('project.json');
    if (!readStoredIfSound(label, labelSchema)) await writeStored(label, { root: this.projectRoot });
    await sweep(this.path('tmp'));
    if (!existsSync(this.path('store.git'))) await this.#createStore();
    this.#repairStore();
  }

  #repairStore(): void {
    const store = this.path('store.git');
    for (const [name, text] of Object.entries(STORE_FILES)) {
      if (ifPresent(() => readFileSync(join(store, name), 'utf8')) !== text) writeFilesIn(store, { [name]: text });
    }
    for (const name of STORE_FOLDERS) if (mkdirSync(join(store, name), { recursive: true })) noteLoss(store);
  }

  async #createStore(): Promise<void> {
    const draft = await ownedPath(this.path('tmp'));
    writeFilesIn(draft, STORE_FILES);
    for (const name of STORE_FOLDERS) mkdirSync(join(draft, name), { recursive: true });
    // An index or a cohort may be left from a store that has been removed.
    noteLoss(draft);
    try {
      move(draft, this.path('store.git'));
    } catch (error) {
      const madeMeanwhile = hasCode(error, 'ENOTEMPTY', 'EEXIST');
      if (!madeMeanwhile) throw error;
      await removeFolder(draft);
    }
  }
}
