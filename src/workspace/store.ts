import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Recent } from '../process/recent.ts';
import { ifPresent, nameFor, removeFolder } from './disk/files.ts';
import { writeStreamed } from './disk/write-stream.ts';
import { decodePath, splitFields } from './git/paths.ts';
import { type Repository, resolveRevision } from './git/repository.ts';
import { collectUpTo, type GitOptions, git, line, NO_USER_CONFIG, orNull, streamGit } from './git/run.ts';
import { FolderIndex } from './snapshot/folder-index.ts';
import { listFolder } from './snapshot/listing.ts';
import type { Home } from './store/home.ts';
import { explainLoss, predatesLoss, removeEmptyObjects } from './store/repair.ts';
import type { StoreOptions } from './store/store-git.ts';
import {
  type Edit,
  EMPTY_TREE,
  type FileChange,
  type FileState,
  indexEntries,
  LINK_MODE,
  parseBlobs,
  parseChanges,
  parseEdits,
  parseTree,
  pathsThatDiffer,
} from './store/tree-output.ts';

export type { FileChange };

export interface Link {
  path: string;
  blob: string;
  target: string;
}

type Files = ReadonlyMap<string, Readonly<FileState>>;

/** The files of about a dozen trees stay in memory, and of fewer when they are large. */
const LISTINGS = { maxWeight: 200_000, weigh: (files: Files) => Math.max(files.size, 16_000) };
const SUBMODULE = 0o160000;

/** What is not pinned lasts this long, which covers a tree that a running race has made and not pinned yet. */
const UNPINNED_LIFETIME = '2.hours.ago';

/**
 * Chimera's own git objects for one project. Its trees hold files byte for byte as they were on disk, with no filter
 * or line-ending rule applied. It borrows nothing and reads none of the user's config, so nothing that they do to
 * their repository can change or break it.
 */
export class Store {
  readonly home: Home;
  readonly #repository: Repository | null;
  readonly #listed = new Recent<Files>(LISTINGS);
  readonly #dir: string;
  #repaired: Promise<void> | undefined;

  constructor(home: Home, repository: Repository | null) {
    this.home = home;
    this.#dir = home.path('store.git');
    this.#repository = repository;
  }

  async git(args: string[], options: StoreOptions = {}): Promise<Buffer> {
    await this.home.prepareIfWritable();
    return git(args, this.#gitOptions(options)).catch((error) => {
      throw explainLoss(this.#dir, error);
    });
  }

  /** Like `git`, for output of any size. */
  async *stream(args: string[], options: StoreOptions = {}): AsyncGenerator<Buffer> {
    await this.home.prepareIfWritable();
    try {
      yield* streamGit(args, this.#gitOptions(options));
    } catch (error) {
      throw explainLoss(this.#dir, error);
    }
  }

  /** Whether every object that `file`, an index or a pin, named when it was written should still be here. */
  async isSound(file: string): Promise<boolean> {
    this.#repaired ??= this.home.prepareIfWritable().then(() => removeEmptyObjects(this.#dir));
    await this.#repaired;
    return !predatesLoss(this.#dir, file);
  }

  isPinSound(owner: string, name: string): Promise<boolean> {
    return this.isSound(this.#ref(owner, name));
  }

  /** Whether `tree` is here with all of its files. */
  async has(tree: string): Promise<boolean> {
    return (await orNull(this.git(['rev-list', '--objects', '--quiet', tree]))) !== null;
  }

  async changes(from: string, to: string): Promise<FileChange[]> {
    return from === to
      ? []
      : parseChanges(await this.git(['diff-tree', '-r', '-z', '-M', '--raw', '--numstat', from, to]));
  }

  /** Path by path: a rename is a removal and an addition. */
  async edits(from: string, to: string): Promise<Edit[]> {
    return from === to ? [] : parseEdits(await this.git(['diff-tree', '-r', '-z', '--no-renames', from, to]));
  }

  /** Both the old and the new path of a renamed file count. */
  async changedPaths(from: string, to: string): Promise<string[]> {
    if (from === to) return [];
    const [before, after] = await Promise.all([this.files(from), this.files(to)]);
    return pathsThatDiffer(before, after);
  }

  streamPatch(from: string, to: string, paths: readonly string[] = []): AsyncGenerator<Buffer> {
    const env = { GIT_LITERAL_PATHSPECS: '1' };
    return this.stream(['diff-tree', '-r', '-p', '-M', '--binary', from, to, '--', ...paths], { env });
  }

  patch(from: string, to: string, paths: readonly string[] = []): Promise<Buffer> {
    return collectUpTo(this.streamPatch(from, to, paths));
  }

  async list(tree: string): Promise<string[]> {
    return [...(await this.files(tree)).keys()];
  }

  async links(tree: string): Promise<Link[]> {
    const links: Omit<Link, 'target'>[] = [];
    for (const [path, { blob, mode }] of await this.files(tree)) if (mode === LINK_MODE) links.push({ path, blob });
    if (links.length === 0) return [];
    const input = links.map(({ blob }) => `${blob}\n`).join('');
    const targets = parseBlobs(await this.git(['cat-file', '--batch'], { input }));
    return links.map((link) => ({ ...link, target: decodePath(targets.get(link.blob) ?? Buffer.alloc(0)) }));
  }

  /** The size of each file, in bytes. */
  async sizes(tree: string): Promise<Map<string, number>> {
    const fields = splitFields(await this.git(['ls-tree', '-r', '-z', '--long', tree]));
    return new Map(fields.map((field) => [field.slice(field.indexOf('\t') + 1), Number(field.match(/(\d+)\t/)?.[1])]));
  }

  async files(tree: string): Promise<Files> {
    if (tree === EMPTY_TREE) return new Map();
    return this.#listed.get(tree, async () => parseTree(await this.git(['ls-tree', '-r', '-z', tree])));
  }

  read(tree: string, path: string): Promise<Buffer | null> {
    return orNull(this.git(['cat-file', 'blob', `${tree}:${path}`]));
  }

  /** The contents of those of `paths` that `tree` has, for two starts of git however many they are. */
  async readAll(tree: string, paths: readonly string[]): Promise<Map<string, Buffer>> {
    const files = paths.length > 0 ? await this.files(tree) : null;
    const wanted = paths.map((path) => ({ path, id: files?.get(path)?.blob ?? '' })).filter(({ id }) => id !== '');
    if (wanted.length === 0) return new Map();
    const input = wanted.map(({ id }) => `${id}\n`).join('');
    const blobs = parseBlobs(await this.git(['cat-file', '--batch'], { input }));
    return new Map(wanted.map(({ path, id }) => [path, blobs.get(id) ?? Buffer.alloc(0)]));
  }

  /** `tree`, with each path as the tree `from` has it. A path that `from` lacks is removed. */
  async compose(tree: string, edits: readonly { path: string; from: string | null }[]): Promise<string> {
    const sources = new Map<string | null, Files>();
    for (const { from } of edits) if (from && !sources.has(from)) sources.set(from, await this.files(from));
    return this.build(tree, new Map(edits.map(({ path, from }) => [path, sources.get(from)?.get(path) ?? null])));
  }

  /** `tree`, or an empty one, with these files put in or taken out. */
  build(tree: string | null, files: ReadonlyMap<string, FileState | null>): Promise<string> {
    return this.#rewrite(tree, ['update-index', '-z', '--index-info'], { input: indexEntries(files) });
  }

  applyPatchFile(tree: string, file: string): Promise<string> {
    return this.#rewrite(tree, ['apply', '--cached', '--whitespace=nowarn'], { inputFile: file });
  }

  /** The files of any folder, less what its own .gitignore files name and its dependencies. */
  importFolder(dir: string): Promise<string> {
    return this.home.withTemporaryFolder(async (temporary) => {
      const { files } = await listFolder(this, dir, null);
      return new FolderIndex(this, dir, join(temporary, 'index')).capture(files);
    });
  }

  /** The files of one of the user's commits, in the form that git stores and without submodules. */
  async treeOf(commit: string): Promise<string | null> {
    const tree = await this.copyTree(commit);
    if (!tree) return null;
    const submodules = [...(await this.files(tree))].filter(([, { mode }]) => mode === SUBMODULE);
    return this.build(tree, new Map(submodules.map(([path]) => [path, null])));
  }

  /** Copies the objects of a commit's tree from the user's repository, as far as a partial clone has them. */
  async copyTree(commit: string): Promise<string | null> {
    if (this.#repository?.objectFormat !== 'sha1') return null;
    const tree = await resolveRevision(this.#repository, `${commit}^{tree}`);
    if (!tree) return null;
    // Run here and not there, where pack-objects would put its temporary files.
    await this.git(['pack-objects', '-q', '--revs', '--window=0', '--missing=allow-any', 'objects/pack/pack'], {
      input: `${tree}\n`,
      env: { GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(this.#repository.commonDir, 'objects')) },
    });
    return tree;
  }

  /** Keeps `tree` until its owner is unpinned. The ref is renamed into place, so a kill leaves no lock on it. */
  async pin(owner: string, name: string, tree: string): Promise<void> {
    const [draft, ref] = [await this.home.temporaryPath(), this.#ref(owner, name)];
    writeFileSync(draft, `${tree}\n`);
    mkdirSync(dirname(ref), { recursive: true });
    renameSync(draft, ref);
  }

  pinned(owner: string, name: string): string | null {
    return ifPresent(() => readFileSync(this.#ref(owner, name), 'utf8').trim()) || null;
  }

  unpin(owner: string): Promise<void> {
    return removeFolder(dirname(this.#ref(owner, '')));
  }

  async pack(trees: readonly string[], file: string): Promise<void> {
    await writeStreamed(file, this.streamPack(trees));
  }

  streamPack(trees: readonly string[]): AsyncGenerator<Buffer> {
    return this.stream(['pack-objects', '-q', '--revs', '--stdout'], { input: `${trees.join('\n')}\n` });
  }

  /** A pack is outside data: `--strict` refuses a tree with a name such as `..` or `.git` in it. */
  async unpack(file: string): Promise<void> {
    await this.git(['index-pack', '--stdin', '--strict'], { inputFile: file });
  }

  /** Frees what nothing pins. It gives way when another Chimera is doing the same. */
  async collectGarbage(): Promise<void> {
    await orNull(this.git(['gc', '--quiet', `--prune=${UNPINNED_LIFETIME}`]));
  }

  #gitOptions({ folder, index, env, ...streams }: StoreOptions): GitOptions {
    const GIT_DIR = this.#dir;
    const places = { GIT_DIR, ...(folder && { GIT_WORK_TREE: folder }), ...(index && { GIT_INDEX_FILE: index }) };
    return { cwd: folder ?? GIT_DIR, env: { ...NO_USER_CONFIG, ...places, ...env }, ...streams };
  }

  #ref(owner: string, name: string): string {
    return this.home.path('store.git', 'refs', 'pins', nameFor(owner), nameFor(name));
  }

  #rewrite(tree: string | null, command: string[], input: StoreOptions): Promise<string> {
    return this.home.withTemporaryFolder(async (temporary) => {
      const index = join(temporary, 'index');
      if (tree) await this.git(['read-tree', tree], { index });
      await this.git(command, { index, ...input });
      return line(this.git(['write-tree'], { index }));
    });
  }
}
