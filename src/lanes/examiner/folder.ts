import { cpSync, existsSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { EXAMINER } from '../../cohort/state/new-definition.ts';
import { attachmentsFolder } from '../../cohort/stored-attachments.ts';
import { RefusedError } from '../../events/errors.ts';
import type { Env } from '../../process/environment.ts';
import { temporaryFolder } from '../../process/temporary-folder.ts';
import type { Evidence, LaneEvidence } from '../../verdict/evidence.ts';
import { candidatesOf } from '../../verdict/ranking/candidates.ts';
import { releasePort, takePort } from '../../verdict/run/port.ts';
import { removeFolder, writeFilesIn } from '../../workspace/disk/files.ts';
import { LaneFolder } from '../../workspace/lane-folder.ts';
import { savePatch } from '../../workspace/store/patches.ts';
import { runSetup } from '../lane/setup.ts';
import type { TurnFolder } from '../lane/turn.ts';
import type { TurnWorkspace, Workspaces } from '../lane/workspace.ts';
import { baseOf, type RaceContext } from '../race/context.ts';
import { checkPage, taskPage } from './brief.ts';

/** Each different result once, in the order of their hashes, which says nothing of whose they are. */
function blindOrder(evidence: Evidence): LaneEvidence[] {
  const byTree = new Map(candidatesOf(evidence).map((lane) => [lane.tree, lane]));
  return [...byTree.values()].sort((a, b) => a.tree.localeCompare(b.tree));
}

/** Where an examiner works. It holds only copies, and nothing is read back from it but `probes/`. */
export class ExaminerFolder implements TurnWorkspace {
  readonly lane = EXAMINER;
  env: Env = {};
  readonly #context: RaceContext;
  readonly #workspaces: Workspaces;
  /** Holds the folder, and beside it the copies' repositories. Null between examinations. */
  #top: string | null = null;
  #gitDirs: string[] = [];

  constructor(context: RaceContext, workspaces: Workspaces) {
    this.#context = context;
    this.#workspaces = workspaces;
  }

  get path(): string {
    if (!this.#top) throw new Error("the examiner's folder has not been made");
    return join(this.#top, 'examination');
  }

  get workdir(): string {
    return this.path;
  }

  get probes(): string {
    return join(this.path, 'probes');
  }

  get writable(): string[] {
    return [this.env.TMPDIR, ...this.#gitDirs].filter((dir) => dir !== undefined);
  }

  async prepare(signal?: AbortSignal): Promise<void> {
    const { record, project, config } = this.#context;
    const race = record.state;
    if (!race.evidence) throw new RefusedError('a lane changed before the examiner started');
    const [candidates, from] = [blindOrder(race.evidence), baseOf(race).tree];
    this.#top = await project.store.home.temporaryPath();
    this.env = { PORT: await takePort(), TMPDIR: await temporaryFolder() };
    for (const folder of [this.probes, join(this.path, 'candidates')]) mkdirSync(folder, { recursive: true });
    const attached = attachmentsFolder(record.dir);
    const hasAttachments = existsSync(attached);
    if (hasAttachments) cpSync(attached, join(this.path, 'attachments'), { recursive: true });
    writeFilesIn(this.path, {
      'TASK.md': taskPage(race, hasAttachments),
      'CHECK.md': checkPage(race, race.evidence, candidates),
    });

    // With the base's environment, an active virtual environment no longer leads to the user's own files.
    const base = await this.#copy('base', from, null, signal);
    for (const [at, { id, tree }] of candidates.entries()) {
      const name = `candidates/${at + 1}`;
      const dependencies = await this.#workspaces.all.find(({ lane }) => lane === id)?.ownDependencies();
      await this.#copy(name, tree, dependencies ?? null, signal);
      await savePatch(project.store, { from, to: tree }, config, join(this.path, `${name}.diff`));
    }
    Object.assign(this.env, base.env);
  }

  async before(): Promise<void> {}

  async after(): ReturnType<TurnFolder['after']> {
    return { changed: [], revertToken: null };
  }

  async captureWork(): Promise<void> {}

  async close(): Promise<void> {
    const [top, { PORT, TMPDIR }] = [this.#top, this.env];
    [this.#top, this.#gitDirs, this.env] = [null, [], {}];
    if (PORT) releasePort(PORT);
    for (const folder of [top, TMPDIR]) if (folder) await removeFolder(folder);
  }

  async #copy(name: string, tree: string, dependencies: string | null, signal?: AbortSignal): Promise<LaneFolder> {
    const { record, project, config } = this.#context;
    const { sealed, setup = config.race.setup } = record.state.settings;
    signal?.throwIfAborted();
    const folder = await LaneFolder.create(project, {
      ...{ path: join(this.path, name), stem: join(this.path, '..', basename(name)) },
      ...{ base: baseOf(record.state), tree, copy: config.race.copy, sealed },
      dependenciesFrom: dependencies ?? (await this.#workspaces.dependencies?.folder()),
    });
    this.#gitDirs.push(folder.gitDir);
    // A result whose set-up fails can still be read, and the check has reported that failure.
    const env = { ...this.env, ...folder.env };
    if (setup) await runSetup(setup, this.#context, folder, { env, signal }).catch(() => {});
    return folder;
  }
}
