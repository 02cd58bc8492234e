import { NOT_DELIVERED, type Session } from '../../events/driver.ts';
import type { Progress } from '../../events/usage.ts';
import type { WriteRegion } from '../../guard/write-region.ts';
import { waitAtMost } from '../../process/deadline.ts';
import type { ExternalProfile } from '../../profiles/agents/external-profile.ts';
import { NEW_CONTEXT, type Outcome } from '../agent/agent-driver.ts';
import type { AgentTurn, Ending } from '../agent/turn.ts';
import type { Connection } from './connection.ts';
import { Exchange } from './exchange.ts';
import { endingFor, explain, isRefusal } from './faults.ts';
import { type Opened, openSession } from './handshake.ts';
import { type Reply, replySchema, steeringSchema } from './messages.ts';
import { Patience } from './patience.ts';
import { AcpTranslation } from './translation.ts';

/** How long an agent has to answer `session/cancel` before its process is ended. */
const CANCEL_MS = 3000;
/** How long the end of a turn waits to learn whether a last message got through. */
const STEER_MS = 1000;

/** The driver's state, which outlasts a process. The turn keeps it current. */
interface Standing {
  readonly profile: ExternalProfile;
  readonly hasPast: boolean;
  session: Session | null;
  progress: Progress | null;
}

export interface Place {
  workdir: string;
  root: string;
  region: WriteRegion;
}

/** One turn over ACP: open a session if the process is new, send the prompt, and see it to its end. */
export class AcpTurn {
  readonly #turn: AgentTurn;
  readonly #connection: Connection;
  readonly #standing: Standing;
  readonly #place: Place;
  readonly #exchange: Exchange;
  readonly #deliveries: Promise<void>[] = [];
  #patience: Patience | null = null;
  #reply: Reply | null = null;
  /** Whether the process can take another turn. If not, the next turn starts one and loads the session into it. */
  #isFit = false;

  constructor(turn: AgentTurn, connection: Connection, standing: Standing, place: Place) {
    this.#turn = turn;
    this.#connection = connection;
    this.#standing = standing;
    this.#place = place;
    const onJunk = (line: string): void => this.#patience?.heardJunk(line);
    this.#exchange = new Exchange({ ...place, turn, onJunk, onBatch: () => this.#keepUp() });
  }

  /** `onPrompt` runs once the agent has the task, when it can be steered. */
  async run(task: string, onPrompt: () => void): Promise<Outcome> {
    const connection = this.#connection;
    connection.exchange = this.#exchange;
    const answered = this.#prompt(task, onPrompt).catch((error) => explain(error, this.#standing.profile, connection));
    const ending = await Promise.race([answered, this.#turn.stopped]);
    this.#patience?.end();

    if (this.#turn.stoppedBy) await this.#interrupt(answered);
    await waitAtMost(STEER_MS, Promise.all(this.#deliveries));
    if (!this.#isFit || this.#turn.stoppedBy?.error) await connection.close();
    connection.exchange = null;
    return this.#outcome(ending);
  }

  steer(text: string): void {
    this.#deliveries.push(this.#deliver(text));
  }

  async #deliver(text: string): Promise<void> {
    const { opened, agent } = this.#connection;
    // Without this, an agent that has just finished would begin a turn of its own, outside any snapshot.
    const _meta = { steering: { idleBehavior: 'promptRequired' } };
    const params = { sessionId: opened?.session.id, prompt: [{ type: 'text', text }], _meta };
    const reply = opened?.canSteer ? await agent.request('_session/steering', params).catch(() => null) : null;
    if (steeringSchema.parse(reply).outcome !== 'injected') this.#turn.note(NOT_DELIVERED);
  }

  async #prompt(task: string, onPrompt: () => void): Promise<Ending> {
    const sessionId = (this.#connection.opened ?? (await this.#open())).session.id;
    if (this.#turn.stoppedBy) return this.#turn.stoppedBy;

    const earlierCostUsd = this.#standing.session?.costUsd ?? 0;
    const translation = new AcpTranslation({ emit: this.#turn.emit, root: this.#place.root, earlierCostUsd });
    this.#exchange.prompt = { sessionId, translation };
    const reply = this.#connection.agent.request('session/prompt', {
      sessionId,
      prompt: [{ type: 'text', text: task }],
    });
    onPrompt();
    try {
      this.#reply = replySchema.parse(await reply);
    } catch (error) {
      this.#isFit = isRefusal(error);
      throw error;
    }
    this.#isFit = true;
    return endingFor(this.#reply.stopReason);
  }

  async #open(): Promise<Opened> {
    const { profile, session: earlier, hasPast } = this.#standing;
    const patience = new Patience(this.#turn, profile);
    this.#patience = patience;
    const opened = await openSession(this.#connection.agent, {
      cwd: this.#place.workdir,
      earlier,
      mode: profile.acp?.mode,
      onGreeting: () => patience.heardAcp(),
    });
    patience.end();
    this.#connection.opened = opened;
    this.#standing.session = opened.session;
    this.#turn.note('external agent ready');
    if (!opened.loaded && hasPast) this.#turn.note(NEW_CONTEXT);
    return opened;
  }

  async #interrupt(answered: Promise<Ending>): Promise<void> {
    const { prompt } = this.#exchange;
    if (!prompt) return;
    this.#connection.agent.notify('session/cancel', { sessionId: prompt.sessionId }).catch(() => {});
    await waitAtMost(CANCEL_MS, answered);
    // Codex answers the cancel but lets its command run on, which would then write behind the turn's last snapshot.
    if (prompt.translation.hasOpenCommand) this.#isFit = false;
  }

  #keepUp(): void {
    const { session } = this.#standing;
    const translation = this.#exchange.prompt?.translation;
    if (!translation || !session) return;
    this.#standing.progress = translation.progress;
    const { model = session.model, totalCostUsd: costUsd = session.costUsd } = translation;
    if (model !== session.model || costUsd !== session.costUsd) this.#standing.session = { ...session, model, costUsd };
  }

  #outcome(ending: Ending): Outcome {
    const { profile } = this.#standing;
    const { prompt, autoApproved, refusedWrites } = this.#exchange;
    prompt?.translation.finish(this.#reply);
    this.#keepUp();
    const { usage = null, costUsd = null } = prompt?.translation.progress ?? {};
    const stopReason = this.#turn.stoppedBy ? undefined : this.#reply?.stopReason;
    return {
      ...ending,
      answer: prompt?.translation.answer ?? '',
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
