import { randomUUID } from 'node:crypto';
import { StoredConversation } from '../../cohort/conversation/stored-conversation.ts';
import { RefusedError, UsageError } from '../../events/errors.ts';
import type { Config } from '../../profiles/config/config.ts';
import { projectOfToken, type Undone } from '../../workspace/undo.ts';
import { redoIn, undoIn } from '../landing.ts';
import { assertDeliverable } from '../task.ts';
import { BusyFolders } from './busy-folders.ts';
import { ConversationTurn } from './conversation-turn.ts';
import { type Exchange, readExchange } from './exchange.ts';
import { findWorkspace, openPlace } from './place.ts';
import type { TurnEvent } from './turn-event.ts';
import { OWN_LOOP, planWorker, type WorkerChoice } from './worker-choice.ts';
import { Workers } from './workers.ts';

export interface TurnRequest {
  message: string;
  /** Null, or an id that is not known yet, starts a conversation. */
  conversation: string | null;
  /** By default the conversation's own, or the start folder. */
  workspace: string | null;
  choice: WorkerChoice;
}

/** Every conversation: one lane in the user's own folder, whose worker may change from turn to turn. */
export class Conversations {
  readonly #config: Config;
  readonly #startFolder: string;
  readonly #workers = new Workers();
  readonly #busy = new BusyFolders();

  constructor(config: Config, startFolder: string) {
    this.#config = config;
    this.#startFolder = startFolder;
  }

  /** Resolves once the turn is under way. It then runs to its end, watched or not. */
  async start(request: TurnRequest, emit: (event: TurnEvent) => void): Promise<void> {
    const { message, choice } = request;
    const id = request.conversation ?? randomUUID();
    const place = await openPlace(this.#workspaceFor(id, request.workspace), this.#config.storageRoot);
    const worker = planWorker(choice, place.config);
    assertDeliverable(message, [worker.plan]);

    const claim = this.#busy.claim(place.project.root, id);
    try {
      // Read under the claim, so that it holds every earlier turn.
      const stored = this.find(id) ?? StoredConversation.create(this.#config, id, place.workdir);
      const driver = await this.#workers.driverFor(stored, worker, place);
      const turn = new ConversationTurn({
        stored,
        place,
        message,
        choice,
        worker,
        driver,
        cancelled: claim.cancelled,
        emit,
      });
      await turn.open();
      void turn.play().then((data) => {
        // In this order, so that a client which has seen the end can start its next turn at once.
        claim.release();
        emit({ type: 'settled', data });
      });
    } catch (error) {
      claim.release();
      throw error;
    }
  }

  /** False if no turn was running. */
  cancel(id: string): boolean {
    return this.#busy.cancel(id);
  }

  isRunning(id: string): boolean {
    return this.#busy.has(id);
  }

  /** Takes back a turn or a landing, or the undo of one. Null for a token that is used or unknown. */
  async revert(token: string, stack: 'undo' | 'redo' = 'undo'): Promise<Undone | null> {
    const project = await projectOfToken(this.#config.storageRoot, token, { stack });
    if (!project) return null;
    const claim = this.#busy.claim(project.root, null);
    try {
      const undone = await (stack === 'undo' ? undoIn : redoIn)(project, this.#config, token);
      for (const stored of this.all()) stored.markReverted(token, stack === 'undo' && undone.spent);
      return undone;
    } finally {
      claim.release();
    }
  }

  count(): number {
    return StoredConversation.ids(this.#config).length;
  }

  all(): StoredConversation[] {
    return StoredConversation.all(this.#config);
  }

  find(id: string): StoredConversation | null {
    return StoredConversation.open(this.#config, id);
  }

  async exchanges(stored: StoredConversation): Promise<Exchange[]> {
    const { length } = stored.record.turns;
    const running = this.isRunning(stored.id);
    return Promise.all(Array.from({ length }, (_, at) => readExchange(stored, at + 1, running && at + 1 === length)));
  }

  fork(stored: StoredConversation): Promise<StoredConversation> {
    this.#assertIdle(stored.id);
    return stored.copy([OWN_LOOP]);
  }

  /** The files stay as they are, and so do the revert tokens. False if there was no such conversation. */
  async remove(id: string): Promise<boolean> {
    this.#assertIdle(id);
    const [existed] = await Promise.all([StoredConversation.remove(this.#config, id), this.#workers.dismiss(id)]);
    return existed;
  }

  /** Cancels every turn, lets each take its closing snapshot, and ends every agent. */
  async close(): Promise<void> {
    await this.#busy.close();
    await this.#workers.close();
  }

  /** The real path of a folder as a client names it. */
  workspace(typed: string | null): string {
    return findWorkspace(typed ?? '', this.#startFolder, this.#config.home);
  }

  #workspaceFor(id: string, typed: string | null): string {
    const own = this.find(id)?.record.workspace ?? null;
    const workspace = this.workspace(typed ?? own);
    if (own === null || own === workspace) return workspace;
    throw new UsageError(`workspace: this conversation works in ${own}`, ['start a new one for another folder']);
  }

  #assertIdle(id: string): void {
    if (this.isRunning(id))
      throw new RefusedError('a turn of this conversation is running', ['wait for it, or cancel it']);
  }
}
