import { readFileSync } from 'node:fs';
import type { ContentBlock } from '@agentclientprotocol/sdk';
import { cannotSee, type Image } from '../../events/attachment.ts';
import { AGENT_READY, NOT_DELIVERED, type Session } from '../../events/driver.ts';
import type { Effort } from '../../events/effort.ts';
import type { Progress } from '../../events/usage.ts';
import type { WriteRegion } from '../../guard/write-region.ts';
import { waitAtMost } from '../../process/deadline.ts';
import type { ExternalProfile } from '../../profiles/agents/external-profile.ts';
import { type AgentResult, NEW_CONTEXT } from '../agent/agent-driver.ts';
import type { AgentTurn, Ending } from '../agent/turn.ts';
import type { Connection } from './connection.ts';
import { endingForError, endingForStopReason, isRefusal } from './errors.ts';
import { type OpenedSession, openSession } from './handshake.ts';
import { HandshakeTimeout } from './handshake-timeout.ts';
import { type PromptResponse, promptResponseSchema, steeringSchema } from './messages.ts';
import { AcpTranslation } from './translation.ts';
import { TurnHandler } from './turn-handler.ts';

/** How long an agent has to answer `session/cancel` before its process is ended. */
const CANCEL_MS = 3000;
/** How long the end of a turn waits to learn whether a last message got through. */
const STEER_MS = 1000;

/** The driver's state, which is kept when the agent's process ends. The turn updates it. */
interface DriverState {
  readonly profile: ExternalProfile;
  readonly hasEarlierTurns: boolean;
  session: Session | null;
  progress: Progress | null;
}

export interface AcpSettings {
  workdir: string;
  root: string;
  region: WriteRegion;
  effort?: Effort;
}

/** One turn over ACP: open a session if the process is new, send the prompt, and wait for the response. */
export class AcpTurn {
  readonly #turn: AgentTurn;
  readonly #connection: Connection;
  readonly #driver: DriverState;
  readonly #settings: AcpSettings;
  readonly #handler: TurnHandler;
  readonly #deliveries: Promise<void>[] = [];
  #timeout: HandshakeTimeout | null = null;
  #reply: PromptResponse | null = null;
  /** Whether the process can take another turn. If not, the next turn starts one and loads the session into it. */
  #isReusable = false;

  constructor(turn: AgentTurn, connection: Connection, driver: DriverState, settings: AcpSettings) {
    this.#turn = turn;
    this.#connection = connection;
    this.#driver = driver;
    this.#settings = settings;
    const onJunk = (line: string): void => this.#timeout?.onJunk(line);
    this.#handler = new TurnHandler({ ...settings, turn, onJunk, onBatch: () => this.#updateDriver() });
  }

  /** `onPrompt` runs once the agent has the task, when it can be steered. */
  async run(task: string, onPrompt: () => void): Promise<AgentResult> {
    const connection = this.#connection;
    connection.handler = this.#handler;
    const answered = this.#prompt(task, onPrompt).catch((error) =>
      endingForError(error, this.#driver.profile, connection),
    );
    const ending = await Promise.race([answered, this.#turn.stopped]);
    this.#timeout?.end();

    if (this.#turn.stoppedBy) await this.#interrupt(answered);
    await waitAtMost(STEER_MS, Promise.all(this.#deliveries));
    if (!this.#isReusable || this.#turn.stoppedBy?.error) await connection.close();
    connection.handler = null;
    return this.#outcome(task, ending);
  }

  steer(text: string, images?: readonly Image[]): void {
    this.#deliveries.push(this.#deliver(text, images));
  }

  async #deliver(text: string, images?: readonly Image[]): Promise<void> {
    const { opened, agent } = this.#connection;
    // Without this, an agent that has just finished would begin a turn of its own, outside any snapshot.
    const _meta = { steering: { idleBehavior: 'promptRequired' } };
    const params = opened?.canSteer && { sessionId: opened.session.id, prompt: this.#blocks(text, images), _meta };
    const reply = params ? await agent.request('_session/steering', params).catch(() => null) : null;
    if (steeringSchema.parse(reply).outcome !== 'injected') this.#turn.note(NOT_DELIVERED);
    // If the agent had asked and gone on working, it has its answer now.
    else if (!this.#turn.stoppedBy) this.#turn.question = null;
  }

  #blocks(text: string, images: readonly Image[] = []): ContentBlock[] {
    const seen = this.#connection.opened?.canSeeImages ? images : [];
    if (seen.length < images.length) this.#turn.note(cannotSee(this.#driver.profile.name, images));
    return [
      { type: 'text', text },
      ...seen.map(({ path, mediaType }) => ({
        type: 'image' as const,
        mimeType: mediaType,
        data: readFileSync(path, 'base64'),
      })),
    ];
  }

  async #prompt(task: string, onPrompt: () => void): Promise<Ending> {
    const sessionId = (this.#connection.opened ?? (await this.#open())).session.id;
    if (this.#turn.stoppedBy) return this.#turn.stoppedBy;

    const earlierCostUsd = this.#driver.session?.costUsd ?? 0;
    const translation = new AcpTranslation({ emit: this.#turn.emit, root: this.#settings.root, earlierCostUsd });
    this.#handler.prompt = { sessionId, translation };
    const reply = this.#connection.agent.request('session/prompt', {
      sessionId,
      prompt: this.#blocks(task, this.#turn.extras.images),
    });
    onPrompt();
    try {
      this.#reply = promptResponseSchema.parse(await reply);
    } catch (error) {
      this.#isReusable = isRefusal(error);
      throw error;
    }
    this.#isReusable = true;
    return endingForStopReason(this.#reply.stopReason);
  }

  async #open(): Promise<OpenedSession> {
    const { profile, session: earlier, hasEarlierTurns } = this.#driver;
    const timeout = new HandshakeTimeout(this.#turn, profile);
    this.#timeout = timeout;
    const opened = await openSession(this.#connection.agent, {
      cwd: this.#settings.workdir,
      earlier,
      profile,
      effort: this.#settings.effort,
      onInitialized: () => timeout.onAcp(),
    });
    timeout.end();
    this.#connection.opened = opened;
    this.#driver.session = opened.session;
    this.#turn.note(AGENT_READY);
    for (const note of opened.notes) this.#turn.note(note);
    if (!opened.loaded && hasEarlierTurns) this.#turn.note(NEW_CONTEXT);
    return opened;
  }

  async #interrupt(answered: Promise<Ending>): Promise<void> {
    const { prompt } = this.#handler;
    if (!prompt) return;
    this.#connection.agent.notify('session/cancel', { sessionId: prompt.sessionId }).catch(() => {});
    await waitAtMost(CANCEL_MS, answered);
    // Codex answers the cancel but lets its command run on, which could then write after the turn's last snapshot.
    if (prompt.translation.calls.hasOpenCommand) this.#isReusable = false;
  }

  #updateDriver(): void {
    const { session } = this.#driver;
    const translation = this.#handler.prompt?.translation;
    if (!translation || !session) return;
    this.#driver.progress = translation.progress;
    const { model = session.model, totalCostUsd: costUsd = session.costUsd } = translation;
    if (model !== session.model || costUsd !== session.costUsd) this.#driver.session = { ...session, model, costUsd };
  }

  #outcome(task: string, ending: Ending): AgentResult {
    const { profile } = this.#driver;
    const { prompt, autoApproved, refusedWrites } = this.#handler;
    prompt?.translation.finish(this.#reply);
    this.#updateDriver();
    const { usage = null, costUsd = null } = prompt?.translation.progress ?? {};
    const stopReason = this.#turn.stoppedBy ? undefined : this.#reply?.stopReason;
    const answer = prompt?.translation.answer ?? '';
    // A command such as /compact has nothing to say.
    const isEmpty = stopReason === 'end_turn' && !answer && prompt?.translation.calls.isEmpty && !task.startsWith('/');
    return {
      ...ending,
      ...(isEmpty && !this.#turn.question && { isEmpty }),
      answer,
      usage,
      costUsd,
      turnCount: null,
      partial: !this.#reply,
      usageIsPartial: profile.acp?.reportsLastReplyOnly,
      facts: {
        model: profile.name,
        auto_approved: autoApproved,
        refused_writes: refusedWrites,
        ...(stopReason && { stopped_reason: stopReason }),
      },
    };
  }
}
