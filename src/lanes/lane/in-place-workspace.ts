import { join } from 'node:path';
import type { WriteLog } from '../../events/driver.ts';
import { oneLine } from '../../events/plain-text.ts';
import type { Env } from '../../process/environment.ts';
import { Slots } from '../../process/slots.ts';
import { beginTurn, type FinishedTurn, type OpenTurn } from '../../workspace/in-place-turn.ts';
import { baseOf, type RaceContext } from '../race/context.ts';
import type { TurnFolder } from './turn.ts';
import { savedTree, saveResult, type Workspace, type Workspaces } from './workspace.ts';

/** The user's own folder, where every turn leaves a token that takes it back. */
class InPlaceWorkspace implements Workspace {
  readonly lane = 'A';
  readonly env: Env = { CHIMERA_LANE: this.lane };
  readonly writable = [];
  lastTurn: FinishedTurn | null = null;
  readonly #context: RaceContext;
  readonly #oneAtATime = new Slots(1);
  #open: OpenTurn | null = null;

  constructor(context: RaceContext) {
    this.#context = context;
  }

  get path(): string {
    return this.#context.project.root;
  }

  get workdir(): string {
    return join(this.path, this.#context.project.subdir);
  }

  /** Takes the folder and its opening snapshot, unless the round has done so already. */
  async before(task: string): Promise<void> {
    this.lastTurn = null;
    const description = `the turn "${oneLine(this.#context.record.masker.text(task), 60)}"`;
    this.#open ??= await beginTurn(this.#context.project, description);
  }

  writes(): WriteLog | undefined {
    return this.#open?.writes;
  }

  async after(): ReturnType<TurnFolder['after']> {
    const turn = await this.letGo();
    this.lastTurn = turn;
    // The token must reach the user even if the result cannot be stored, as on a full disk.
    if (turn) await this.#save(async () => turn.after).catch(this.#context.record.onWriteError);
    return {
      changed: turn?.changes.map(({ path }) => path) ?? [],
      ignored: turn?.ignored,
      revertToken: turn?.token ?? null,
    };
  }

  /** Ends the open turn, if there is one, so that others may change the folder again. */
  async letGo(): Promise<FinishedTurn | null> {
    const open = this.#open;
    this.#open = null;
    return (await open?.finish()) ?? null;
  }

  captureWork(): Promise<boolean> {
    return this.#save(async () => (await this.#context.project.snapshot()).tree);
  }

  /** The user's folder goes on changing after the race has closed, and none of that is the lane's work. */
  async captureEdits(): Promise<boolean> {
    if (this.lastTurn) await this.captureWork();
    return false;
  }

  async ownDependencies(): Promise<string> {
    return this.path;
  }

  // The folder is there, it is the user's already, and it has no rival whose result it could take.
  async prepare(): Promise<void> {}
  async settled(): Promise<void> {}
  async replaceWith(): Promise<void> {}
  async handOver(): Promise<void> {}
  async close(): Promise<void> {}

  #save(tree: () => Promise<string>): Promise<boolean> {
    return this.#oneAtATime.use(undefined, async () => saveResult(this.#context, this.lane, await tree()));
  }
}

export function inPlaceWorkspaces(context: RaceContext): Workspaces {
  const workspace = new InPlaceWorkspace(context);
  return {
    all: [workspace],
    assertUsable: async () => {},
    warningsFor: async () => [],
    // The folder is taken before the task is accepted, so a busy one refuses the task and leaves no turn behind.
    async beginRound(task) {
      if (task !== null) await workspace.before(task);
      return () => workspace.letGo().then(() => null);
    },
    // When an in-place turn changed nothing, the user only asked a question.
    needVerdict: () => savedTree(context, workspace.lane) !== baseOf(context.record.state).tree,
  };
}
