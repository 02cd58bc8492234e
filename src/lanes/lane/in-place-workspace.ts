import { join } from 'node:path';
import { pinOwnerOf } from '../../cohort/state/race-state.ts';
import type { WriteLog } from '../../events/driver.ts';
import { oneLine } from '../../events/plain-text.ts';
import type { Env } from '../../process/environment.ts';
import { Slots } from '../../process/slots.ts';
import { beginTurn, type FinishedTurn, type OpenTurn } from '../../workspace/in-place-turn.ts';
import { carry } from '../../workspace/store/carry.ts';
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
  /** Null while that is the base. */
  #resultBeforeTurn: string | null = null;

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
    this.#resultBeforeTurn = this.#context.record.lane(this.lane).state.tree;
    const description = `the turn "${oneLine(this.#context.record.masker.text(task), 60)}"`;
    this.#open ??= await beginTurn(this.#context.project, description);
  }

  writes(): WriteLog | undefined {
    return this.#open?.writes;
  }

  async after(): ReturnType<TurnFolder['after']> {
    const turn = await this.finishOpenTurn();
    this.lastTurn = turn;
    // The token must reach the user even if the result cannot be stored, as on a full disk.
    if (turn)
      await this.#inOrder(() => this.#settle(this.#resultBeforeTurn, turn)).catch(this.#context.record.onWriteError);
    return {
      changed: turn?.changes.map(({ path }) => path) ?? [],
      ignored: turn?.ignored,
      revertToken: turn?.token ?? null,
    };
  }

  /** Ends the open turn, if there is one, so that others may change the folder again. */
  async finishOpenTurn(): Promise<FinishedTurn | null> {
    const open = this.#open;
    this.#open = null;
    return (await open?.finish()) ?? null;
  }

  /** After a kill the last snapshot stands, since the user may have worked in the folder for days by now. */
  async captureWork(): Promise<void> {
    if (this.#open) await this.#inOrder(async () => saveResult(this.#context, this.lane, await this.#snapshot()));
  }

  /** The user's folder goes on changing after the race has closed, and none of that is the lane's work. */
  async captureEdits(): Promise<boolean> {
    if (!this.lastTurn) return false;
    await this.#inOrder(async () => {
      const now = await this.#snapshot();
      await this.#settle(savedTree(this.#context, this.lane), { before: now, after: now });
    });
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

  /**
   * Makes `after` the lane's result. What the user changed between the result `last` and `before` goes into the base,
   * so that it is not shown or committed as the worker's. A file that both have changed stays the lane's.
   */
  async #settle(last: string | null, { before, after }: { before: string; after: string }): Promise<void> {
    const { record, project } = this.#context;
    const base = baseOf(record.state);
    const from = last ?? base.tree;
    const tree = from === before ? base.tree : await carry(project.store, base.tree, from, before);
    if (tree !== base.tree) {
      await project.store.pin(pinOwnerOf(record.state), 'base', tree);
      record.add({ type: 'base', data: { ...base, tree } });
    }
    await saveResult(this.#context, this.lane, after);
  }

  async #snapshot(): Promise<string> {
    return (await this.#context.project.snapshot()).tree;
  }

  #inOrder<Value>(work: () => Promise<Value>): Promise<Value> {
    return this.#oneAtATime.use(undefined, work);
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
      return () => workspace.finishOpenTurn().then(() => null);
    },
    // When an in-place turn changed nothing, the user only asked a question.
    needVerdict: () => savedTree(context, workspace.lane) !== baseOf(context.record.state).tree,
  };
}
