import { oneLine } from '../../events/plain-text.ts';
import { setDeadline } from '../../process/deadline.ts';
import type { ExternalProfile } from '../../profiles/agents/external-profile.ts';
import { type AgentTurn, failure } from '../agent/turn.ts';
import { runItYourselfHint } from './errors.ts';

const CONNECT_S = 180;
/**
 * How long to wait after output that is not ACP. It may be only a banner, or a usage text after which nothing comes.
 */
const AFTER_JUNK_S = 15;
const MAX_JUNK_LINES = 100;

/** Stops the turn if the agent does not open a session in time. */
export class HandshakeTimeout {
  readonly #turn: AgentTurn;
  readonly #profile: ExternalProfile;
  readonly #clearDeadline: () => void;
  #junk: { first: string; lines: number; clearDeadline: () => void } | null = null;
  #speaksAcp = false;

  constructor(turn: AgentTurn, profile: ExternalProfile) {
    this.#turn = turn;
    this.#profile = profile;
    this.#clearDeadline = setDeadline(CONNECT_S, () => this.#giveUp(`did not answer within ${CONNECT_S} s`));
  }

  onJunk(line: string): void {
    if (this.#speaksAcp) return;
    const giveUp = (): void => this.#giveUp(`printed text that is not ACP: ${this.#junk?.first}`);
    this.#junk ??= { first: oneLine(line, 200), lines: 0, clearDeadline: setDeadline(AFTER_JUNK_S, giveUp) };
    if (++this.#junk.lines > MAX_JUNK_LINES) giveUp();
  }

  onAcp(): void {
    this.#speaksAcp = true;
    this.#junk?.clearDeadline();
  }

  end(): void {
    this.onAcp();
    this.#clearDeadline();
  }

  #giveUp(fault: string): void {
    this.#turn.stop(failure(`${this.#profile.name} ${fault}`, runItYourselfHint(this.#profile)));
  }
}
