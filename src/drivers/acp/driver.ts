import { resolve } from 'node:path';
import type { Image } from '../../events/attachment.ts';
import { NOT_DELIVERED, type SavedConversation } from '../../events/driver.ts';
import { UsageError } from '../../events/errors.ts';
import { realPath } from '../../guard/real-path.ts';
import { WriteRegion } from '../../guard/write-region.ts';
import type { ExternalProfile } from '../../profiles/agents/external-profile.ts';
import { AgentDriver, type AgentResult, emptyResult } from '../agent/agent-driver.ts';
import type { AgentOptions } from '../agent/launch.ts';
import type { AgentTurn } from '../agent/turn.ts';
import type { AcpSettings, AcpTurn } from './acp-turn.ts';
import type { Connection } from './connection.ts';
import { Pool } from './pool.ts';

const HOUR_MS = 3600 * 1000;
const MAX_LIVE = 4;
const CONVERSATIONS = new Pool(MAX_LIVE, HOUR_MS);
const RACE_LANES = new Pool(Infinity, HOUR_MS);

type Steer = [text: string, images?: readonly Image[]];

export interface AcpOptions extends AgentOptions {
  /** False for a lane of a race, which does not count towards the four agents that may be live. */
  pooled?: boolean;
}

/** An agent that speaks the Agent Client Protocol. One process serves all the turns of a conversation. */
export class AcpDriver extends AgentDriver {
  readonly #options: AgentOptions & AcpSettings;
  readonly #pool: Pool;
  #connection: Connection | null = null;
  #steerable: AcpTurn | null = null;
  /** Messages that came while the agent was still starting. */
  #earlySteers: Steer[] | null = null;

  constructor(profile: ExternalProfile, options: AcpOptions) {
    super(profile);
    if (profile.protocol !== 'acp') {
      throw new UsageError(`profile "${profile.name}" does not speak ACP`, ['use ExternalAgentDriver']);
    }
    // Agents report real paths, and a patch names its file from the root.
    const workdir = realPath(resolve(options.workdir));
    const root = realPath(resolve(options.root ?? workdir));
    this.#options = { ...options, workdir, root, region: new WriteRegion(root, options.writeRegion) };
    this.#pool = options.pooled === false ? RACE_LANES : CONVERSATIONS;
  }

  override steer(...message: Steer): void {
    if (this.#steerable) this.#steerable.steer(...message);
    else this.#earlySteers?.push(message);
  }

  override restore(saved: SavedConversation): void {
    void this.#connection?.close();
    super.restore(saved);
  }

  /** The conversation can still go on: the next turn starts a process and loads the session into it. */
  override async close(): Promise<void> {
    await super.close();
    await this.#connection?.close();
  }

  protected async work(task: string, turn: AgentTurn): Promise<AgentResult> {
    const earlySteers: Steer[] = [];
    this.#earlySteers = earlySteers;
    if (this.#connection) this.#pool.markBusy(this.#connection);
    try {
      // The SDK takes long to load, and most runs never need it.
      const [{ AcpTurn }, { Connection }] = await Promise.all([import('./acp-turn.ts'), import('./connection.ts')]);
      const connection = await this.#connect(turn, () => new Connection(this.profile, this.#options));
      if (!connection) return emptyResult(await turn.stopped);
      const acpTurn = new AcpTurn(turn, connection, this, this.#options);
      return await acpTurn.run(task, () => {
        this.#steerable = acpTurn;
        for (const message of earlySteers.splice(0)) this.steer(...message);
      });
    } finally {
      this.#steerable = null;
      this.#earlySteers = null;
      for (const _ of earlySteers) turn.note(NOT_DELIVERED);
      this.#markIdle();
    }
  }

  async #connect(turn: AgentTurn, start: () => Connection): Promise<Connection | null> {
    if (turn.stoppedBy) return null;
    if (this.#connection?.isOpen) {
      this.#connection.process.child.keepAlive(true);
      return this.#connection;
    }
    await this.#connection?.close();
    this.#connection = await this.#pool.admit(start, {
      until: turn.stopped,
      onFull: () => turn.note(`waiting for one of the ${MAX_LIVE} live agents to finish its turn`),
    });
    return this.#connection;
  }

  /** An idle agent does not keep a library user's program from exiting. The watchdog then ends it. */
  #markIdle(): void {
    if (!this.#connection?.isOpen) return;
    this.#connection.process.child.keepAlive(false);
    this.#pool.markIdle(this.#connection);
  }
}
