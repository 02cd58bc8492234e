import { rm, writeFile } from 'node:fs/promises';
import type { SandboxMode } from '../../guard/sandbox.ts';
import type { Config } from '../../profiles/config/config.ts';
import type { Base } from '../../workspace/base.ts';
import { statIfPermitted } from '../../workspace/disk/files.ts';
import { FolderView } from '../../workspace/disk/folder-view.ts';
import { onDisk, parentOf } from '../../workspace/git/paths.ts';
import type { Project } from '../../workspace/project.ts';
import { Scratch } from '../../workspace/scratch.ts';
import { describeSetupFailure, SETUP_TIMEOUT_S } from '../check.ts';
import { freshen } from './freshen.ts';
import { type CheckPlace, withOwnEnvironment } from './own-environment.ts';
import { type PlainRun, runPlain, withheldRemark } from './plain-command.ts';
import { type Bytecode, readBytecode, writeBytecode } from './python-bytecode.ts';

export interface CopiesOptions {
  project: Project;
  base: Base;
  /** From `checkSandboxMode`. */
  sandbox: SandboxMode;
  config: Config;
  /** Runs in each copy, so that what it builds is built from that copy's files. */
  setup?: string;
  /** The folder whose dependencies the base has, and each lane that has installed none. By default the user's. */
  sharedDependencies?(): Promise<string>;
}

/** Files from outside any tree, put into the copy for one run. */
export interface Overlay {
  /** From the top of the project. */
  paths: readonly string[];
  copyInto(root: string): Promise<void>;
}

/** What a copy holds. */
export interface Contents {
  tree: string;
  /** The lane whose dependencies it runs with; null for the base's. */
  from: { tree: string; folder: string | null; packages?: string } | null;
  overlay?: Overlay;
}

/** Makes runnable copies of trees. A copy is used again once all that a command wrote in it is gone. */
export class Copies {
  readonly #options: CopiesOptions;
  readonly #idle: Scratch[] = [];
  #baseBytecode: Bytecode[] = [];

  constructor(options: CopiesOptions) {
    this.#options = options;
  }

  /** Gives `work` a copy with its dependencies, set-up and environment. If the set-up fails, this gives that run. */
  async use<T>(
    { tree, from, overlay }: Contents,
    signal: AbortSignal,
    work: (place: CheckPlace) => Promise<T>,
  ): Promise<T | (PlainRun & { setupFailed: true })> {
    const { project, base, sandbox, config, sharedDependencies } = this.#options;
    const dependencies = from?.folder ?? (await sharedDependencies?.()) ?? null;
    const scratch = this.#idle.pop() ?? (await Scratch.create(project, { base, copy: config.race.copy }));
    let reusable = false;
    try {
      const [files, unlikeBase, unlikeLane] = await Promise.all([
        project.store.list(tree),
        project.store.changedPaths(base.tree, tree),
        project.store.changedPaths(from?.tree ?? tree, tree),
        scratch.load(tree, dependencies),
      ]);
      await overlay?.copyInto(scratch.path);
      const laid = overlay?.paths ?? [];
      await freshen(scratch.path, [...unlikeBase, ...unlikeLane, ...laid]);
      const changed = new Set([...unlikeBase, ...laid]);
      writeBytecode(
        scratch.path,
        this.#baseBytecode.filter(({ source }) => !changed.has(source)),
      );
      const readyAt = Date.now();
      const folder = { root: scratch.path, workdir: scratch.workdir, writable: [scratch.gitDir], env: scratch.env };
      const rest = { sandbox, projectRoot: project.root, files: [...new Set([...files, ...laid])], config, signal };
      const result = await withOwnEnvironment({ ...folder, ...rest }, async (place) => {
        const edited = unlikeBase.filter((path) => !laid.includes(path));
        const failure = await this.#setUp(place, tree, edited);
        return failure ? { ...failure, setupFailed: true as const } : work(place);
      });
      if (!from && changed.size === 0) this.#baseBytecode = readBytecode(scratch.path, files, readyAt);
      reusable = !overlay;
      return result;
    } finally {
      if (reusable) this.#idle.push(scratch);
      else await scratch.remove();
    }
  }

  /** Call it once no copy is in use. */
  async remove(): Promise<void> {
    await Promise.all(this.#idle.splice(0).map((scratch) => scratch.remove()));
  }

  /** Gives the set-up's run if it failed. A file that a lane `edited` stays as the lane left it, since that would land. */
  async #setUp(place: CheckPlace, tree: string, edited: readonly string[]): Promise<PlainRun | null> {
    const { setup: command, project, config } = this.#options;
    if (!command) return null;
    const before = new Map(edited.map((path) => [path, statIfPermitted(onDisk(place.root, path))]));
    // `poetry install` must not be given the user's environment, which it would point at this copy.
    const run = await runPlain({ command, timeoutS: SETUP_TIMEOUT_S }, place, '');
    if (run.exitCode !== 0) {
      const parts = [run.output, describeSetupFailure(command, run), withheldRemark(config)];
      return { ...run, output: parts.filter(Boolean).join('\n\n') };
    }
    const view = new FolderView(place.root);
    const overwritten = edited.filter((path) => {
      const [then, now] = [before.get(path), statIfPermitted(onDisk(place.root, path))];
      const isSame = now?.mtimeMs === then?.mtimeMs && now?.size === then?.size;
      return then?.isFile() && !isSame && view.kindOf(parentOf(path)) === 'folder';
    });
    for (const [path, bytes] of overwritten.length > 0 ? await project.store.readAll(tree, overwritten) : []) {
      await rm(onDisk(place.root, path), { recursive: true, force: true });
      await writeFile(onDisk(place.root, path), bytes, { mode: before.get(path)?.mode });
    }
    return null;
  }
}
