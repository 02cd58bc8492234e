import { relative } from 'node:path';
import type { WriteLog } from '../../events/driver.ts';
import { Slots } from '../../process/slots.ts';
import { defaultFolderMode } from '../disk/files.ts';
import { FolderView } from '../disk/folder-view.ts';
import { ancestorsOf, liesIn } from '../git/paths.ts';
import { line } from '../git/run.ts';
import type { Project } from '../project.ts';
import { readCurrent } from '../rewrite/current.ts';
import type { Plan } from '../rewrite/plan.ts';
import { takeFullSnapshot } from './full-snapshot.ts';
import { endCommand, type StartedTurn, saveWork, wholeTurn } from './turn-record.ts';
import { NO_WORK, type Work, withStep } from './work.ts';

const NEW_FILE = 0o100666;

/** Keeps the worker's part of an open turn, on disk too, from the writes that the worker reports. */
export class WorkLog implements WriteLog {
  readonly #project: Project;
  readonly #turn: StartedTurn;
  #work: Work;
  readonly #oneAtATime = new Slots(1);

  constructor(project: Project, turn: StartedTurn) {
    this.#project = project;
    this.#turn = turn;
    this.#work = wholeTurn(turn);
  }

  begin(): Promise<void> {
    return this.#inOrder(() => this.#save(NO_WORK));
  }

  file(path: string, content: Uint8Array, write: () => Promise<void>): Promise<void> {
    const { root, store } = this.#project;
    const inner = relative(root, path);
    if (!liesIn(path, root) || inner.split('/').includes('.git')) return write();
    return this.#inOrder(async () => {
      const earlier = await this.#withCommandEnded();
      await this.#save(await withStep(store, earlier, await this.#planWrite(inner, content)));
      await write().catch(async (error) => {
        await this.#save(earlier);
        throw error;
      });
    });
  }

  command<T>(run: () => Promise<T>): Promise<T> {
    return this.#inOrder(async () => {
      const work = await this.#withCommandEnded();
      await this.#save({ ...work, since: await takeFullSnapshot(this.#project, this.#turn.before) });
      try {
        return await run();
      } finally {
        await this.#save(await this.#withCommandEnded());
      }
    });
  }

  /** The work so far, once the step under way has ended. */
  settled(): Promise<Work> {
    return this.#inOrder(async () => this.#work);
  }

  /** Each step starts with this too, in case the snapshot after the last command failed. */
  async #withCommandEnded(): Promise<Work> {
    const { since } = this.#work;
    return since ? endCommand(this.#project, this.#work, await takeFullSnapshot(this.#project, since)) : this.#work;
  }

  /** The content is the tool's and is not read back, since the user may save the file a moment after it. */
  async #planWrite(path: string, content: Uint8Array): Promise<Plan> {
    const { root, store } = this.#project;
    const [current, blob] = await Promise.all([
      readCurrent(this.#project, [path]),
      line(store.git(['hash-object', '-w', '--no-filters', '--stdin'], { input: Buffer.from(content) })),
    ]);
    const before = current(path);
    const view = new FolderView(root);
    const missing = ancestorsOf(path).filter((folder) => !view.kindOf(folder));
    return {
      edits: [{ path, before, after: { blob, mode: before?.mode ?? NEW_FILE & ~process.umask() } }],
      newFolders: missing.map((folder) => ({ path: folder, mode: defaultFolderMode() })),
      oldFolders: [],
    };
  }

  async #save(work: Work): Promise<void> {
    await saveWork(this.#project.store, work);
    this.#work = work;
  }

  #inOrder<T>(step: () => Promise<T>): Promise<T> {
    return this.#oneAtATime.use(undefined, step);
  }
}
