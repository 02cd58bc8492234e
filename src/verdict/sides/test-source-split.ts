import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Recent } from '../../process/recent.ts';
import { nameFor } from '../../workspace/disk/files.ts';
import type { Project } from '../../workspace/project.ts';
import type { Store } from '../../workspace/store.ts';
import { type CheckRun, testsOf } from '../run/check-run.ts';
import { RUNNERS } from '../runners/registry.ts';
import { type CheckReach, reachOf } from './check-reach.ts';
import { type NamedPaths, readNamedPaths, removable, withOneOfEach } from './narrowing.ts';
import { testSideFrom } from './test-side.ts';

/** The verdict needs the same trees as the runs ahead of it. They are not pinned, so the store keeps them only two hours. */
const COMPOSED = { maxWeight: 500, maxAgeMs: 3_600_000 };

function unitOf(file: string): string {
  return RUNNERS.map((runner) => runner.unitOf?.(file)).find(Boolean) ?? file;
}

/** Tells a project's source from its test side, and makes trees with the one from here and the other from there. */
export class TestSourceSplit {
  readonly store: Store;
  readonly reach: CheckReach;
  readonly isTestSide: (path: string) => boolean;
  readonly #names: NamedPaths;
  readonly #composed = new Recent<string>(COMPOSED);

  private constructor({ store, subdir }: Project, reach: CheckReach, names: NamedPaths) {
    this.#names = names;
    this.store = store;
    this.reach = reach;
    this.isTestSide = testSideFrom(subdir, reach.files);
  }

  static async open(project: Project, baseTree: string, command: string): Promise<TestSourceSplit> {
    const read = async (path: string): Promise<string> =>
      new TextDecoder().decode((await project.store.read(baseTree, path)) ?? undefined);
    const reach = await reachOf(command, project.subdir, read);
    return new TestSourceSplit(project, reach, await readNamedPaths(project.store, baseTree, reach));
  }

  async texts(tree: string, paths: readonly string[]): Promise<Map<string, string>> {
    const files = await this.store.readAll(tree, paths);
    return new Map([...files].map(([path, bytes]) => [path, new TextDecoder().decode(bytes)]));
  }

  /** The test-side paths in which two trees differ. */
  async differences(from: string, to: string): Promise<string[]> {
    return (await this.store.changedPaths(from, to)).filter(this.isTestSide);
  }

  /**
   * The source of one tree with the whole test side of another, but for the files `leftOut`. Laying one over the other
   * would make names collide.
   */
  async swap(source: string, tests: string, leftOut: readonly string[] = []): Promise<string> {
    const swapped = (await this.differences(source, tests)).map((path) => ({ path, from: tests }));
    return this.#compose(source, [...swapped, ...leftOut.map((path) => ({ path, from: null }))]);
  }

  /** `tree` with `paths` as `from` has them, or without them where it has not. */
  take(tree: string, paths: readonly string[], from: string | null): Promise<string> {
    return this.#compose(
      tree,
      paths.map((path) => ({ path, from })),
    );
  }

  /** The test-side files that `run` reported tests in. */
  testFilesIn(run: CheckRun): string[] {
    return [...new Set(testsOf(run).map(({ file }) => file))].filter(this.isTestSide);
  }

  /** The test files of `run` that `wanted` does not need. They are removed: an added argument would not narrow every script. */
  unneeded(run: CheckRun, wanted: readonly string[]): string[] {
    const units = new Set(withOneOfEach(run.filesByStart ?? [], wanted).map(unitOf));
    const others = this.testFilesIn(run).filter((file) => !units.has(unitOf(file)));
    return removable(others, wanted, this.#names);
  }

  /** `tree` with these texts in its files. Null removes a file. */
  async write(tree: string, texts: ReadonlyMap<string, string | null>): Promise<string> {
    if (texts.size === 0) return tree;
    return this.store.home.withTemporaryFolder(async (dir) => {
      const modes = await this.store.files(tree);
      for (const [path, text] of texts) {
        await mkdir(dirname(join(dir, path)), { recursive: true });
        if (text !== null) await writeFile(join(dir, path), text, { mode: (modes.get(path)?.mode ?? 0o644) & 0o777 });
      }
      return this.take(tree, [...texts.keys()], await this.store.importFolder(dir));
    });
  }

  async #compose(tree: string, edits: { path: string; from: string | null }[]): Promise<string> {
    if (edits.length === 0) return tree;
    return this.#composed.get(nameFor(JSON.stringify([tree, edits])), () => this.store.compose(tree, edits));
  }
}
