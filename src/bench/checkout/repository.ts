import { existsSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { describeError, UsageError } from '../../events/errors.ts';
import { nameFor, removeFolder } from '../../workspace/disk/files.ts';
import { openGit } from '../../workspace/git/open.ts';
import { git, line, orNull } from '../../workspace/git/run.ts';
import { waitForLock } from '../../workspace/lock.ts';
import { isUrl, type Task } from '../suite/task.ts';

const COMMIT_ID = /^([0-9a-f]{40}|[0-9a-f]{64})$/i;
const CLONE_LOCK_TIMEOUT_MS = 3600 * 1000;

/** A user name in an ssh address is no secret. In an http one it is often a token. */
export function hasCredentials(url: string): boolean {
  return /^https?:\/\/[^/]*@|^\w+:\/\/[^/@]*:[^/@]*@/i.test(url);
}

function shown(repo: string): string {
  return hasCredentials(repo) ? repo.replace(/\/\/[^/]*@/, '//') : repo;
}

function commitOf(ref: string, cwd: string): Promise<string | null> {
  return orNull(line(git(['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`], { cwd })));
}

/** Finds the repositories that tasks name. One that has a URL is cloned once, into `clonesDir`. */
export class Repositories {
  readonly #clonesDir: string;
  readonly #say: (notice: string) => void;
  readonly #upToDate = new Set<string>();

  constructor(storageRoot: string, say: (notice: string) => void = () => {}) {
    this.#clonesDir = join(storageRoot, 'bench', 'clones');
    this.#say = say;
  }

  /** A folder on this machine in which git knows the task's `ref`. */
  async folderOf({ repo, ref }: Task): Promise<string> {
    if (!isUrl(repo)) return repo;
    const clone = join(this.#clonesDir, `${nameFor(repo)}.git`);
    if (existsSync(clone) && COMMIT_ID.test(ref) && (await commitOf(ref, clone))) return clone;
    await mkdir(this.#clonesDir, { recursive: true, mode: 0o700 });
    const lock = await waitForLock(`${clone}.lock`, CLONE_LOCK_TIMEOUT_MS);
    try {
      await this.#fetch(repo, ref, clone);
      return clone;
    } catch (error) {
      throw new UsageError(
        `cannot fetch ${shown(repo)}`,
        describeError(error).replaceAll(repo, shown(repo)).split('\n'),
      );
    } finally {
      await lock?.release();
    }
  }

  /** The task on one commit, so that a branch which moves in mid-bench changes nothing. */
  async pin(task: Task): Promise<Task> {
    const cwd = await this.folderOf(task);
    const subdir = existsSync(cwd) ? await orNull(line(git(['rev-parse', '--show-prefix'], { cwd }))) : null;
    if (subdir === null) throw new UsageError(`task "${task.name}": ${task.repo} is not in a git repository`);
    const ref = await commitOf(task.ref, cwd);
    if (ref === null) throw new UsageError(`task "${task.name}": ${shown(task.repo)} has no commit "${task.ref}"`);
    if (subdir && !(await orNull(git(['cat-file', '-e', `${ref}:${subdir}`], { cwd })))) {
      throw new UsageError(`task "${task.name}": the folder ${task.repo} is not in the commit "${task.ref}"`, [
        'a bench starts from a commit, so commit the folder or make it a repository of its own',
      ]);
    }
    return { ...task, ref, subdir };
  }

  async #fetch(url: string, ref: string, clone: string): Promise<void> {
    if (!existsSync(clone)) {
      this.#say(`cloning ${shown(url)}`);
      await removeFolder(`${clone}.draft`);
      await (await openGit(this.#clonesDir)).clone(url, `${clone}.draft`, ['--quiet', '--bare']);
      await rename(`${clone}.draft`, clone);
    } else if (!this.#upToDate.has(url)) {
      await (await openGit(clone)).fetch(url, 'refs/heads/*:refs/heads/*', ['--quiet', '--force', '--tags', '--']);
    }
    this.#upToDate.add(url);
    // The base of a pull request need not be on any branch.
    if (COMMIT_ID.test(ref) && !(await commitOf(ref, clone))) {
      await (await openGit(clone)).fetch(url, `${ref}:refs/bases/${ref}`, ['--quiet', '--']).catch(() => {});
    }
  }
}
